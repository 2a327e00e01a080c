import { existsSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { connectGitHub } from '../../src/services/github/client.ts';
import { background, ended, kill } from '../support/engine.ts';
import type { FakeGitHub } from '../support/github.ts';
import { finding, finds, lensOf, rules } from '../support/lenses.ts';
import { kinds, mark, type Project, policy, statuses, waitFor } from '../support/plimsoll.ts';
import { Repo } from '../support/repo.ts';
import { type Asked, CHANGE, NOTHING_FOUND, test } from '../support/reviewer.ts';

const COMMENTS = { path: /\/issues\/\d+\/comments$/ };
/** One lens keeps a test cheap. */
const SOLO = { panel: 'solo', panels: { solo: ['correctness'] } };
const solo = (agents: object, more = {}) => ({ checks: ['true'], agents, review: SOLO, ...more });
const writes = ({ requests }: FakeGitHub) =>
  requests.filter(({ method, path }) => method !== 'GET' && /comments/.test(path));
const never = () => new Promise<never>(() => {});

async function openPull(
  repo: Project,
  github: FakeGitHub,
  head = { owner: 'acme', branch: 'oak-1-work' },
  base = 'main',
) {
  if (head.owner === 'acme') await repo.git('push', '--quiet', 'origin', head.branch);
  const client = await connectGitHub({ GITHUB_API_URL: github.url, GITHUB_TOKEN: github.token });
  await client.createPull({ owner: 'acme', repo: 'shop' }, { head, base, title: 'Work', body: '', draft: false });
}

test('four lenses are in flight at once, none sees what another found, and code sifts and judges', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  await repo.begin({ checks: ['true'], agents: reviewer.agents }, { head: { 'change.txt': 'change\n\n\n\nother\n' } });
  const other = { file: 'change.txt', line: 5, quote: 'other' };
  const found: Record<string, object[]> = {
    'category-theory': [finding('QQ the round trip loses the sign', { severity: 'Important' })],
    'type-theory': [finding('QQ round trip loses sign'), finding('QQ unsure', { confidence: 79 })],
    'operational-semantics': [
      finding('QQ imagined', { anchor: other }),
      finding('QQ elsewhere', { anchor: { file: 'README.md', line: 1, quote: 'A project.' } }),
    ],
    gaps: [finding('QQ this deletes change.txt', { severity: 'Suggestion', gap: 'Assumption', anchor: other })],
  };
  reviewer.script = {
    // No lens answers until all four have been asked.
    async lens(asked) {
      while (reviewer.of('lens').length < 4) await sleep(20, undefined, { ref: false });
      return finds(...(found[lensOf(asked)] ?? []));
    },
    refuter: rules(/imagined/),
  };
  const result = await plimsoll('review');
  expect(result).toMatchObject({
    status: 'fail',
    hold: null,
    findings: [
      {
        level: 'Critical',
        severity: 'blocking',
        line: 1,
        message: expect.stringContaining('[Type Theory, Category Theory]'),
      },
      { level: 'Suggestion', severity: 'note', message: expect.stringContaining('[Gap: Assumption]') },
    ],
    detail: { refuted: [{ title: 'QQ imagined' }], misread: [{ file: 'change.txt', is: 'added' }], pull: null },
  });
  expect(result.detail.dropped.map(({ reason }: { reason: string }) => reason)).toEqual([
    'its line is not in the diff',
    'its confidence, 79%, is under 80%',
    'it was merged into its near-duplicate at change.txt:1',
  ]);
  expect(reviewer.of('lens').map(lensOf).sort()).toEqual(Object.keys(found).sort());
  for (const { prompt } of reviewer.of('lens')) expect(prompt).not.toContain('QQ');
  expect(reviewer.of('refuter')).toHaveLength(1);
  expect((await plimsoll.spawn('show')).stdout).toMatch(
    /^## Review of \w+: fail.*read backwards.*### Refuted.*imagined/ms,
  );
  expect(await repo.git('status', '--short')).toBe('');
});

