import { expect } from 'vitest';
import { kinds, statuses, step } from '../support/plimsoll.ts';
import { CHANGE, fault, itemsOf, NOTHING_FOUND, qaReply, TICKET, test } from '../support/reviewer.ts';

const report = (files: string[], name: string) => files.find((file) => file.endsWith(name)) ?? `no ${name}`;

test('QA passes on evidence, flags a partial or a list, and fails an unmet criterion', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  await repo.begin({ checks: ['echo one; echo two', 'true'], qa: true, agents: reviewer.agents });
  await repo.write({ '../ticket.md': TICKET });
  const verify = () => plimsoll('verify', '--spec', '../ticket.md');

  reviewer.script.qa = ({ prompt }) => {
    const line = Number(/evidence\.txt line (\d+): ==> \$ true/.exec(prompt)?.[1]);
    return {
      ...qaReply(),
      criteria: [{ ...qaReply().criteria[0], evidence: [CHANGE, { file: 'evidence.txt', line, quote: 'true' }] }],
    };
  };
  const passed = await verify();
  expect(passed).toMatchObject({
    status: 'pass',
    flags: [],
    detail: { qa: { verdict: 'Pass' }, coverage: { reviewed: ['change.txt'] } },
  });
  expect(step(passed, 'qa review')?.agents).toMatchObject([
    { transport: 'command', id: String(reviewer.asked[0]?.pid), model: 'unavailable' },
  ]);
  const verdict = await repo.read(report(passed.detail.reports, 'qa-verdict.md'));
  const cited = Number(/\| 1 \| It changes \| Met \| `change.txt:1`, `evidence.txt:L(\d+)`/.exec(verdict)?.[1]);
  expect((await repo.read(passed.detail.reports[0])).split('\n')[cited - 1]).toBe('==> $ true');
  expect(await repo.read(passed.detail.reports[1])).toContain(verdict.trim());

  reviewer.script.qa = qaReply('partial', {
    omissions: ['The docs.'],
    bugs: [{ message: 'Off by one.', anchor: CHANGE }],
  });
  expect(kinds(await verify())).toEqual(['qa-partial', 'qa-omissions', 'qa-bugs']);
  reviewer.script.qa = qaReply('unmet');
  expect(await verify()).toMatchObject({ status: 'fail', findings: [{ rule: 'qa#unmet', severity: 'blocking' }] });
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused' });
});

test('QA fails a ticket with no criteria, errs with no ticket, and with no agent is skipped with a flag', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  await repo.begin({ checks: ['true'] });
  const skipped = await plimsoll('verify', '--qa');
  expect([skipped.status, statuses(skipped)['qa review'], kinds(skipped)]).toEqual([
    'pass',
    'skipped',
    ['qa-forced', 'qa-skipped'],
  ]);

  await repo.write({
    '../vague.md': 'Make it better.',
    '../config/plimsoll/config.yaml': JSON.stringify({ agents: reviewer.agents }),
  });
  const configured = plimsoll.with({ XDG_CONFIG_HOME: repo.path('../config') });
  expect(await configured('verify', '--qa')).toMatchObject({
    status: 'error',
    reason: expect.stringContaining('--spec FILE'),
  });
  expect(await configured('verify', '--qa', '--spec', '../vague.md')).toMatchObject({
    status: 'fail',
    findings: [{ rule: 'qa#no-criteria' }],
  });
  expect(await configured('verify', '--spec', 'gone.md')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('no such file'),
  });
  expect(reviewer.asked).toEqual([]);
});

test('the antagonistic review runs on heavy, on --review and on sensitive changes; never on quick or after a failure', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  await repo.begin({
    checks: ['test ! -e broken'],
    agents: reviewer.agents,
    sensitive: { paths: 'billing', patterns: 'unsafe block' },
  });
  reviewer.script.adversary = NOTHING_FOUND;
  const review = async (...args: string[]) => statuses(await plimsoll('verify', ...args))['antagonistic review'];
  expect([await review(), await review('--review'), await review('--tier', 'heavy')]).toEqual([
    undefined,
    'pass',
    'pass',
  ]);

  for (const files of [
    { 'auth/a.ts': '' },
    { 'a.sql': 'grant  execute on f to x;' },
    { 'billing/a': '' },
    { 'a.rs': '// UNSAFE block' },
  ]) {
    await repo.commit(files);
    expect(await review(), Object.keys(files)[0]).toBe('pass');
    await repo.git('reset', '--quiet', '--hard', 'HEAD~');
  }
  await repo.commit({ 'auth/a.ts': '' });
  expect(await review('--tier', 'quick', '--review')).toBeUndefined();
  await repo.commit({ broken: '' });
  expect(await review()).toBe('skipped');
  expect(reviewer.asked).toHaveLength(6);
});

