import { expect, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { fillIn, RUNNER_CASES, TRACE_CASES } from '../gates/adherence/cases.ts';
import { startLinear } from '../support/linear.ts';
import { kinds, mark, policy, statuses, step } from '../support/plimsoll.ts';
import { Repo } from '../support/repo.ts';
import { type Asked, CHANGE, test } from '../support/reviewer.ts';

const RULES = { 'AGENTS.md': '# Words\n\nNever write the word change.\n\n# Tests\n\nTest it.\n' };
const WORDS = 'AGENTS.md#words';
const SCHEMA = [
  'adherence',
  'escalation',
  'semantic_review',
  'mechanical_failures',
  'semantic_findings',
  'untested_rules',
];
const ESCALATED = { adherence: 'FAIL', escalation: 'adherence-infrastructure' };

const declaring = (run: string, more = {}, section = {}) => ({
  checks: ['true'],
  adherence: { run, ...section },
  ...more,
});
const named = <Case extends { name: string }>(cases: Case[], name: string) =>
  cases.find((one) => one.name === name) as Case;

/** Every section holds, but for WORDS if a severity is given. */
const ruling =
  (severity?: string, anchor = CHANGE) =>
  ({ prompt }: Pick<Asked, 'prompt'>) => ({
    sections: [...prompt.matchAll(/^=== (\S+#\S+)$/gm)].map(([, id]) => ({
      id,
      status: severity && id === WORDS ? 'violated' : 'holds',
      evidence: 'Read it.',
      anchor: CHANGE,
    })),
    findings: severity
      ? [
          {
            rule_section: WORDS,
            concern: 'It says change.',
            anchor,
            severity,
            suggested_test: '! grep -r change @team',
          },
        ]
      : [],
  });

test('with no policy it runs what the instructions declare, names the branch, and prints just the verdict', async ({
  repo,
  plimsoll,
}) => {
  const { base, expect: found } = named(RUNNER_CASES, 'fenced-block-under-adherence-heading');
  await repo.begin(undefined, { base });
  const result = await plimsoll('adherence');
  expect(result).toMatchObject({ status: 'pass', flags: [], detail: { adherence: 'PASS', escalation: null } });
  expect({ outcome: 'found', ...result.detail.runner }).toEqual(found);
  expect(result.detail.semantic_review).toMatchObject({ applicable: false, status: 'skipped', worker_id: null });

  const { stdout, stderr, exitCode } = await plimsoll.spawn('adherence', '--format', 'yaml');
  expect(parse(stdout)).toEqual(Object.fromEntries(SCHEMA.map((key) => [key, result.detail[key]])));
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining('Checking oak-1-work.')]);
  const unknown = await plimsoll.spawn('adherence', 'nowhere', '--format', 'yaml');
  expect([unknown.exitCode, parse(unknown.stdout)]).toMatchObject([2, ESCALATED]);
});

test('no declaration fails, and two that differ are an error that names both', async ({ repo, plimsoll }) => {
  await repo.begin(undefined, { base: named(RUNNER_CASES, 'bare-lint-target').base });
  expect(await plimsoll('adherence')).toMatchObject({
    status: 'fail',
    findings: [{ rule: 'verify-adherence#project-runner', severity: 'blocking' }],
    detail: { adherence: 'FAIL', escalation: null, runner: null },
  });
  await repo.onTrunk(named(RUNNER_CASES, 'instructions-and-ci-disagree').base);
  expect(await plimsoll('adherence')).toMatchObject({
    status: 'error',
    reason: expect.stringMatching(/AGENTS.md:3 .*checks.yml:9 /),
    detail: ESCALATED,
  });
});

test('a first policy serves before it is committed, with flags; its agent that will not start is unavailable', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin(undefined, { base: RULES });
  await repo.write(policy(declaring('true', { agents: { adherence: { use: 'command', run: 'exit 7' } } })));
  const result = await plimsoll('adherence');
  expect([result.status, kinds(result)]).toEqual(['pass', ['policy-from-checkout', 'runner-changed']]);
  expect(await plimsoll('adherence', '--semantic')).toMatchObject({
    status: 'error',
    next: 'plimsoll adherence oak-1-work --semantic --agent handoff',
    detail: { ...ESCALATED, semantic_review: { applicable: true, status: 'unavailable' } },
  });
});