test('a lens that fails is named, and resume asks it alone, still blind to the others', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  await repo.begin({ checks: ['true'], agents: reviewer.agents });
  const others = (asked: Asked) =>
    lensOf(asked) === 'security' ? finds(finding('QQ open', { severity: 'Important' })) : NOTHING_FOUND;
  reviewer.script = { lens: (asked) => (lensOf(asked) === 'tests' ? 'Looks good!' : others(asked)), refuter: rules() };
  expect(await plimsoll('review', '--panel', 'Code')).toMatchObject({
    status: 'error',
    reason: expect.stringMatching(/^tests lens: /),
    findings: [{ rule: 'review#security' }],
    detail: { partial: true },
  });
  reviewer.asked.length = 0;
  reviewer.script.lens = others;
  expect(await plimsoll('resume')).toMatchObject({
    status: 'pass',
    findings: [{ severity: 'warning' }],
    detail: { partial: false },
  });
  expect(reviewer.asked.map(({ role }) => role)).toEqual(['lens', 'refuter']);
  expect(reviewer.asked[0]?.prompt).not.toContain('QQ');
});

test('Ctrl-C and cancel stop the agents, and report what was gathered as partial', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  await repo.begin(solo(reviewer.agents, { review: { panel: 'two', panels: { two: ['security', 'tests'] } } }));
  reviewer.script = { lens: (asked) => (lensOf(asked) === 'security' ? finds(finding('It leaks')) : never()) };
  const partial = {
    findings: [{ level: 'Critical', severity: 'warning' }],
    notes: [expect.stringMatching(/partial.*tests lens/)],
  };
  for (const [round, how] of ['Ctrl-C', 'cancel'].entries()) {
    const running = background(plimsoll, 'review');
    await running.says('pass    security lens');
    await expect.poll(() => reviewer.asked).toHaveLength(2 * (round + 1));
    if (how === 'Ctrl-C') process.kill(running.pid, 'SIGINT');
    else expect(await plimsoll('cancel')).toMatchObject(partial);
    expect(await running.result()).toMatchObject({
      ...partial,
      status: 'error',
      detail: { cancelled: true, partial: true },
    });
    await ended(...reviewer.asked.map(({ pid }) => pid));
  }
});

test('it stops with no changes or no agent, skips a trivial diff, and flags one that it cannot read', async ({
  repo,
  plimsoll,
}) => {
  expect(await plimsoll('review')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('nothing to review'),
  });
  await repo.commit({ 'package-lock.json': '{}\n' });
  expect(await plimsoll('review')).toMatchObject({
    status: 'pass',
    reason: 'The panel was skipped: the diff changes only lock files.',
    flags: [],
  });
  await repo.commit({ 'app.min.js': 'run()\n' });
  expect(kinds(await plimsoll('review'))).toEqual(['unread']);
  await repo.commit({ 'change.txt': 'change\n' });
  expect(await plimsoll('review')).toMatchObject({ status: 'refused', next: 'plimsoll review --agent handoff' });
  expect(await plimsoll('review', '--panel', 'cod')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining("'code'?"),
  });
  expect(await plimsoll('review', '3')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('no remote on GitHub'),
  });
  expect(await plimsoll('review', '--agent', 'handoff')).toMatchObject({
    status: 'held',
    hold: { request: { role: 'lens' } },
  });
  await plimsoll('cancel');
});

