import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { kinds, statuses } from '../support/plimsoll.ts';
import { type Asked, itemsOf, test } from '../support/reviewer.ts';

const ARMED = {
  'resources/security-categories.md':
    '## Payments — invoices\n```\nPaths: billing/**\nCorrect: totals come from priceOf()\n```\n',
};
const CHARGE = { 'billing/charge.js': 'charge(request.amount)\n' };
const anchor = { file: 'billing/charge.js', line: 1, quote: 'charge(request.amount)' };

const finds = (severity: string) => (asked: Asked) => ({
  items: itemsOf(asked, 3),
  findings: [{ item: 3, severity, message: 'The client sets the amount.', fix: 'Use priceOf().', anchor }],
});
const rules = (ruling: string) => ({ rulings: [{ finding: 1, ruling, basis: 'Traced it.', evidence: [anchor] }] });
const sentinel = (files: string[]) => files.find((file) => file.endsWith('secgate-complete.md'));

test('with no match it passes with no agent call and no flag, and an empty diff is no pass to ship on', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  const commit = await repo.begin({ checks: ['true'], agents: reviewer.agents }, { base: ARMED });
  const verified = await plimsoll('verify');
  expect(verified).toMatchObject({ status: 'pass', flags: [], detail: { security: { verdict: 'PASS' } } });
  expect(await repo.read(String(sentinel(verified.detail.security.reports)))).toBe(
    `# secgate-complete\n\nissue: OAK-1\nstatus: PASS\nsha: ${commit}\ncategories: none\n`,
  );
  await repo.git('add', '.');
  await repo.commit({}, 'Keep the reports');
  expect(await plimsoll('ship')).toMatchObject({ status: 'pass' });
  expect(reviewer.asked).toEqual([]);

  await repo.git('reset', '--quiet', '--hard', 'main');
  await repo.commit({});
  const empty = await plimsoll('verify');
  expect([empty.detail.security.verdict, kinds(empty)]).toEqual(['INDETERMINATE', ['security']]);
  expect(await plimsoll('ship')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('--force-secgate'),
  });
});

test('a confirmed High fails the gate and only flags verify; nothing but --force-secgate ships it', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  await repo.begin({ checks: ['true'], agents: reviewer.agents }, { base: ARMED, head: CHARGE });
  reviewer.script = { security: finds('High'), challenger: rules('confirmed') };
  const verified = await plimsoll('verify');
  expect([verified.status, statuses(verified).security, kinds(verified)]).toEqual(['pass', 'fail', ['security']]);
  expect(reviewer.of('security')[0]?.prompt).toContain('totals come from priceOf()');
  const alone = await plimsoll('security');
  expect(alone).toMatchObject({
    status: 'fail',
    findings: [{ rule: 'security#payments-3', severity: 'blocking', line: 1 }],
  });
  expect(await repo.read(alone.detail.reports[0])).toMatch(
    /\*\*Status:\*\* FAIL\n\*\*Categories matched:\*\* Payments\n\*\*Confirmed findings:\*\* 1/,
  );

  expect(await plimsoll('ship')).toMatchObject({ status: 'refused', next: 'plimsoll security' });
  expect(await plimsoll('ship', '--skip-verify', '--reason', 'urgent')).toMatchObject({ status: 'refused' });
  expect(await plimsoll('ship', '--force-secgate', '--reason', 'urgent')).toMatchObject({ status: 'held' });
  expect(await plimsoll.approve()).toMatchObject({ status: 'pass', detail: { bypasses: [{ gate: 'security' }] } });
  expect(await plimsoll.with({ PK_SECGATE_BYPASS: '1' })('ship')).toMatchObject({ status: 'pass' });
  expect(await repo.read('Logs/SecurityGate/bypass.log')).toMatch(/^(\S+ OAK-1\n){2}$/);
});

test('a refuted finding does not count, and WARNINGS ship once they are accepted', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  await repo.begin({ checks: ['true'], agents: reviewer.agents }, { base: ARMED, head: CHARGE });
  reviewer.script = { security: finds('Critical'), challenger: rules('refuted') };
  const passed = await plimsoll('security');
  expect(passed).toMatchObject({
    status: 'pass',
    findings: [],
    flags: [{ kind: 'security' }],
    detail: { verdict: 'PASS', refuted: [{ item: 3 }] },
  });

  reviewer.script = { security: finds('Low'), challenger: rules('confirmed') };
  expect(await plimsoll('verify', '--auto-ship')).toMatchObject({
    status: 'held',
    detail: { security: { verdict: 'WARNINGS' } },
  });
  expect(existsSync(repo.path(String(sentinel(passed.detail.reports))))).toBe(false);
  expect(await plimsoll.approve()).toMatchObject({ status: 'pass' });
});

test('listed under gates, it runs as a child whose failure is the verdict, and only once the checks pass', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  await repo.begin(
    { checks: ['test -z "$BREAK"'], gates: ['security'], agents: reviewer.agents },
    { base: ARMED, head: CHARGE },
  );
  reviewer.script = { security: finds('High'), challenger: rules('confirmed') };
  expect(statuses(await plimsoll.with({ BREAK: '1' })('verify')).security).toBe('skipped');
  const failed = await plimsoll('verify');
  expect(failed).toMatchObject({
    status: 'fail',
    findings: [{ rule: 'security#payments-3' }],
    steps: [{}, { run: `${failed.run}.security` }],
  });
  expect(await plimsoll('show', `${failed.run}.security`)).toMatchObject({ gate: 'security', status: 'fail' });
});

test("with no agent the child's hold is its parent's, and a waiver lets verify end but not the commit ship", async ({
  repo,
  plimsoll,
}) => {
  await repo.begin(
    { checks: ['true'] },
    { base: ARMED, head: { ...CHARGE, 'resources/security-categories.md': null } },
  );
  const held = await plimsoll('verify');
  expect(held).toMatchObject({ status: 'held', hold: { run: `${held.run}.security`, request: { role: 'security' } } });
  const waived = await plimsoll.approve();
  expect(waived).toMatchObject({ status: 'pass', detail: { security: { verdict: 'WAIVED' } } });
  expect(kinds(waived)).toContain('policy-changed');
  expect(await plimsoll('ship')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('--force-secgate'),
  });
});

test('unarmed it refuses, a named file that is missing is a flag, and it needs no policy', async ({
  repo,
  plimsoll,
}) => {
  await repo.commit({ a: '' });
  expect(await plimsoll('security')).toMatchObject({ status: 'refused', reason: expect.stringContaining('not armed') });
  await repo.onTrunk(ARMED);
  expect(await plimsoll('security')).toMatchObject({ status: 'pass', flags: [] });
  await repo.onTrunk({ 'plimsoll.yaml': 'checks: [echo]\nsecurity: { categories: gone.md }' });
  expect((await plimsoll('verify')).flags).toMatchObject([
    { kind: 'security', message: expect.stringContaining('gone.md') },
  ]);
});