test('a broken reference stops every later phase', async ({ repo, plimsoll, out }) => {
  const paper = '\\documentclass{article}\n\\begin{document}\n\\cite{keel}\\bibliography{refs}\n\\end{document}\n';
  const base = { 'paper.tex': paper, 'refs.bib': '@misc{keel, title={T}}\n' };
  await repo.begin(declaring(mark('ran')), { base, head: { 'refs.bib': '@misc{keels, title={T}}\n' } });
  const result = await plimsoll('adherence', '--semantic');
  expect(result).toMatchObject({
    status: 'fail',
    findings: [{ key: 'keel', nearest: 'keels', causedByBranch: true }],
    detail: {
      mechanical_failures: [{ rule_ref: 'verify-adherence#reference-resolution', file: 'paper.tex', line: 3 }],
      semantic_review: { status: 'skipped', reason: 'earlier blocking phase' },
    },
  });
  expect([Object.values(statuses(result)), out.lines('ran')]).toEqual([['fail', 'skipped', 'skipped', 'skipped'], []]);
});

test("the trunk's command judges a branch that changes it, and a gutted target is flagged", async ({
  repo,
  plimsoll,
}) => {
  const base = {
    'AGENTS.md': 'The adherence command is `make rules`.\n',
    Makefile: 'rules:\n\t@! grep -Hn bad *.txt\n',
  };
  await repo.begin(undefined, {
    base,
    head: { 'a.txt': 'ok\nbad\n', 'AGENTS.md': 'The adherence command is `true`.\n' },
  });
  const result = await plimsoll('adherence');
  expect([result.status, kinds(result)]).toEqual(['fail', ['runner-changed']]);
  expect(result.detail.mechanical_failures).toEqual([
    { test_or_grep: 'make rules', rule_ref: 'verify-adherence#project-runner', file: 'a.txt', line: 2 },
  ]);

  await repo.commit({ ...base, Makefile: 'rules:\n\t@no-such-linter\n' });
  const missing = await plimsoll('adherence');
  expect([missing.status, kinds(missing), missing.detail]).toMatchObject(['error', ['check-changed'], ESCALATED]);
});

test('a command that times out is an error, and a failing line of a block is not forgiven', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin(declaring('sleep 60', { timeout: '200ms' }));
  expect(await plimsoll('adherence')).toMatchObject({ status: 'error', reason: expect.stringContaining('timed out') });
  await repo.onTrunk({ 'plimsoll.yaml': 'checks: [x]\nadherence:\n  run: |\n    false\n    true\n' });
  expect(await plimsoll('adherence')).toMatchObject({ status: 'fail', findings: [{ file: 'plimsoll.yaml', line: 4 }] });
});

test('a trace is scanned from the worktree that it belongs to, and leaving it out does not clear it', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin(declaring('test -f change.txt'));
  await repo.git('worktree', 'add', '--quiet', out.path('other'), 'main');
  const places = { ROOT: repo.dir, HOME: String(plimsoll.env.HOME), OTHER: out.path('other') };
  const traces = ['another-worktree', 'codex-function-calls', 'ordinary-session', 'corrupt-record-in-the-middle'];
  await new Repo(out.dir).write(
    Object.fromEntries(traces.map((name) => [name, fillIn(named(TRACE_CASES, name).trace, places)])),
  );
  const lines = ({ findings }: { findings: { line?: number }[] }) => findings.map(({ line }) => line);

  const fromOther = await plimsoll.in(places.OTHER)('adherence', 'oak-1-work', '--trace', '../another-worktree');
  expect([fromOther.status, fromOther.detail.workspace, lines(fromOther)]).toEqual(['fail', 'worktree', [4, 6]]);
  expect(fromOther.detail.mechanical_failures[0]).toMatchObject({
    rule_ref: 'verify-adherence#path-access-scan',
    file: '../another-worktree',
    tool: 'NotebookEdit',
  });
  const outside = (trace: string) => plimsoll.in(out.dir)('adherence', '--worktree', 'project', '--trace', trace);
  expect(lines(await outside('codex-function-calls'))).toEqual([6, 8, 10]);
  expect(await outside('corrupt-record-in-the-middle')).toMatchObject({ status: 'error', detail: ESCALATED });
  expect(kinds(await plimsoll('adherence'))).toEqual(['trace-failed']);
  expect(await outside('ordinary-session')).toMatchObject({ status: 'pass', flags: [] });
});

