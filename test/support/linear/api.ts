/** What the fake Linear answers when nothing is made to go wrong. */
import { z } from 'zod';
import type { Answer, FakeRequest } from '../fake-server.ts';

export interface FakeIssue {
  /** Only for one that was created through the API. */
  uuid?: string;
  identifier: string;
  title: string;
  body?: string;
  labels?: string[];
  /** By name. Default: the team's first. */
  state?: string;
  /** By name. Default: the first. */
  team?: string;
}

export interface State {
  key: string;
  workspace: string;
  readOnly: boolean;
  teams: { id: string; name: string; states: string[] }[];
  issues: FakeIssue[];
  /** `issue` is an identifier, here and in `moves`. */
  comments: { id: string; issue: string; body: string }[];
  moves: { issue: string; state: string }[];
}

export type Operation = keyof typeof DOCUMENTS;

/** The only documents that the fake knows. Each is valid against Linear's schema; check a changed one there too. */
const DOCUMENTS = {
  issue: `query Issue($id: String!) { issue(id: $id) { id identifier title description url state { name }
    team { id name } labels(first: 250) { nodes { name } } } organization { urlKey } }`,
  states:
    'query States($id: String!) { issue(id: $id) { state { id } team { states(first: 250) { nodes { id name } } } } }',
  move: 'mutation Move($id: String!, $input: IssueUpdateInput!) { issueUpdate(id: $id, input: $input) { success } }',
  comment: 'mutation Comment($input: CommentCreateInput!) { commentCreate(input: $input) { success } }',
  create: 'mutation Create($input: IssueCreateInput!) { issueCreate(input: $input) { success issue { identifier } } }',
};

const RESOLVERS: Record<Operation, (state: State, variables: unknown) => unknown> = {
  issue: readIssue,
  states: readStates,
  move,
  comment,
  create,
};

const envelope = z.strictObject({ query: z.string(), variables: z.unknown() });
const byId = z.strictObject({ id: z.string() });

export function operationOf({ body }: FakeRequest) {
  const words = (query = '') => query.match(/\w+|\S/g)?.join(' ');
  const asked = words(envelope.safeParse(body).data?.query);
  return (Object.keys(DOCUMENTS) as Operation[]).find((name) => words(DOCUMENTS[name]) === asked);
}

/** The body of a failure, as Linear writes it. */
export function problem(type: string, code: string, message: string, userPresentableMessage?: string) {
  return { data: null, errors: [{ message, extensions: { type, code, userPresentableMessage } }] };
}

export function answer(state: State, request: FakeRequest): Answer {
  const { method, path, headers, body } = request;
  if (method !== 'POST' || path !== '/graphql') return { status: 404, body: 'Not Found' };
  if (headers.authorization !== state.key) {
    return { status: 401, body: problem('authentication error', 'AUTHENTICATION_ERROR', 'Authentication required') };
  }
  const operation = headers['content-type'] === 'application/json' && operationOf(request);
  if (!operation) {
    return { status: 400, body: problem('graphql error', 'GRAPHQL_VALIDATION_FAILED', 'Unknown to the fake') };
  }
  if (state.readOnly && DOCUMENTS[operation].startsWith('mutation')) {
    return { status: 400, body: problem('forbidden', 'FORBIDDEN', 'Invalid scope: `write` required') };
  }
  try {
    return { status: 200, body: { data: RESOLVERS[operation](state, envelope.parse(body).variables) } };
  } catch (error) {
    if (error instanceof z.ZodError) {
      return {
        status: 400,
        body: problem('invalid input', 'INVALID_INPUT', 'Argument Validation Error', error.message),
      };
    }
    if (!(error instanceof BadInput)) throw error;
    return { status: 200, body: problem('invalid input', 'INPUT_ERROR', error.message, error.forUser) };
  }
}

function readIssue(state: State, variables: unknown) {
  const { issue, team, current } = find(state, byId.parse(variables).id);
  const { identifier, title, body, labels = [] } = issue;
  return {
    issue: {
      id: idOf(issue),
      identifier,
      title,
      description: body || null,
      url: `https://linear.example/${state.workspace}/issue/${identifier}`,
      state: { name: current },
      team: { id: team.id, name: team.name },
      labels: { nodes: labels.map((name) => ({ name })) },
    },
    organization: { urlKey: state.workspace },
  };
}

function readStates(state: State, variables: unknown) {
  const { states, current } = find(state, byId.parse(variables).id);
  return {
    issue: { state: { id: states.find(({ name }) => name === current)?.id }, team: { states: { nodes: states } } },
  };
}

function move(state: State, variables: unknown) {
  const { id, input } = byId.extend({ input: z.strictObject({ stateId: z.string() }) }).parse(variables);
  const { issue, states } = find(state, id);
  const target = states.find(({ id }) => id === input.stateId);
  if (!target) throw new BadInput('Workflow state not in same team as issue');
  issue.state = target.name;
  state.moves.push({ issue: issue.identifier, state: target.name });
  return { issueUpdate: { success: true } };
}

function comment(state: State, variables: unknown) {
  const input = z.strictObject({ id: z.uuidv4(), issueId: z.string(), body: z.string().min(1) });
  const { id, issueId, body } = z.strictObject({ input }).parse(variables).input;
  const { issue } = find(state, issueId);
  if (state.comments.some((other) => other.id === id)) {
    throw new BadInput('conflict on insert of Comment', `Entity Comment with id ${id} already exists.`);
  }
  state.comments.push({ id, issue: issue.identifier, body });
  return { commentCreate: { success: true } };
}

function create(state: State, variables: unknown) {
  const input = z.strictObject({
    id: z.uuidv4(),
    teamId: z.string(),
    title: z.string().min(1),
    description: z.string(),
  });
  const { id, teamId, title, description } = z.strictObject({ input }).parse(variables).input;
  const team = state.teams.find(({ id }) => id === teamId);
  if (!team) throw new BadInput('Entity not found: Team', 'Could not find referenced Team.');
  if (state.issues.some(({ uuid }) => uuid === id)) {
    throw new BadInput('conflict on insert of Issue', `Entity Issue with id ${id} already exists.`);
  }
  const identifier = `${team.name.toUpperCase()}-${100 + state.issues.length}`;
  state.issues.push({ uuid: id, identifier, title, body: description, team: team.name });
  return { issueCreate: { success: true, issue: { identifier } } };
}

function find({ issues, teams }: State, id: string) {
  const issue = issues.find((issue) => issue.identifier === id.toUpperCase() || idOf(issue) === id);
  const team = teams.find(({ name }) => name === (issue?.team ?? name));
  if (!issue || !team) throw new BadInput('Entity not found: Issue', 'Could not find referenced Issue.');
  const states = team.states.map((name) => ({ id: `${team.id}/${name}`, name }));
  return { issue, team, states, current: issue.state ?? team.states[0] };
}

const idOf = ({ identifier }: FakeIssue) => `id-of-${identifier}`;

class BadInput {
  constructor(
    readonly message: string,
    readonly forUser?: string,
  ) {}
}
