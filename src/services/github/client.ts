import { Blocked } from '../../domain/errors.ts';
import type { Environment } from '../../domain/files.ts';
import { clip, short } from '../../domain/text.ts';
import {
  type IssueAnswer,
  issueAnswer,
  labelsAnswer,
  type PullAnswer,
  pullAnswer,
  readyAnswer,
  statusAnswer,
  statusesAnswer,
} from './answers.ts';
import { openConnection } from './connection.ts';
import type { GitHubRepo } from './remote.ts';

/** A branch, in the repository itself or in `owner`'s fork of it. */
export interface Head {
  owner: string;
  branch: string;
}

export interface NewPull {
  head: Head;
  base: string;
  title: string;
  body: string;
  draft: boolean;
}

export interface Pull {
  number: number;
  url: string;
  nodeId: string;
  draft: boolean;
  body: string;
  headCommit: string;
  base: string;
}

export interface CommitStatus {
  state: 'success' | 'failure' | 'error' | 'pending';
  context: string;
  description: string;
  url?: string;
}

export interface Issue {
  title: string;
  body: string;
  labels: string[];
  url: string;
}

/** Every method throws `Transient` or `Blocked`, and none retries. */
export interface GitHub {
  /** The branch's open pull request; the newest, if it has one for each of several bases. */
  findPull(repo: GitHubRepo, head: Head): Promise<Pull | undefined>;
  /** Returns the one that is already open from this head to this base, if any. Without drafts, opens a ready one. */
  createPull(repo: GitHubRepo, pull: NewPull): Promise<Pull>;
  updatePull(repo: GitHubRepo, number: number, changes: { body?: string; base?: string }): Promise<Pull>;
  /** Sends nothing for one that is not a draft. */
  markReady(pull: Pull): Promise<void>;
  setStatus(repo: GitHubRepo, commit: string, status: CommitStatus): Promise<void>;
  /** Whether the newest status of that context already says this. GitHub would add it a second time. */
  hasStatus(repo: GitHubRepo, commit: string, status: CommitStatus): Promise<boolean>;
  /** Undefined if the issue is missing, deleted or hidden from this token, or the number is a pull request's. */
  getIssue(repo: GitHubRepo, number: number): Promise<Issue | undefined>;
  /** Open and closed: all that have the label, or with none the newest hundred. */
  listIssues(repo: GitHubRepo, label?: string): Promise<Issue[]>;
  createIssue(repo: GitHubRepo, issue: Omit<Issue, 'url'>): Promise<Issue>;
  /** Puts a label on an issue or a pull request, or takes it off. Safe to repeat. */
  setLabel(repo: GitHubRepo, number: number, label: string, on: boolean): Promise<void>;
}

const MARK_READY = `mutation ($id: ID!) {
  markPullRequestReadyForReview(input: { pullRequestId: $id }) { pullRequest { isDraft } }
}`;