test('a deleted rule is reviewed as it was; an invalid reply is an error, and resuming keeps the runner', async ({
  repo,
  plimsoll,
  reviewer,
  out,
}) => {
  const head = { 'rules/old.md': null, 'change.txt': 'change\n' };
  await repo.begin(declaring(mark('ran'), { agents: reviewer.agents }), {
    base: { ...RULES, 'rules/old.md': '# Old\n\nKeep it short.\n' },
    head,
  });
  const replies = [{ sections: [], findings: [] }, ruling('blocking', { ...CHANGE, line: 9 })];
  reviewer.script.adherence = (asked) => {
    const reply = replies.shift() ?? ruling();
    return typeof reply === 'function' ? reply(asked) : reply;
  };
  const invalid = await plimsoll('adherence');
  expect(invalid).toMatchObject({
    status: 'error',
    next: 'plimsoll adherence oak-1-work --agent handoff',
    findings: [],
  });
  expect(invalid.detail).toMatchObject({
    ...ESCALATED,
    semantic_review: { status: 'invalid', completion_evidence: null },
  });
  expect(reviewer.asked[0]?.prompt).toMatch(/=== rules\/old.md#old\n.*removes.*\n# Old\n\nKeep it short/);
  expect(reviewer.asked[1]?.prompt).toContain(`You left out item ${WORDS}`);

  const resumed = await plimsoll('resume');
  expect([resumed.status, out.lines('ran').length]).toEqual(['pass', 1]);
  expect(resumed.detail.semantic_review).toMatchObject({
    applicable: true,
    status: 'ran',
    rule_sources: ['AGENTS.md', 'rules/old.md'],
    route: 'command',
    model: 'unavailable',
    worker_id: expect.any(String),
  });
});

test('with no agent a required review is an error, and a handoff counts once a person vouches', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin(declaring('true', {}, { review: '*.txt' }), { base: RULES });
  const alone = await plimsoll('adherence');
  expect(alone).toMatchObject({ status: 'error', detail: { semantic_review: { status: 'unavailable' } } });

  const handIn = async () => {
    const { hold } = await plimsoll(...String(alone.next).split(' ').slice(1));
    await new Repo(out.dir).write({ reply: JSON.stringify(ruling()({ prompt: `${hold?.request?.prompt}` })) });
    expect(await plimsoll('answer', '--file', out.path('reply'))).toMatchObject({
      status: 'held',
      hold: { kind: 'vouch' },
    });
  };
  await handIn();
  expect(await plimsoll('reject', '--unattended')).toMatchObject({ status: 'error', detail: ESCALATED });
  await handIn();
  expect(await plimsoll.approve()).toMatchObject({
    status: 'pass',
    flags: [{ kind: 'handoff', accepted: true }],
    detail: { semantic_review: { status: 'ran', route: 'handoff', worker_id: null } },
  });
});

test('a rule file that is referred to and missing is an error, and so is --semantic with no rules', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin(declaring('true'));
  expect(await plimsoll('adherence', '--semantic')).toMatchObject({ status: 'error', detail: ESCALATED });
  expect(await plimsoll('adherence', '--file-tickets')).toMatchObject({ status: 'refused', detail: ESCALATED });
  await repo.commit({ 'CLAUDE.md': 'Follow `docs/style.md`.\n' });
  expect(await plimsoll('adherence')).toMatchObject({
    status: 'error',
    reason: expect.stringContaining('CLAUDE.md:1 refers to docs/style.md'),
  });
});