test('an actionable finding blocks ship until its code changes, and a classified one is not asked again', async ({
  repo,
  plimsoll,
  reviewer,
  github,
}) => {
  await repo.begin(
    { checks: ['true'], tier: 'heavy', agents: reviewer.agents },
    { head: { 'a.js': 'risky()\n', 'b.js': 'fine()\n' } },
  );
  const [risky, fine] = [
    { file: 'a.js', line: 1, quote: 'risky()' },
    { file: 'b.js', line: 1, quote: 'fine()' },
  ];
  reviewer.script.adversary = { findings: [fault(risky), fault(fine)], nothingFound: false };
  const verified = await plimsoll('verify');
  expect([verified.status, kinds(verified)]).toEqual(['pass', ['adversarial', 'adversarial']]);
  expect(await repo.read(report(verified.detail.reports, 'adversarial.md'))).toContain(
    '| 1 | It fails when empty. | `a.js:1` | edge_case |',
  );

  expect((await plimsoll('ship')).hold?.findings).toHaveLength(2);
  expect(await plimsoll.approve('--classify', '3=noise')).toMatchObject({ status: 'refused' });
  expect(await plimsoll.approve('--classify', '1=actionable', '2=noise')).toMatchObject({ status: 'fail' });

  // A reviewer that misses it the second time does not unblock it.
  reviewer.script.adversary = { findings: [fault(fine, 'In other words.')], nothingFound: false };
  await repo.commit({ unrelated: '' });
  expect(await plimsoll('verify', '--auto-ship')).toMatchObject({
    status: 'refused',
    reason: expect.stringMatching(/actionable.*a\.js:1/),
  });
  expect(await repo.pushed()).toBeUndefined();

  await repo.commit({ 'a.js': 'guard()\nrisky()\n' });
  expect(await plimsoll('verify', '--auto-ship')).toMatchObject({ status: 'pass', decisions: [] });
  expect(github.pulls[0]?.body).toContain('Accepted as noise');
});

test('a required review with no agent holds, and a waiver reaches the pull request', async ({
  repo,
  plimsoll,
  github,
}) => {
  await repo.begin({ checks: ['true'], tier: 'heavy' });
  expect(await plimsoll('verify')).toMatchObject({
    status: 'held',
    hold: { kind: 'handoff' },
    next: expect.stringContaining('plimsoll answer'),
  });
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused', reason: expect.stringContaining('still judging') });
  const waived = await plimsoll.approve();
  expect([waived.status, statuses(waived)['antagonistic review']]).toEqual(['pass', 'skipped']);
  expect(await plimsoll('ship')).toMatchObject({ status: 'pass' });
  expect(github.pulls[0]?.body).toMatch(/review-waived.*looked at it/);
});

test('a migration is parsed first; with no agent the flag names what is unreviewed, and with one it carries both halves', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  const sql =
    '-- drop table accounts; is only a comment\nalter table users add column if not exists age int not null;\n-- Its rows were exported first.\ndrop table if exists old;\n';
  await repo.begin({ checks: ['true'], migrations: { dir: 'db' } }, { head: { 'db/20260101000000_age.sql': sql } });
  const alone = await plimsoll('verify', '--tier', 'quick');
  expect(alone).toMatchObject({ status: 'pass', findings: [{ rule: 'M3', level: 'High', line: 2 }] });
  expect(alone.flags).toMatchObject([
    { kind: 'migration', message: expect.stringMatching(/Hold.*Unreviewed, with no agent configured: M2/) },
  ]);

  await repo.onTrunk({
    'plimsoll.yaml': JSON.stringify({
      checks: ['true'],
      migrations: { dir: 'db', off: 'm3' },
      agents: reviewer.agents,
    }),
  });
  const anchor = { file: 'db/20260101000000_age.sql', line: 4, quote: 'drop table if exists old' };
  reviewer.script.migration = (asked) => ({
    items: itemsOf(asked, 'M2'),
    findings: [
      { rule: 'M2', severity: 'Medium', message: 'It does not say where to.', remedy: 'Name the export.', anchor },
    ],
  });
  const reviewed = await plimsoll('verify');
  expect(reviewed.flags).toMatchObject([
    { message: expect.stringMatching(/^Migration review: Approve with notes, with 1 finding \(M2\)\. Files/) },
  ]);
  expect(await repo.read(report(reviewed.detail.reports, 'migration-review.md'))).toContain(
    '0 Critical · 0 High · 1 Medium · 0 Low · 0 Nit',
  );

  await repo.commit({ 'db/20260102000000_odd.sql': 'alter tabel users;\n' });
  expect((await plimsoll('verify')).flags[0]?.message).toMatch(
    /Unreviewed by the parser: M1.*odd\.sql:1 did not parse/,
  );
});

test('a 20,000-line diff is wholly covered, and what is left out is listed by rule or flagged', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  const lines = (file: number) =>
    Array.from({ length: 1000 }, (_, line) => `export const value_${file}_${line} = ${line};`);
  const files = Object.fromEntries(
    Array.from({ length: 20 }, (_, file) => [`src/f${10 + file}.js`, `${lines(file).join('\n')}\n`]),
  );
  await repo.begin(
    { checks: ['true'], agents: reviewer.agents, generated: 'gen' },
    {
      head: {
        ...files,
        'src/z.js': 'eval(input)\n',
        '.gitattributes': 'src/z.js -diff\n',
        'yarn.lock': 'x',
        'gen/a.js': 'x',
        'a.png': '\0',
        'tool.bin': '\0',
      },
    },
  );
  const planted = fault({ file: 'src/z.js', line: 1, quote: 'eval(input)' });
  reviewer.script.adversary = ({ prompt }) =>
    prompt.includes('1 + eval(input)') ? { findings: [planted], nothingFound: false } : NOTHING_FOUND;
  const result = await plimsoll('verify', '--review');

  const seen = reviewer.asked.flatMap(({ prompt }) => prompt.match(/value_\d+_\d+/g) ?? []);
  expect([seen.length, new Set(seen).size, reviewer.asked.length > 5]).toEqual([20_000, 20_000, true]);
  expect(result.findings).toMatchObject([{ file: 'src/z.js', line: 1 }]);
  expect(kinds(result)).toEqual(['adversarial', 'unread']);
  expect(result.detail.coverage).toMatchObject({
    counts: { reviewed: 22 },
    unread: ['tool.bin'],
    leftOut: [
      { path: 'a.png', rule: 'binary' },
      { path: 'gen/a.js', rule: 'generated' },
      { path: 'yarn.lock', rule: 'lock file' },
    ],
  });
});
