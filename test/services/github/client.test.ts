import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test as base, describe, expect, onTestFinished, vi } from 'vitest';
import { connectGitHub } from '../../../src/services/github/client.ts';
import { startGitHub } from '../../support/github.ts';
import { Repo, scratchFolder } from '../../support/repo.ts';

// Octokit binds the console's methods when it loads, so the spies must be there first.
const logs = [vi.spyOn(console, 'warn'), vi.spyOn(console, 'error')];

const APP = { owner: 'acme', repo: 'app' };
const HEAD = { owner: 'acme', branch: 'fix/é+1#2' };
const NEW_PULL = { head: HEAD, base: 'main', title: 'Fix', body: 'Evidence', draft: true };
const STATUS = { state: 'success', context: 'plimsoll', description: 'Passed' } as const;
const CREATE = { method: 'POST', path: /\/pulls$/ };

async function createWorld(dir: string) {
  const repo = await Repo.create(join(dir, 'app'));
  const [origin, fork] = [await repo.addRemote(), await repo.addRemote('fork')];
  const commit = await repo.commit({ 'a.txt': 'a' });
  await repo.git('push', '--quiet', 'origin', `HEAD:refs/heads/${HEAD.branch}`, 'HEAD~:refs/heads/dev');

  const fake = await startGitHub({ token: 'dummy', repos: { 'acme/app': origin.dir, 'me/app': fork.dir } });
  const bin = join(dir, 'bin');
  await mkdir(bin);
  const env = { PATH: bin, HOME: dir, GITHUB_API_URL: fake.url };
  const github = await connectGitHub({ ...env, GITHUB_TOKEN: 'dummy' });

  /** Puts on PATH a `gh` that records how it was called. */
  async function addGh(last: string) {
    await writeFile(join(bin, 'gh'), `#!/bin/sh\necho "$@$OUTER" > "$HOME/called"\n${last}\n`, { mode: 0o755 });
    return () => readFile(join(dir, 'called'), 'utf8');
  }
  return { repo, commit, fake, env, github, addGh };
}

const test = base.extend<{ world: Awaited<ReturnType<typeof createWorld>> }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  world: async ({}, use) => {
    const dir = await scratchFolder();
    const world = await createWorld(dir);
    await use(world);
    vi.unstubAllEnvs();
    await world.fake.close();
    await rm(dir, { recursive: true });
  },
});

const blocked = (words: string) => ({ name: 'Blocked', message: expect.stringContaining(words) });

describe('the token', () => {
  test('comes from GITHUB_TOKEN, then GH_TOKEN, then gh', async ({ world: { env, fake, addGh } }) => {
    await addGh('echo third');
    for (const [token, more] of [
      ['first', { GITHUB_TOKEN: 'first\n', GH_TOKEN: 'second' }],
      ['second', { GITHUB_TOKEN: '', GH_TOKEN: 'second' }],
      ['third', {}],
    ] as const) {
      fake.token = token;
      await (await connectGitHub({ ...env, ...more })).findPull(APP, HEAD);
      expect(fake.requests.at(-1)?.headers.authorization).toBe(`token ${token}`);
    }
  });

  test.for([
    ['', 'github.com'],
    ['https://api.corp.example', 'corp.example'],
    ['https://api.corp.example/api/v3', 'api.corp.example'],
  ])('for the API at %j is sought for %s, with none of our own environment', async ([api = '', site], { world }) => {
    vi.stubEnv('GITHUB_TOKEN', 'ours').stubEnv('OUTER', 'leaked');
    const called = await world.addGh('echo not logged in; exit 1');
    await expect(connectGitHub({ ...world.env, GITHUB_API_URL: api })).rejects.toMatchObject({
      name: 'Blocked',
      next: `gh auth login --hostname ${site}`,
    });
    expect(await called()).toBe(`auth token --hostname ${site}\n`);
  });

  test('is asked for when there is no gh', async ({ world }) => {
    await expect(connectGitHub(world.env)).rejects.toMatchObject(blocked('Set GITHUB_TOKEN or GH_TOKEN'));
  });

  test('is not quoted when it is malformed', async ({ world }) => {
    const error = await connectGitHub({ ...world.env, GITHUB_TOKEN: 'private\nvalue' }).catch((error) => error);
    expect(error).toMatchObject(blocked('no token has'));
    expect(error.message).not.toContain('private');
  });

  test('is not sent to github.com in place of a malformed address', async ({ world }) => {
    const connecting = connectGitHub({ ...world.env, GITHUB_TOKEN: 'dummy', GITHUB_API_URL: 'corp.example:8443' });
    await expect(connecting).rejects.toMatchObject(blocked('GITHUB_API_URL must be'));
  });

  test('does not follow a redirect to another server', async ({ world: { fake, github } }) => {
    const other = await startGitHub({ token: 'dummy', repos: {} });
    onTestFinished(other.close);
    fake.fail({ path: /pulls/, status: 307, headers: { location: `${other.url}/repos/acme/app/pulls` } });
    await expect(github.findPull(APP, HEAD)).rejects.toMatchObject(blocked('Bad credentials'));
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });
});

