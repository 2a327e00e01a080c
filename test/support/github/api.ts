/** What the fake GitHub answers when nothing is made to go wrong. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { z } from 'zod';
import type { Answer, FakeRequest } from '../fake-server.ts';
import { cleanEnvironment } from '../repo.ts';

export interface FakePull {
  repo: string;
  number: number;
  state: 'open' | 'closed';
  head: { owner: string; branch: string };
  /** Read from the bare repository each time. */
  readonly headCommit: string | undefined;
  base: string;
  title: string;
  body: string;
  draft: boolean;
  labels?: string[];
}

export interface State {
  url: string;
  token: string;
  repos: Record<string, string>;
  readOnly: string[];
  refuseDrafts: boolean;
  pulls: FakePull[];
  statuses: { repo: string; commit: string; state: string; context: string; description?: string; url?: string }[];
  issues: { repo: string; number: number; title: string; body?: string; labels?: string[] }[];
}

type Route = (state: State, request: FakeRequest, repo: string, id: string) => Answer;

const ROUTES: Record<string, Route> = {
  'GET pulls': listPulls,
  'POST pulls': createPull,
  'GET pulls/id': (state, _, repo, id) => ({ status: 200, body: pullJson(state, pullOf(state, repo, id)) }),
  'PATCH pulls/id': updatePull,
  'POST statuses/id': createStatus,
  'GET commits/id': (state, _, repo, id) => ({
    status: 200,
    body: state.statuses.filter((status) => status.repo === repo && status.commit === id).reverse(),
  }),
  'GET issues/id': getIssue,
  'GET issues': listIssues,
  'POST issues': createIssue,
  'POST issues/id/labels': addLabels,
  'DELETE issues/id/labels': removeLabel,
};
const REST_PATH = /^(?:\/api\/v3)?\/repos\/([^/]+\/[^/]+)\/(\w+)(?:\/(\w+)(?:(\/labels)(?:\/[^/]+)?|\/statuses)?)?$/;
const NO_PERMISSION = 'Resource not accessible by personal access token';

export function answer(state: State, request: FakeRequest): Answer {
  const { method, path, headers, body } = request;
  try {
    if (!headers['user-agent']) refuse(403, 'Please make sure your request has a User-Agent header');
    if (/^(?:token|bearer) (.+)$/i.exec(headers.authorization ?? '')?.[1] !== state.token)
      refuse(401, 'Bad credentials');
    if (body === undefined) refuse(400, 'Problems parsing JSON');
    if (method === 'POST' && /^(\/api)?\/graphql$/.test(path)) return { status: 200, body: graphql(state, request) };

    const [, name = '', kind, id = '', part = ''] = REST_PATH.exec(path) ?? [];
    const repo = repoNamed(state, name);
    const route = ROUTES[`${method} ${kind}${id && '/id'}${part}`];
    return repo && route ? route(state, request, repo, id) : refuse(404, 'Not Found');
  } catch (error) {
    if (error instanceof Refused) return error.answer;
    throw error;
  }
}

function listPulls(state: State, { path, query }: FakeRequest, repo: string): Answer {
  const [owner = '', branch] = query.head?.split(':') ?? [];
  const wanted = query.state ?? 'open';
  const matching = state.pulls
    .filter((pull) => pull.repo === repo && [pull.state, 'all'].includes(wanted))
    .filter((pull) => !query.base || pull.base === query.base)
    // As on GitHub, a head without an owner filters nothing.
    .filter(({ head }) => !branch || (same(head.owner, owner) && head.branch === branch))
    .reverse();

  const size = Math.min(Number(query.per_page ?? 30), 100);
  const page = Number(query.page ?? 1);
  const next = `${state.url}${path}?${new URLSearchParams({ ...query, page: String(page + 1) })}`;
  return {
    status: 200,
    headers: matching.length > page * size ? { link: `<${next}>; rel="next"` } : {},
    body: matching.slice((page - 1) * size, page * size).map((pull) => pullJson(state, pull)),
  };
}

const pullFields = z.strictObject({
  title: z.string().min(1).max(256, 'title is too long (maximum is 256 characters)'),
  body: z.string().max(65_536, 'body is too long (maximum is 65536 characters)').optional(),
  base: z.string(),
});