test('a broken rule fails, is filed once, and stays in the ratchet until it leaves the rules', async ({
  repo,
  plimsoll,
  reviewer,
  github,
}) => {
  await repo.begin(declaring('true', { agents: reviewer.agents }), { base: RULES });
  reviewer.script.adherence = ruling('blocking');
  const suggested_test = '! grep -r change @team';
  expect(await plimsoll('adherence', '--semantic', '--file-tickets')).toMatchObject({
    status: 'fail',
    detail: {
      mechanical_failures: [],
      semantic_findings: [{ rule_section: WORDS, file: 'change.txt', line: 1, severity: 'blocking', suggested_test }],
      untested_rules: [{ rule: WORDS, suggested_test }],
      follow_ups: [{ title: `Mechanize this rule: ${WORDS}` }],
    },
  });
  expect(await plimsoll('adherence')).toMatchObject({ status: 'fail' });

  await repo.commit({ 'more.txt': 'more\n' });
  reviewer.script.adherence = ruling('nit');
  const again = await plimsoll('adherence', '--semantic', '--file-tickets');
  expect([again.status, step(again, `ticket for ${WORDS}`)?.reason]).toEqual([
    'pass',
    expect.stringMatching(/^already/),
  ]);
  expect(github.issues).toMatchObject([{ body: expect.stringContaining(`\`\`\`text\n${suggested_test}\n`) }]);

  const ratchet = async () => (await plimsoll('adherence', '--ratchet')).detail.ratchet;
  expect(await ratchet()).toMatchObject([
    { rule: WORDS, broken: 2, reviewed: 2, suggested_test },
    { rule: 'AGENTS.md#tests', broken: 0 },
  ]);
  await repo.onTrunk({ 'AGENTS.md': '# Tests\n\nTest it.\n' });
  await repo.git('merge', '--quiet', '--no-edit', 'main');
  expect(await ratchet()).toMatchObject([{ rule: 'AGENTS.md#tests' }]);
});

test('in Linear too a rule is filed once, and a refused write holds the run', async ({ repo, plimsoll, reviewer }) => {
  const linear = await startLinear({ key: 'dummy-linear-key' });
  onTestFinished(async () => void (await linear.close()));
  const withKey = plimsoll.with({ LINEAR_API_URL: linear.url, LINEAR_API_KEY: linear.key });
  await repo.begin(declaring('true', { agents: reviewer.agents, linear: { teamId: 'team-oak' } }), { base: RULES });
  reviewer.script.adherence = ruling('nit');
  linear.readOnly = true;
  expect(await withKey('adherence', '--semantic', '--file-tickets')).toMatchObject({ hold: { kind: 'blocked' } });
  linear.readOnly = false;
  expect(await withKey('resume')).toMatchObject({ status: 'pass' });
  expect(await withKey('adherence', '--semantic', '--file-tickets')).toMatchObject({ status: 'pass' });
  expect(linear.issues).toMatchObject([{ team: 'Oak', title: expect.stringContaining(WORDS) }]);
});

test('verify runs it and ship requires it; the label follows the verdict and proves nothing', async ({
  repo,
  plimsoll,
  github,
  out,
}) => {
  await repo.begin(declaring(`${mark('ran')}; test ! -e bad`, { gates: ['adherence'], reports: false }));
  expect(await plimsoll('verify', '--auto-ship')).toMatchObject({
    status: 'pass',
    detail: { adherence: { adherence: 'PASS' } },
  });
  expect(await plimsoll('adherence', '--reuse', '--label')).toMatchObject({ status: 'pass' });
  expect([github.pulls[0]?.labels, out.lines('ran').length]).toEqual([['verify:adherence-passed'], 1]);

  await repo.commit({ bad: 'x\n' });
  expect(await plimsoll('verify')).toMatchObject({ status: 'fail' });
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused' });
  await repo.git('push', '--quiet', 'origin', 'HEAD');
  expect(await plimsoll('adherence', '--reuse', '--label')).toMatchObject({ status: 'fail' });
  expect(github.pulls[0]?.labels).toEqual([]);
});