describe('a pull request', () => {
  test.for(['', '/api/v3/'])('is opened, found, updated and marked ready (API at %j)', async (path, { world }) => {
    const { env, fake, repo, commit } = world;
    const github = await connectGitHub({ ...env, GITHUB_TOKEN: 'dummy', GITHUB_API_URL: fake.url + path });
    expect(await github.findPull(APP, HEAD)).toBeUndefined();

    const pull = await github.createPull(APP, NEW_PULL);
    expect(pull).toEqual({
      number: 1,
      url: `${fake.url}/acme/app/pull/1`,
      nodeId: expect.stringMatching(/^PR_/),
      draft: true,
      body: 'Evidence',
      headCommit: commit,
      base: 'main',
    });
    expect(await github.updatePull(APP, 1, { base: 'dev' })).toEqual({ ...pull, base: 'dev' });
    expect(await github.updatePull(APP, 1, { body: '' })).toEqual({ ...pull, base: 'dev', body: '' });

    const newer = await repo.commit({});
    await repo.git('push', '--quiet', 'origin', `HEAD:${HEAD.branch}`);
    await github.markReady(pull);
    expect(await github.findPull(APP, { ...HEAD, owner: 'ACME' })).toMatchObject({ draft: false, headCommit: newer });
  });

  test('that is ready is left alone', async ({ world: { fake, github } }) => {
    await github.markReady(await github.createPull(APP, { ...NEW_PULL, draft: false }));
    expect(fake.requests).toHaveLength(1);
  });

  test('that is closed is not found', async ({ world: { fake, github } }) => {
    await github.createPull(APP, NEW_PULL);
    for (const pull of fake.pulls) pull.state = 'closed';
    expect(await github.findPull(APP, HEAD)).toBeUndefined();
  });

  test("is never someone else's, even if the filter is dropped", async ({ world: { github } }) => {
    await github.createPull(APP, NEW_PULL);
    expect(await github.findPull(APP, { owner: 'acme', branch: '' })).toBeUndefined();
  });

  test('from a fork is apart from a branch of the same name', async ({ world: { fake, github, repo } }) => {
    await github.createPull(APP, NEW_PULL);
    const commit = await repo.commit({});
    await repo.git('push', '--quiet', 'fork', `HEAD:refs/heads/${HEAD.branch}`);
    fake.readOnly.push('acme/app');

    const head = { ...HEAD, owner: 'me' };
    expect(await github.findPull(APP, head)).toBeUndefined();
    expect(await github.createPull(APP, { ...NEW_PULL, head })).toMatchObject({ number: 2, headCommit: commit });
    expect(await github.findPull(APP, HEAD)).toMatchObject({ number: 1 });
  });

  test('is opened ready where drafts are refused, and once', async ({ world: { fake, github } }) => {
    fake.refuseDrafts = true;
    expect(await github.createPull(APP, NEW_PULL)).toMatchObject({ number: 1, draft: false });
    expect(await github.createPull(APP, NEW_PULL)).toMatchObject({ number: 1 });
  });

  test('that exists is the one for the same base', async ({ world: { github } }) => {
    await github.createPull(APP, NEW_PULL);
    await github.createPull(APP, { ...NEW_PULL, base: 'dev' });
    expect(await github.createPull(APP, NEW_PULL)).toMatchObject({ number: 1, base: 'main' });
  });

  test.for(['drop', 'truncate'] as const)('is opened once if the answer is lost (%s)', async (after, { world }) => {
    world.fake.fail({ ...CREATE, after });
    await expect(world.github.createPull(APP, NEW_PULL)).rejects.toMatchObject({ name: 'Transient' });
    expect(world.fake.pulls).toHaveLength(1);
    expect(await world.github.createPull(APP, NEW_PULL)).toMatchObject({ number: 1 });
    expect(world.fake.pulls).toHaveLength(1);
  });

  test('has its title clipped', async ({ world: { fake, github } }) => {
    await github.createPull(APP, { ...NEW_PULL, title: 'x'.repeat(300) });
    expect(fake.pulls[0]?.title).toHaveLength(256);
  });

  test.for([
    ['"field":"head"', { head: { ...HEAD, branch: 'unpushed' } }],
    ['"field":"base"', { base: 'missing' }],
    ['"field":"title"', { title: '' }],
    ['No commits between main and dev', { head: { ...HEAD, branch: 'dev' } }],
    ['body is too long', { body: 'x'.repeat(65_537) }],
  ] as const)('is blocked with %s', async ([words, change], { world: { fake, github } }) => {
    await expect(github.createPull(APP, { ...NEW_PULL, ...change })).rejects.toMatchObject(blocked(words));
    expect(fake.requests).toHaveLength(1);
  });
});