function createPull(state: State, request: FakeRequest, repo: string): Answer {
  const fields = read(pullFields.extend({ head: z.string(), draft: z.boolean().optional() }), request);
  const { title, base, body = '', draft = false } = fields;
  const [owner, branch = ''] = fields.head.includes(':') ? fields.head.split(':') : [ownerOf(repo), fields.head];
  const source = repoNamed(state, `${owner}/${repo.split('/')[1]}`) ?? invalid({ field: 'head', code: 'invalid' });
  if (state.readOnly.includes(source)) refuse(403, NO_PERMISSION);
  if (draft && state.refuseDrafts) refuse(422, 'Draft pull requests are not supported in this repository.');

  const numbers = [...state.pulls, ...state.issues].filter((item) => item.repo === repo).map(({ number }) => number);
  const pull: FakePull = {
    repo,
    number: Math.max(0, ...numbers) + 1,
    state: 'open',
    head: { owner: ownerOf(source), branch },
    get headCommit() {
      return tipOf(state, source, branch);
    },
    base,
    title,
    body,
    draft,
  };
  checkBranches(state, pull, base);
  state.pulls.push(pull);
  return { status: 201, body: pullJson(state, pull) };
}

function updatePull(state: State, request: FakeRequest, repo: string, id: string): Answer {
  const pull = pullOf(state, repo, id);
  if (!mayEdit(state, pull)) refuse(403, NO_PERMISSION);
  const changes = read(pullFields.partial(), request);
  if (changes.base !== undefined && changes.base !== pull.base) checkBranches(state, pull, changes.base);
  return { status: 200, body: pullJson(state, Object.assign(pull, changes)) };
}

function checkBranches(state: State, pull: FakePull, base: string) {
  const { repo, head } = pull;
  const headCommit = pull.headCommit ?? invalid({ field: 'head', code: 'invalid' });
  const baseCommit = tipOf(state, repo, base) ?? invalid({ field: 'base', code: 'invalid' });
  if (git(state, repo, 'rev-list', '-1', `${baseCommit}..${headCommit}`) === '') {
    invalid({ code: 'custom', message: `No commits between ${base} and ${head.branch}` });
  }
  const twin = state.pulls
    .filter((other) => other.repo === repo && other.state === 'open' && other.base === base)
    .find((other) => other.head.owner === head.owner && other.head.branch === head.branch);
  if (twin) invalid({ code: 'custom', message: `A pull request already exists for ${head.owner}:${head.branch}.` });
}

const statusFields = z.strictObject({
  state: z.enum(['error', 'failure', 'pending', 'success']),
  context: z.string().max(255).default('default'),
  description: z
    .string()
    .max(140, 'description is too long (maximum is 140 characters)')
    .regex(/^[^\ud800-\udfff]*$/, "description doesn't accept 4-byte Unicode")
    .optional(),
  target_url: z.url({ protocol: /^https?$/ }).optional(),
});

function createStatus(state: State, request: FakeRequest, repo: string, commit: string): Answer {
  if (state.readOnly.includes(repo)) refuse(403, NO_PERMISSION);
  const { target_url, ...status } = read(statusFields, request);
  if (git(state, repo, 'rev-parse', '--verify', `${commit}^{commit}`) !== commit) {
    refuse(422, `No commit found for SHA: ${commit}`);
  }
  state.statuses.push({ repo, commit, ...status, url: target_url });
  return { status: 201, body: { id: state.statuses.length, ...status, target_url } };
}

function getIssue(state: State, _: FakeRequest, repo: string, id: string): Answer {
  const issue = state.issues.find((issue) => issue.repo === repo && issue.number === Number(id));
  const { number, title, body } = issue ?? pullOf(state, repo, id);
  const labels = (issue?.labels ?? []).map((name) => ({ name }));
  const html_url = `${state.url}/${repo}/issues/${number}`;
  return {
    status: 200,
    body: { number, title, body: body || null, labels, html_url, pull_request: issue ? undefined : {} },
  };
}

function listIssues(state: State, request: FakeRequest, repo: string): Answer {
  const { labels: wanted, per_page = 30 } = request.query;
  const issues = state.issues.filter((issue) => issue.repo === repo && (!wanted || issue.labels?.includes(wanted)));
  const newest = issues.reverse().slice(0, Number(per_page));
  return { status: 200, body: newest.map(({ number }) => getIssue(state, request, repo, `${number}`).body) };
}

/** As on GitHub, anyone may open an issue, but the labels of one who cannot push are dropped. */
function createIssue(state: State, request: FakeRequest, repo: string): Answer {
  const fields = read(pullFields.omit({ base: true }).extend({ labels: z.array(z.string()) }), request);
  const numbers = [...state.pulls, ...state.issues].filter((item) => item.repo === repo).map(({ number }) => number);
  const number = Math.max(0, ...numbers) + 1;
  state.issues.push({ repo, number, ...fields, ...(state.readOnly.includes(repo) && { labels: [] }) });
  return { ...getIssue(state, request, repo, `${number}`), status: 201 };
}

