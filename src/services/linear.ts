import * as z from 'zod';
import { sha256 } from './digest.ts';
import { type LinearOptions, openConnection } from './linear/connection.ts';
import { isRejection } from './linear/errors.ts';

export interface LinearIssue {
  id: string;
  identifier: string;
  title: string;
  body: string;
  labels: string[];
  url: string;
  state: string;
  team: { id: string; name: string };
  /** The workspace's slug, as in its addresses. */
  workspace: string;
}

type IssueName = Pick<LinearIssue, 'id' | 'identifier'>;

/** Every method throws `Transient` or `Blocked`, and none retries. */
export interface Linear {
  /** Undefined if the issue is missing, or hidden from this key. */
  issue(identifier: string): Promise<LinearIssue | undefined>;
  /** False if the issue's team has no state of that name. Writes nothing if the issue is there already. */
  moveTo(issue: IssueName, stateName: string): Promise<boolean>;
  /** Makes one comment on an issue for each `key`, however often it is called. */
  comment(issue: IssueName, body: string, key: string): Promise<void>;
  /** Makes one issue in a team for each `key`. Returns its identifier, or undefined if it was there already. */
  createIssue(teamId: string, issue: { title: string; body: string }, key: string): Promise<string | undefined>;
}

const named = z.object({ id: z.string(), name: z.string() });
const succeeded = z.object({ success: z.literal(true) });

const READ_ISSUE = {
  query: `query Issue($id: String!) {
    issue(id: $id) {
      id identifier title description url state { name } team { id name } labels(first: 250) { nodes { name } }
    }
    organization { urlKey }
  }`,
  answer: z.object({
    issue: z.object({
      id: z.string(),
      identifier: z.string(),
      title: z.string(),
      description: z.string().nullable(),
      url: z.string(),
      state: z.object({ name: z.string() }),
      team: named,
      labels: z.object({ nodes: z.array(z.object({ name: z.string() })) }),
    }),
    organization: z.object({ urlKey: z.string() }),
  }),
};

const READ_STATES = {
  query: `query States($id: String!) {
    issue(id: $id) { state { id } team { states(first: 250) { nodes { id name } } } }
  }`,
  answer: z.object({
    issue: z.object({
      state: z.object({ id: z.string() }),
      team: z.object({ states: z.object({ nodes: z.array(named) }) }),
    }),
  }),
};

const MOVE = {
  query: `mutation Move($id: String!, $input: IssueUpdateInput!) { issueUpdate(id: $id, input: $input) { success } }`,
  answer: z.object({ issueUpdate: succeeded }),
};

const COMMENT = {
  query: `mutation Comment($input: CommentCreateInput!) { commentCreate(input: $input) { success } }`,
  answer: z.object({ commentCreate: succeeded }),
};

const CREATE = {
  query: `mutation Create($input: IssueCreateInput!) { issueCreate(input: $input) { success issue { identifier } } }`,
  answer: z.object({ issueCreate: succeeded.extend({ issue: z.object({ identifier: z.string() }) }) }),
};

export function connectLinear(options: LinearOptions): Linear {
  const ask = openConnection(options);

  return {
    async issue(identifier) {
      try {
        const { issue, organization } = await ask(`read ${identifier}`, READ_ISSUE, { id: identifier });
        const { description, labels, state, ...rest } = issue;
        return {
          ...rest,
          body: description ?? '',
          labels: labels.nodes.map(({ name }) => name),
          state: state.name,
          workspace: organization.urlKey,
        };
      } catch (error) {
        if (isRejection(error, /^Entity not found/i)) return undefined;
        throw error;
      }
    },

    async moveTo({ id, identifier }, stateName) {
      const action = `move ${identifier} to ${stateName}`;
      // Read afresh: the caller's copy may be days old, or from before an attempt whose answer was lost.
      const { state, team } = (await ask(action, READ_STATES, { id })).issue;
      const target =
        team.states.nodes.find(({ name }) => name === stateName) ??
        team.states.nodes.find(({ name }) => name.toLowerCase() === stateName.toLowerCase());
      if (!target) return false;
      if (target.id !== state.id) await ask(action, MOVE, { id, input: { stateId: target.id } });
      return true;
    },

    async comment({ id, identifier }, body, key) {
      try {
        await ask(`comment on ${identifier}`, COMMENT, { input: { id: uuidFrom(`${id}\n${key}`), issueId: id, body } });
      } catch (error) {
        if (!isRejection(error, /^conflict on insert of Comment/i)) throw error;
      }
    },

    async createIssue(teamId, { title, body: description }, key) {
      const input = { id: uuidFrom(`${teamId}\n${key}`), teamId, title, description };
      try {
        return (await ask('create an issue', CREATE, { input })).issueCreate.issue.identifier;
      } catch (error) {
        if (isRejection(error, /^conflict on insert of Issue/i)) return undefined;
        throw error;
      }
    },
  };
}

/** Linear takes only version 4, so the digest is dressed as one. */
function uuidFrom(text: string): string {
  return sha256(text).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}