test('a status is fitted to what GitHub accepts', async ({ world: { fake, github, commit } }) => {
  await github.setStatus(APP, commit, { ...STATUS, description: `🐛${'x'.repeat(200)}`, url: 'https://ci.example/1' });
  expect(fake.statuses).toEqual([
    { ...STATUS, repo: 'acme/app', commit, description: `\ufffd${'x'.repeat(138)}…`, url: 'https://ci.example/1' },
  ]);
  await expect(github.setStatus(APP, '1'.repeat(40), STATUS)).rejects.toMatchObject(blocked('No commit found'));
});

test('an issue is read, and a missing or deleted one or a pull request is none', async ({
  world: { fake, github },
}) => {
  fake.issues.push({ repo: 'acme/app', number: 7, title: 'Crash', labels: ['bug'] });
  const url = `${fake.url}/acme/app/issues/7`;
  expect(await github.getIssue(APP, 7)).toEqual({ title: 'Crash', body: '', labels: ['bug'], url });
  expect(await github.getIssue(APP, 99)).toBeUndefined();
  expect(await github.getIssue(APP, (await github.createPull(APP, NEW_PULL)).number)).toBeUndefined();
  fake.fail({ path: /issues/, status: 410 });
  expect(await github.getIssue(APP, 7)).toBeUndefined();
  fake.token = 'rotated';
  await expect(github.getIssue(APP, 7)).rejects.toMatchObject(blocked('401: Bad credentials'));
});