function addLabels(state: State, request: FakeRequest, repo: string, id: string): Answer {
  const { labels } = read(z.strictObject({ labels: z.array(z.string()).min(1) }), request);
  return relabel(state, pullOf(state, repo, id), (had) => [...new Set([...had, ...labels])]);
}

function removeLabel(state: State, { path }: FakeRequest, repo: string, id: string): Answer {
  const name = decodeURIComponent(path.slice(path.lastIndexOf('/') + 1));
  return relabel(state, pullOf(state, repo, id), (had) =>
    had.includes(name) ? had.filter((label) => label !== name) : refuse(404, 'Label does not exist'),
  );
}

function relabel(state: State, pull: FakePull, change: (labels: string[]) => string[]): Answer {
  if (state.readOnly.includes(pull.repo)) refuse(403, NO_PERMISSION);
  pull.labels = change(pull.labels ?? []);
  return { status: 200, body: pull.labels.map((name) => ({ name })) };
}

const MARK_READY =
  /^mutation\w*\(\$(\w+):ID!\)\{markPullRequestReadyForReview\(input:\{pullRequestId:\$\1\}\)\{pullRequest\{isDraft\}\}\}$/;

/** Knows one mutation. Like GitHub, it reports failure in the body, under status 200. */
function graphql(state: State, request: FakeRequest) {
  const { query, variables } = read(
    z.object({ query: z.string(), variables: z.record(z.string(), z.unknown()) }),
    request,
  );
  const variable = MARK_READY.exec(query.replace(/\s/g, ''))?.[1];
  if (!variable) return { errors: [{ message: 'The fake does not know this query' }] };

  const failure = (type: string, message: string) => ({
    data: { markPullRequestReadyForReview: null },
    errors: [{ type, message }],
  });
  const pull = state.pulls.find((pull) => nodeIdOf(pull) === variables[variable]);
  if (!pull) return failure('NOT_FOUND', `Could not resolve to a node with the global id of '${variables[variable]}'`);
  if (!mayEdit(state, pull)) return failure('FORBIDDEN', NO_PERMISSION);
  pull.draft = false;
  return { data: { markPullRequestReadyForReview: { pullRequest: { isDraft: false } } } };
}

function pullJson(state: State, pull: FakePull) {
  const { repo, number, head, title, draft } = pull;
  return {
    number,
    node_id: nodeIdOf(pull),
    html_url: `${state.url}/${repo}/pull/${number}`,
    state: pull.state,
    title,
    body: pull.body || null,
    draft,
    head: {
      label: `${head.owner}:${head.branch}`,
      ref: head.branch,
      sha: pull.headCommit,
      user: { login: head.owner },
    },
    base: { ref: pull.base },
  };
}

function pullOf(state: State, repo: string, id: string) {
  return state.pulls.find((pull) => pull.repo === repo && pull.number === Number(id)) ?? refuse(404, 'Not Found');
}

/** Whoever can write to a fork may offer its branches to a repository that they can only read. */
function mayEdit(state: State, { repo, head }: FakePull) {
  return !state.readOnly.includes(`${head.owner}/${repo.split('/')[1]}`);
}

const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
const ownerOf = (repo: string) => repo.slice(0, repo.indexOf('/'));
const repoNamed = (state: State, name: string) => Object.keys(state.repos).find((repo) => same(repo, name));
const nodeIdOf = ({ repo, number }: FakePull) => `PR_${Buffer.from(`${repo}#${number}`).toString('base64url')}`;

function tipOf(state: State, repo: string, branch: string) {
  return git(state, repo, 'show-ref', '--verify', '--hash', `refs/heads/${branch}`);
}

/** Synchronous, so that requests cannot interleave. Forks share their objects, as on GitHub. */
function git(state: State, repo: string, ...args: string[]) {
  const dir = state.repos[repo] ?? '';
  const forks = Object.entries(state.repos).filter(([name]) => name.split('/')[1] === repo.split('/')[1]);
  const shared = forks.map(([, fork]) => join(fork, 'objects')).join(':');
  const env = { ...cleanEnvironment(dir), GIT_DIR: dir, GIT_ALTERNATE_OBJECT_DIRECTORIES: shared };
  const { status, stdout } = spawnSync('git', args, { env, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

class Refused {
  constructor(readonly answer: Answer) {}
}

function refuse(status: number, message: string, errors?: object[]): never {
  throw new Refused({ status, body: { message, errors } });
}

function invalid(...errors: object[]): never {
  return refuse(422, 'Validation Failed', errors);
}

function read<T>(fields: z.ZodType<T>, { body }: FakeRequest): T {
  const { success, data, error } = fields.safeParse(body);
  return success
    ? data
    : invalid(...error.issues.map(({ path, message }) => ({ field: path[0], code: 'custom', message })));
}