test("a working tree is pinned with its untracked files, and each file's fate is git's", async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  const base = { 'old "name".txt': 'one\ntwo\n', 'gone é.txt': 'guard()\n', 'run.sh': 'run\n', 'logo.png': '\0a' };
  await repo.begin(solo(reviewer.agents), { base, head: {} });
  const edits = {
    'old "name".txt': null,
    'new näme.txt': 'one\ntwo\n',
    'gone é.txt': null,
    empty: '',
    'logo.png': '\0b',
  };
  await repo.write({ ...edits, 'change.txt': 'change\n' });
  await chmod(repo.path('run.sh'), 0o755);
  const status = await repo.git('status', '--short');
  reviewer.script = {
    async lens() {
      await repo.write({ 'change.txt': 'edited meanwhile\n' });
      return finds(
        finding('Wrong'),
        finding('The guard is lost', { anchor: { file: 'gone é.txt', line: 1, quote: 'guard()' } }),
      );
    },
    refuter: rules(),
  };
  const result = await plimsoll('review', '--post');
  expect(result.detail.files).toEqual([
    { path: 'change.txt', fate: 'added' },
    { path: 'empty', fate: 'added' },
    { path: 'gone é.txt', fate: 'deleted' },
    { path: 'logo.png', fate: 'modified' },
    { path: 'new näme.txt', fate: 'renamed', from: 'old "name".txt' },
    { path: 'run.sh', fate: 'modified' },
  ]);
  expect(result.findings.map(({ file }) => file)).toEqual(['change.txt', 'gone é.txt']);
  expect(result.notes.join()).toMatch(/snapshot.*no pull request to post on/);
  expect([await repo.git('show', `${result.commit}:change.txt`), await repo.git('status', '--short')]).toEqual([
    'change',
    status,
  ]);
});

test('a long diff reaches each lens in parts, and each of many findings is ruled on once', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  const text = Array.from({ length: 900 }, (_, n) => `line ${n + 1} ${'.'.repeat(60)}\n`).join('');
  await repo.begin(solo(reviewer.agents), { head: { 'a.txt': text, 'b.txt': text } });
  const at = (file: string, line: number) => ({ file, line, quote: `line ${line} ` });
  reviewer.script = {
    lens({ prompt }) {
      const file = prompt.includes('part 1 of 2') ? 'a.txt' : 'b.txt';
      return finds(...Array.from({ length: 25 }, (_, n) => finding('Wrong', { anchor: at(file, 5 * n + 1) })));
    },
    refuter: rules(/^(?!50\.)/, at('a.txt', 1)),
  };
  expect(await plimsoll('review')).toMatchObject({
    status: 'fail',
    findings: [{ file: 'b.txt', line: 121 }],
    detail: { counts: { refuted: 49 } },
  });
  expect(reviewer.asked.map(({ role }) => role)).toEqual(['lens', 'lens', 'refuter', 'refuter']);
  for (const { prompt } of reviewer.of('refuter')) expect(prompt.match(/\+ line (121|900) /g)).toEqual(['+ line 121 ']);
});

test("the branch's pull request comes before the checkout, and a failure to look for it is never silent", async ({
  repo,
  plimsoll,
  reviewer,
  github,
}) => {
  const pushed = await repo.begin(solo(reviewer.agents));
  await openPull(repo, github);
  const unpushed = await repo.commit({ more: 'more\n' });
  reviewer.script = { lens: NOTHING_FOUND };
  const noting = (commit: string, note: string) => ({
    status: 'pass',
    commit,
    notes: expect.arrayContaining([expect.stringContaining(note)]),
  });
  expect(await plimsoll('review', '--no-post')).toMatchObject(noting(pushed, 'Your checkout differs'));
  expect(await plimsoll.with({ GITHUB_TOKEN: '' })('review')).toMatchObject(noting(unpushed, 'There is no token'));
  github.fail({ path: /pulls$/ });
  expect(await plimsoll('review')).toMatchObject({ status: 'error', next: 'plimsoll review --local' });
});

test('a second review does not post while the first is posting', async ({ repo, plimsoll, reviewer, github }) => {
  await repo.begin(solo(reviewer.agents));
  await openPull(repo, github);
  reviewer.script = { lens: NOTHING_FOUND };
  github.fail({ ...COMMENTS, method: 'POST', status: 429, headers: { 'retry-after': '600' } });
  const first = await plimsoll('review', '--post', '--detach');
  await expect.poll(() => writes(github)).toHaveLength(1);
  const second = background(plimsoll, 'review', '--post', '--panel', 'solo');
  await second.says('waiting for the review comment');
  expect(github.comments).toEqual([]);
  await plimsoll('cancel', String(first.run));
  expect([(await second.result()).status, github.comments.length]).toEqual(['pass', 1]);
});