describe('a failure', () => {
  const date = new Date(1_000_000).toUTCString();
  const spent = { date, 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1090' };
  const unspent = { ...spent, 'x-ratelimit-remaining': '9' };

  test.for([
    [403, 'Quota spent', spent, 'Transient', 90_000],
    [429, 'Quota spent', { ...spent, 'x-ratelimit-reset': '5' }, 'Transient', 1000],
    [403, 'Slow down', { 'retry-after': '7' }, 'Transient', 7000],
    [403, 'You have exceeded a secondary rate limit', unspent, 'Transient', 60_000],
    [429, 'Slow down', { 'retry-after': 'soon' }, 'Transient', 60_000],
    [422, 'was submitted too quickly', {}, 'Transient', 60_000],
    [502, 'Bad Gateway', {}, 'Transient', undefined],
    [503, 'Unavailable', { 'retry-after': '3' }, 'Transient', 3000],
    [401, 'Bad credentials', {}, 'Blocked', undefined],
    [403, 'Resource protected by organization SAML enforcement', unspent, 'Blocked', undefined],
    [404, 'Not Found', spent, 'Blocked', undefined],
    [422, 'Validation Failed', {}, 'Blocked', undefined],
  ] as const)('%i %s is sent once', async ([status, message, headers, name, retryAfterMs], { world }) => {
    world.fake.fail({ ...CREATE, status, headers, body: { message } });
    const error = await world.github.createPull(APP, NEW_PULL).catch((error) => error);
    expect(error.message).toBe(`Could not open a pull request in acme/app. GitHub answered ${status}: ${message}`);
    expect([error.name, error.retryAfterMs]).toEqual([name, retryAfterMs]);
    expect(world.fake.requests).toHaveLength(1);
  });

  test.for([
    [{ type: 'RATE_LIMITED', message: 'Quota spent' }, spent, 'Transient', 90_000],
    [{ message: 'Something went wrong while executing your query.' }, {}, 'Transient', undefined],
    [{ type: 'FORBIDDEN', message: 'Not yours' }, unspent, 'Blocked', undefined],
  ] as const)('in GraphQL: %j', async ([problem, headers, name, retryAfterMs], { world: { fake, github } }) => {
    const pull = await github.createPull(APP, NEW_PULL);
    fake.fail({ path: /graphql/, status: 200, headers, body: { errors: [problem] } });
    const error = await github.markReady(pull).catch((error) => error);
    expect(error.message).toContain(problem.message);
    expect([error.name, error.retryAfterMs]).toEqual([name, retryAfterMs]);
  });

  test('to have permission blocks each write', async ({ world: { fake, github, commit } }) => {
    const pull = await github.createPull(APP, NEW_PULL);
    fake.readOnly.push('acme/app');
    const refusal = blocked('Resource not accessible by personal access token');
    await expect(github.createPull(APP, NEW_PULL)).rejects.toMatchObject(refusal);
    await expect(github.updatePull(APP, 1, { body: 'New' })).rejects.toMatchObject(refusal);
    await expect(github.markReady(pull)).rejects.toMatchObject(refusal);
    await expect(github.setStatus(APP, commit, STATUS)).rejects.toMatchObject(refusal);
  });

  test('to answer in time is transient', async ({ world: { env, fake } }) => {
    const github = await connectGitHub({ ...env, GITHUB_TOKEN: 'dummy' }, { timeoutMs: 2000 });
    const hit = fake.stall(CREATE);
    await expect(github.createPull(APP, NEW_PULL)).rejects.toMatchObject({ name: 'Transient' });
    await hit;
    expect(fake.pulls).toHaveLength(1);
  });

  test('to connect is transient', async ({ world: { fake, github } }) => {
    await fake.close();
    await expect(github.findPull(APP, HEAD)).rejects.toMatchObject({ name: 'Transient' });
  });

  test('dressed as a success is none', async ({ world: { fake, github, commit } }) => {
    const pull = await github.createPull(APP, NEW_PULL);
    fake.fail({ path: /./, times: 3, status: 200, body: '<html>Sign in</html>' });
    await expect(github.findPull(APP, HEAD)).rejects.toMatchObject(blocked('Check GITHUB_API_URL'));
    await expect(github.markReady(pull)).rejects.toMatchObject(blocked('Check GITHUB_API_URL'));
    await expect(github.setStatus(APP, commit, STATUS)).rejects.toMatchObject(blocked('Check GITHUB_API_URL'));
  });

  test('is not logged', async ({ world: { fake, github } }) => {
    fake.fail({ path: /./, headers: { deprecation: 'true' } });
    await expect(github.findPull(APP, HEAD)).rejects.toThrow('500');
    for (const log of logs) expect(log).not.toHaveBeenCalled();
  });
});

test('the fake pages its lists', async ({ world: { fake, github } }) => {
  await github.createPull(APP, NEW_PULL);
  await github.createPull(APP, { ...NEW_PULL, base: 'dev' });
  const get = (url: string) => fetch(url, { headers: { authorization: 'Bearer dummy' } });
  const first = await get(`${fake.url}/repos/acme/app/pulls?per_page=1`);
  const second = await get(/<(.+)>; rel="next"/.exec(first.headers.get('link') ?? '')?.[1] ?? '');
  expect([await first.json(), await second.json()]).toMatchObject([[{ number: 2 }], [{ number: 1 }]]);
  expect(second.headers.has('link')).toBe(false);
});