export async function connectGitHub(env: Environment, { timeoutMs = 30_000 } = {}): Promise<GitHub> {
  const ask = await openConnection(env, timeoutMs);

  async function findPull({ owner, repo }: GitHubRepo, head: Head, base?: string): Promise<Pull | undefined> {
    const open = await ask(`list the pull requests of ${owner}/${repo}`, pullAnswer.array(), ({ pulls }) =>
      pulls.list({ owner, repo, state: 'open', head: label(head), base, per_page: 100 }),
    );
    // GitHub drops a filter that it cannot read, and the first of the list is then someone else's.
    const found = open.find((pull) => isFrom(pull, head));
    return found && toPull(found);
  }

  async function createPull({ owner, repo }: GitHubRepo, pull: NewPull): Promise<Pull> {
    const { head, base, title, body, draft } = pull;
    try {
      const created = await ask(`open a pull request in ${owner}/${repo}`, pullAnswer, ({ pulls }) =>
        pulls.create({ owner, repo, head: label(head), base, title: clip(title, 256), body, draft }),
      );
      return toPull(created);
    } catch (error) {
      if (draft && says(error, /draft pull requests are not supported/i)) {
        return createPull({ owner, repo }, { ...pull, draft: false });
      }
      const existing = says(error, /pull request already exists/i) && (await findPull({ owner, repo }, head, base));
      if (existing) return existing;
      throw error;
    }
  }

  return {
    findPull,
    createPull,

    async updatePull({ owner, repo }, number, { body, base }) {
      const updated = await ask(`update ${owner}/${repo}#${number}`, pullAnswer, ({ pulls }) =>
        pulls.update({ owner, repo, pull_number: number, body, base }),
      );
      return toPull(updated);
    },

    async markReady({ url, nodeId, draft }) {
      if (!draft) return;
      await ask(`mark ${url} ready`, readyAnswer, async ({ graphql }) => ({
        data: await graphql(MARK_READY, { id: nodeId }),
      }));
    },

    async setStatus({ owner, repo }, commit, { state, context, description, url }) {
      // GitHub refuses a description with a character of four bytes, such as an emoji.
      const accepted = clip(description.replace(/[\u{10000}-\u{10ffff}]/gu, '\ufffd'), 140);
      await ask(`set the status of ${short(commit)} in ${owner}/${repo}`, statusAnswer, ({ repos }) =>
        repos.createCommitStatus({ owner, repo, sha: commit, state, context, description: accepted, target_url: url }),
      );
    },

    async hasStatus({ owner, repo }, commit, { state, context, description }) {
      const statuses = await ask(
        `read the statuses of ${short(commit)} in ${owner}/${repo}`,
        statusesAnswer,
        ({ repos }) => repos.listCommitStatusesForRef({ owner, repo, ref: commit, per_page: 100 }),
      );
      const newest = statuses.find((status) => status.context === context);
      return newest?.state === state && newest.description === description;
    },

    async getIssue({ owner, repo }, number) {
      const issue = await ask(`read ${owner}/${repo}#${number}`, issueAnswer.optional(), ({ issues }) =>
        issues.get({ owner, repo, issue_number: number }).catch((error) => {
          if (error.status === 404 || error.status === 410) return { data: undefined };
          throw error;
        }),
      );
      return issue && !issue.pull_request ? toIssue(issue) : undefined;
    },

    async listIssues({ owner, repo }, labels) {
      const query = { owner, repo, state: 'all', labels, per_page: 100 } as const;
      const listed = await ask(`list the issues of ${owner}/${repo}`, issueAnswer.array(), async (octokit) =>
        labels
          ? { data: await octokit.paginate(octokit.issues.listForRepo, query) }
          : octokit.issues.listForRepo(query),
      );
      return listed.filter((issue) => !issue.pull_request).map(toIssue);
    },

    async createIssue({ owner, repo }, { title, body, labels }) {
      const created = await ask(`open an issue in ${owner}/${repo}`, issueAnswer, ({ issues }) =>
        issues.create({ owner, repo, title: clip(title, 256), body, labels }),
      );
      return toIssue(created);
    },

    async setLabel({ owner, repo }, issue_number, name, on) {
      await ask(`label ${owner}/${repo}#${issue_number}`, labelsAnswer, ({ issues }) =>
        on
          ? issues.addLabels({ owner, repo, issue_number, labels: [name] })
          : issues.removeLabel({ owner, repo, issue_number, name }).catch((error) => {
              if (error.status === 404) return { data: [] };
              throw error;
            }),
      );
    },
  };
}

function label({ owner, branch }: Head): string {
  return `${owner}:${branch}`;
}

function isFrom({ head }: PullAnswer, { owner, branch }: Head): boolean {
  return head.ref === branch && head.user?.login.toLowerCase() === owner.toLowerCase();
}

function says(error: unknown, words: RegExp): boolean {
  return error instanceof Blocked && words.test(error.message);
}

function toIssue({ title, body, labels, html_url }: IssueAnswer): Issue {
  return { title, body, labels, url: html_url };
}

function toPull({ number, html_url, node_id, draft, body, head, base }: PullAnswer): Pull {
  return { number, url: html_url, nodeId: node_id, draft, body, headCommit: head.sha, base: base.ref };
}