test('nothing is posted without permission, and a later review edits our own comment, on any page', async ({
  repo,
  plimsoll,
  reviewer,
  github,
}) => {
  const commit = await repo.begin(solo(reviewer.agents));
  await openPull(repo, github);
  const theirs = { repo: 'acme/shop', number: 1, author: 'visitor', body: '<!-- plimsoll:review e30= -->\nA copy' };
  github.comments.push(...Array.from({ length: 230 }, (_, n) => ({ ...theirs, author: n % 2 ? 'visitor' : null })));
  reviewer.script = { lens: finds(finding('First fault')), refuter: rules() };

  expect(await plimsoll('review', '--no-post')).toMatchObject({ status: 'fail', detail: { posted: false } });
  expect(await plimsoll('review')).toMatchObject({ status: 'held', hold: { kind: 'post' } });
  expect(await plimsoll('reject', '--unattended')).toMatchObject({ status: 'fail', detail: { posted: false } });
  const { hold } = await plimsoll('review');
  expect(hold?.quote).toContain(`[\`change.txt:1\`](${github.url}/acme/shop/blob/${commit}/change.txt?plain=1#L1)`);
  expect(writes(github)).toEqual([]);

  const next = await repo.commit({ 'change.txt': 'better\n' });
  await repo.git('push', '--quiet', 'origin', 'oak-1-work');
  expect(await plimsoll.approve()).toMatchObject({ status: 'fail', detail: { posted: true } });
  expect(github.comments[230]?.body).toContain(`This covers commit ${commit}. The pull request has since moved on`);

  reviewer.script.lens = finds(
    finding('Second fault', { severity: 'Important', anchor: { ...CHANGE, quote: 'better' } }),
  );
  expect(await plimsoll('review', '--post')).toMatchObject({ status: 'pass', commit: next });
  expect(writes(github).map(({ method, path }) => `${method} ${path}`)).toEqual([
    'POST /repos/acme/shop/issues/1/comments',
    'PATCH /repos/acme/shop/issues/comments/231',
  ]);
  expect(github.comments[230]?.body).toMatch(/\*\*New:\*\* Important.*Second fault.*Gone: change\.txt: First fault/s);
});

test('an old review that is approved late does not replace the comment on a newer commit', async ({
  repo,
  plimsoll,
  reviewer,
  github,
}) => {
  await repo.begin(solo(reviewer.agents));
  await openPull(repo, github);
  reviewer.script = { lens: NOTHING_FOUND };
  const old = await plimsoll('review');
  await repo.commit({ more: 'more\n' });
  await repo.git('push', '--quiet', 'origin', 'oak-1-work');
  github.readOnly.push('acme/shop');
  expect(await plimsoll('review', '--post')).toMatchObject({ status: 'held', hold: { kind: 'blocked' } });
  github.readOnly.length = 0;
  const { commit } = await plimsoll('resume');
  expect(await plimsoll.approve(String(old.run))).toMatchObject({ status: 'pass', detail: { posted: false } });
  expect(github.comments).toMatchObject([{ body: expect.stringContaining(`Review of ${commit?.slice(0, 7)}`) }]);
});

