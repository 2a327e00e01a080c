import { existsSync } from 'node:fs';
import { cp, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, type TestContext } from 'vitest';
import { brief, caseNamed, type Tool, toolbox } from '../support/formal.ts';
import { findProgram } from '../support/needs.ts';
import { type Cli, kinds, type Outside, ROOT, statuses } from '../support/plimsoll.ts';
import { type Asked, test } from '../support/reviewer.ts';

const spec = (claim: string, proof = 'auto. Qed.') => `(* US-1: It is small. *)\nTheorem small : ${claim}.\n${proof}\n`;
const PROVED = { 'specs/q.v': spec('1 <= 2'), ...brief('q', 'rocq') };
const ADMITTED = { ...PROVED, 'specs/q.v': spec('1 <= 2', 'Admitted.') };
const REPORT = 'briefs/q-formal-verify.md';
const CHECKS = { checks: ['true'] };

/** The command line, with just these tools to find. */
const having = async (
  skip: TestContext['skip'],
  { plimsoll, out }: { plimsoll: Cli; out: Outside },
  ...tools: Tool[]
) => plimsoll.with(await toolbox({ skip }, out.path(`tools-${tools.join('-')}`), tools));

test('the Rocq example earns E0p from its committed sources, and its reports can be committed and shipped', async ({
  skip,
  repo,
  plimsoll,
  out,
}) => {
  const cli = await having(skip, { plimsoll, out }, 'coq');
  await repo.begin(CHECKS, { base: { 'skills-meta/friction.jsonl': '{"skill":"earlier"}' } });
  await cp(join(ROOT, 'examples/quota'), repo.dir, { recursive: true });
  await repo.git('add', '.');
  const commit = await repo.commit({});
  await repo.write({ 'specs/Grant.v': 'Not Coq at all.' });

  const result = await cli('formal', 'quota');
  expect(result).toMatchObject({
    status: 'pass',
    flags: [],
    detail: { tier: 'E0p' },
    notes: [expect.stringContaining('specs/Grant.v')],
  });
  const report = await repo.read('briefs/quota-formal-verify.md');
  for (const part of [
    '**Evidence tier:** E0p',
    `- sha: ${commit}`,
    'The Coq Proof Assistant, version',
    '-norec Quota.Grant -norec Quota.quota` | 0 |',
    '| `within_quota` | US-1 | A caller never gets more than is left. |',
  ])
    expect(report).toContain(part);
  const friction = (await repo.read('skills-meta/friction.jsonl'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(friction).toMatchObject([{ skill: 'earlier' }, { task: 'quota', tier: 'E0p', frictions: [] }]);

  await repo.git('checkout', 'specs');
  expect(await cli('verify')).toMatchObject({ status: 'pass', detail: { workspace: 'checkout' } });
  await repo.git('add', '.');
  await repo.commit({}, 'Keep the reports');
  expect(await cli('ship')).toMatchObject({ status: 'pass' });
});

test('the Quint example earns E0m, and fails once its code parts from the spec', async ({
  skip,
  repo,
  plimsoll,
  out,
}) => {
  const cli = await having(skip, { plimsoll, out }, 'quint', 'model-checker');
  await symlink(String(findProgram('npm')), join(String(cli.env.PATH), 'npm'));
  await cp(join(ROOT, 'examples/rate-limit'), repo.dir, { recursive: true });
  await repo.git('add', '.');
  await repo.commit({});
  const built = cli.with({ PATH: `${cli.env.PATH}:${dirname(join(ROOT, 'node_modules/.bin/esbuild'))}` });
  expect(await built('formal', 'rate-limit')).toMatchObject({
    status: 'pass',
    flags: [],
    detail: { tier: 'E0m', specs: [{ bound: 10 }] },
  });

  await repo.commit({ 'src/bucket.ts': (await repo.read('src/bucket.ts')).replace('CAPACITY, this', '9, this') });
  expect(await built('formal', 'rate-limit')).toMatchObject({
    status: 'fail',
    findings: [{ rule: 'replay' }],
    detail: { tier: null, route: 'implement' },
  });
  expect(await repo.read('briefs/rate-limit-formal-verify.md')).toContain('**Evidence tier:** none');
});

test('a missing or undecided input is refused, with the step that makes it', async ({ repo, plimsoll }) => {
  await repo.begin(undefined, { head: { ...brief('open', 'null'), ...brief('unwritten', 'Quint') } });
  for (const [args, said] of [
    [['absent'], 'roster-triage-critical'],
    [['open'], 'human_decision'],
    [['unwritten'], 'specs/unwritten.qnt is not in this commit'],
    [['../x'], 'is not a slug'],
    [['absent', '--downgrade', 'typo'], 'is not in this commit'],
    [['open', '--downgrade', ' '], 'Say why'],
  ] as const)
    expect(await plimsoll('formal', ...args)).toMatchObject({
      status: 'refused',
      reason: expect.stringContaining(said),
    });
});

test('a failure of formal alone stops the ship, and the reason for a downgrade reaches the pull request', async ({
  skip,
  repo,
  plimsoll,
  out,
  github,
}) => {
  const cli = await having(skip, { plimsoll, out }, 'coq');
  await repo.begin({ ...CHECKS, formal: { build: 'echo {spec} verified > "$OUT/built"' } }, { head: ADMITTED });
  expect(await cli('formal', 'q')).toMatchObject({
    status: 'fail',
    next: 'plimsoll formal q',
    findings: [{ rule: 'admitted', file: 'specs/q.v', line: 2 }],
  });
  expect(out.lines('built')).toEqual(['specs/q.v verified']);
  await cli('verify');
  expect(await cli('ship')).toMatchObject({ status: 'refused', next: 'plimsoll formal q' });

  expect(await cli('formal', 'q', '--downgrade', 'the proof follows, @ops')).toMatchObject({
    status: 'pass',
    detail: { tier: 'E1' },
  });
  expect(await repo.read(REPORT)).toMatch(/\*\*Evidence tier:\*\* E1[\s\S]*Reason: the proof follows/);
  expect(await cli('ship')).toMatchObject({ status: 'pass' });
  expect(github.pulls[0]?.body).toMatch(/q has evidence tier E1.*Reason: the proof follows, @&#8203;ops/);
});

test('simulation holds until there is a model checker, and the missing driver reaches the pull request', async ({
  skip,
  repo,
  plimsoll,
  out,
  github,
}) => {
  const cli = await having(skip, { plimsoll, out }, 'quint');
  await repo.begin(CHECKS, { head: caseNamed('quint-honest-model-checked').head });
  expect(await cli('formal', 'rate-limit')).toMatchObject({
    status: 'held',
    hold: { kind: 'model-checker' },
    detail: { tier: null },
  });
  expect(existsSync(String(cli.env.QUINT_HOME))).toBe(false);

  const resumed = await (await having(skip, { plimsoll, out }, 'quint', 'model-checker'))('resume');
  expect([resumed.detail.tier, kinds(resumed)]).toEqual(['E0m-abstract', ['missing-driver']]);
  await cli('verify');
  expect(kinds(await cli('ship'))).toEqual(['missing-driver']);
  expect(await cli.approve()).toMatchObject({ status: 'pass' });
  expect(github.pulls[0]?.body).toContain('Follow-up: write a replay driver for specs/rate-limit.qnt');
});

test('with no tool it holds: to scaffold a provider that an agent then carries out, or to downgrade', async ({
  skip,
  repo,
  plimsoll,
  out,
  reviewer,
}) => {
  const bare = await having(skip, { plimsoll, out });
  await repo.begin({ ...CHECKS, agents: reviewer.agents }, { head: PROVED });
  const { hold } = await bare('formal', 'q');
  expect(hold?.options.map(({ name }) => name)).toEqual(['scaffold', 'retry', 'downgrade']);
  expect(await bare.approve('--option', 'downgrade')).toMatchObject({ status: 'pass', detail: { tier: 'E1' } });
  expect(await repo.read(REPORT)).toContain('(unattended), so nothing is claimed. Reason: looked at it');

  await bare('formal', 'q');
  expect(await bare.approve('--option', 'scaffold')).toMatchObject({
    status: 'error',
    reason: expect.stringContaining('apt-get install coq'),
  });
  await repo.git('add', 'skills', 'specs');
  await repo.commit({});
  reviewer.script.builder = ({ prompt }: Asked) => ({
    commands: [prompt.includes('There is no command 9') ? 1 : 9],
    reasoning: 'Verified.',
  });
  const result = await (await having(skip, { plimsoll, out }, 'coq'))('formal', 'q');
  expect([result.detail.tier, statuses(result)]).toEqual([
    'E0p',
    { 'q skill': 'pass', 'q build': 'pass', 'q checker': 'pass', 'q statements': 'pass' },
  ]);
  expect(await repo.read(REPORT)).toContain('coqc --version; fi` | 0 | build |');
});

test('under gates, verify checks every decided spec; one spec never answers for another, and none is a flag', async ({
  skip,
  repo,
  plimsoll,
  out,
}) => {
  const cli = await having(skip, { plimsoll, out }, 'coq');
  const other = { 'specs/r.v': ADMITTED['specs/q.v'], ...brief('r', 'rocq') };
  await repo.begin({ ...CHECKS, gates: ['formal'] }, { base: PROVED, head: { 'specs/q.v': spec('1 <= 3'), ...other } });
  const verified = await cli('verify');
  expect(verified).toMatchObject({
    status: 'fail',
    detail: { formal: { tier: null, specs: [{ tier: 'E0p' }, { tier: null }] } },
  });
  expect(verified.flags).toMatchObject([
    { kind: 'statement-changed', message: expect.stringMatching(/Before: .*1 <= 2.*Now: .*1 <= 3/) },
  ]);

  await cli('formal', 'r', '--downgrade', 'later');
  expect(await cli('ship')).toMatchObject({ status: 'refused' });
  const again = await cli('verify');
  expect([again.status, again.detail.formal.tier, kinds(again)]).toEqual([
    'pass',
    'E1',
    ['formal-downgrade', 'statement-changed'],
  ]);

  await repo.commit({ 'briefs/q-formal-triage.md': null, 'briefs/r-formal-triage.md': null });
  expect(kinds(await cli('verify'))).toEqual(['nothing-checked', 'statement-changed']);
  expect(await cli('formal')).toMatchObject({ status: 'refused' });
});

test('a statement that differs from the approved one is a flag, although the base has no such spec', async ({
  skip,
  repo,
  plimsoll,
  out,
}) => {
  const cli = await having(skip, { plimsoll, out }, 'coq');
  const approved = await repo.begin(undefined, { head: ADMITTED });
  await repo.commit({ 'specs/q.v': spec('1 <= 3') });
  const { flags } = await cli('formal', 'q', '--approved', approved);
  expect(flags).toMatchObject([{ message: expect.stringMatching(/the approved spec. Before: .*1 <= 2/) }]);
  expect((await cli('formal')).flags).toEqual(flags);
});

test('doctor warns of a formal skill that lacks its tag', async ({ repo, plimsoll }) => {
  await repo.write({
    'skills/pipeline/formal-apparatus.md': '---\nname: formal-apparatus\n---\ncapability: formal-rocq\n',
    'skills/pipeline/prover.md': '\ufeff---\r\ndescription: Runs Quint\r\nCapability: "formal-quint"\r\n---\r\n',
    'skills/pipeline/roster-formal-verify.md': '---\nname: roster-formal-verify\n---\n',
  });
  expect((await plimsoll('doctor')).notes).toEqual([
    expect.stringContaining('formal-apparatus.md looks like a formal skill'),
  ]);
});