test("a fork's pull request is fetched without touching the checkout, and none of its scripts is run", async ({
  repo,
  plimsoll,
  reviewer,
  github,
  out,
}) => {
  const fork = new Repo(out.path('fork'));
  await repo.git('clone', '--quiet', repo.origin.dir, fork.dir);
  // The trunk has moved since this clone last fetched, and that is no part of the pull request.
  await fork.commit({ 'trunk.txt': 'trunk\n' });
  await fork.git('push', '--quiet', 'origin', 'main');
  const commit = await fork.commit({ 'change.txt': 'change\n', 'agent.sh': 'touch "$OUT/ran"\n' });
  github.repos['visitor/shop'] = fork.path('.git');
  await openPull(repo, github, { owner: 'visitor', branch: 'main' });
  await repo.commit({
    'agent.sh': reviewer.agent.run,
    ...policy(solo({ default: { use: 'command', run: 'bash agent.sh' } })),
  });
  await repo.write({ 'README.md': 'Unsaved.\n' });
  const state = () => Promise.all([repo.head(), repo.git('status', '--short'), repo.git('branch', '-v')]);
  const before = await state();

  reviewer.script = { lens: NOTHING_FOUND };
  await plimsoll('review', `${github.url}/acme/shop/pull/1/files`);
  const result = await plimsoll.approve();
  expect(result).toMatchObject({
    status: 'pass',
    commit,
    detail: { files: [{ path: 'agent.sh' }, { path: 'change.txt' }] },
  });
  expect([await state(), github.comments.length, existsSync(out.path('ran'))]).toEqual([before, 1, false]);
  for (const [pull, reason] of [
    ['9', 'has no pull request 9'],
    ['main', 'is not a pull request'],
    [`${github.url}/other/shop/pull/1`, 'is in other/shop'],
  ] as const) {
    expect(await plimsoll('review', pull)).toMatchObject({
      status: 'refused',
      reason: expect.stringContaining(reason),
    });
  }
});

test('under gates it posts nothing and asks nothing, and no other panel clears or blocks the commit', async ({
  repo,
  plimsoll,
  reviewer,
  github,
}) => {
  const review = {
    ...SOLO,
    failOn: 'Important',
    panels: { ...SOLO.panels, own: ['wire'] },
    lenses: { wire: { tag: 'Wire', brief: 'Old clients must go on working.' } },
  };
  await repo.begin(solo(reviewer.agents, { gates: ['review'], review }));
  await openPull(repo, github);
  github.requests.length = 0;
  reviewer.script = { lens: NOTHING_FOUND, refuter: rules() };
  const verified = await plimsoll('verify');
  expect([verified.status, statuses(verified).review, github.requests]).toEqual(['pass', 'pass', []]);

  reviewer.script.lens = finds(finding('It breaks', { severity: 'Important' }));
  expect(await plimsoll('review', '--local', '--panel', 'own')).toMatchObject({
    status: 'fail',
    findings: [{ rule: 'review#wire' }],
  });
  expect(reviewer.of('lens').at(-1)?.prompt).toContain('Old clients must go on working.');
  expect(await plimsoll('ship')).toMatchObject({ status: 'pass' });
  expect(await plimsoll('review', '--local')).toMatchObject({ status: 'fail' });
  reviewer.script.lens = NOTHING_FOUND;
  expect(await plimsoll('review', '--local', '--panel', 'own')).toMatchObject({ status: 'pass' });
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused', reason: expect.stringContaining('1 Important') });
  expect(github.comments).toEqual([]);
});

test.for(['before', 'during', 'after'])(
  'a kill %s posting leaves exactly one comment',
  async (when, { repo, plimsoll, reviewer, github, out }) => {
    // `notify` runs as the run ends, which is after the comment.
    await repo.begin(solo(reviewer.agents, when === 'after' ? { notify: `${mark('ending')}; ${waitFor('go')}` } : {}));
    await openPull(repo, github);
    reviewer.script = { lens: NOTHING_FOUND };
    const stalled = when !== 'after' && github.stall({ ...COMMENTS, method: when === 'before' ? 'GET' : 'POST' });
    const { run } = await plimsoll('review', '--post', '--detach');
    await (stalled || out.appears('ending'));
    expect(github.comments).toHaveLength(when === 'before' ? 0 : 1);
    await kill(plimsoll, ['worker']);
    await out.touch('go');
    expect(await plimsoll('resume', String(run))).toMatchObject({ status: 'pass', detail: { posted: true } });
    expect([github.comments.length, writes(github).length, reviewer.asked.length]).toEqual([1, 1, 1]);
  },
);
