import { expect } from 'vitest';
import { type FakeLinear, startLinear } from '../support/linear.ts';
import { kinds, policy, step } from '../support/plimsoll.ts';
import { test as base, NOTHING_FOUND, qaReply, TICKET } from '../support/reviewer.ts';

const test = base.extend<{ linear: FakeLinear }>({
  async linear({ plimsoll }, use) {
    const linear = await startLinear({ key: 'dummy-tracker-key' });
    Object.assign(plimsoll.env, { LINEAR_API_URL: linear.url, LINEAR_API_KEY: linear.key });
    await use(linear);
    await linear.close();
  },
});

test('a Linear ticket gives the tier, the criteria and the title, and ship moves it once', async ({
  repo,
  plimsoll,
  linear,
  github,
  reviewer,
}) => {
  linear.issues.push({ identifier: 'OAK-1', title: 'Change it', body: TICKET, labels: ['bug', 'tier:heavy'] });
  await repo.begin({ checks: ['true'], qa: true, agents: reviewer.agents });
  reviewer.script = { qa: qaReply(), adversary: NOTHING_FOUND };
  expect(kinds(await plimsoll('verify', '--tier', 'quick'))).toEqual(['tier-lowered']);
  expect(kinds(await plimsoll('verify', 'other', '--tier', 'quick'))).toContain('issue-overridden');
  expect(await plimsoll('verify')).toMatchObject({ status: 'pass', flags: [], detail: { tier: 'heavy' } });
  expect(reviewer.asked.map(({ prompt, env }) => [prompt.includes('It changes'), env.LINEAR_API_KEY])).toEqual([
    [true, undefined],
    [true, undefined],
  ]);

  linear.fail({ operation: 'move', after: 'drop' });
  await plimsoll('ship');
  await plimsoll('ship');
  expect(github.pulls).toMatchObject([
    { title: 'OAK-1: Change it', body: expect.stringMatching(/^Closes OAK-1 — Change it\n/) },
  ]);
  expect([linear.moves, linear.comments]).toEqual([[{ issue: 'OAK-1', state: 'UAT' }], []]);
});

test('a bypass comments once, and with no UAT state the issue goes to In Review', async ({
  repo,
  plimsoll,
  linear,
}) => {
  linear.issues.push({ identifier: 'OAK-1', title: 'Change it' });
  Object.assign(linear.teams[0] ?? {}, { states: ['Todo', 'In Review'] });
  await repo.begin({ checks: ['false'] });
  linear.fail({ operation: 'comment', after: 'drop' });
  expect(await plimsoll('ship', '--force', '--reason', 'hotfix')).toMatchObject({ status: 'pass' });
  expect(linear.comments).toMatchObject([
    { body: expect.stringMatching(/at \d{4}-\S+Z with `--force`, which waived the verify gate.*hotfix/) },
  ]);
  expect(linear.moves).toEqual([{ issue: 'OAK-1', state: 'In Review' }]);
});

test('a tracker that is down means tier standard and a flag, and fails no ship', async ({ repo, plimsoll, linear }) => {
  linear.issues.push({ identifier: 'OAK-1', title: 'Change it', labels: ['tier:quick'] });
  await repo.begin({ checks: ['true'] });
  linear.fail({ status: 503, times: 100 });
  const held = await plimsoll('verify', '--auto-ship');
  expect([held.status, held.detail.tier, kinds(held)]).toEqual(['held', 'standard', ['tracker-unreachable']]);
  expect(await plimsoll.approve()).toMatchObject({ status: 'pass' });
  expect(await repo.pushed()).toBeDefined();
});

test("the key can come from .env under the policy's name, and another workspace's issue is left alone", async ({
  repo,
  plimsoll,
  linear,
}) => {
  linear.issues.push({ identifier: 'OAK-1', title: 'Change it', labels: ['tier:quick'] });
  await repo.begin(
    { checks: ['true'], linear: { keyVariable: 'TRACKER', workspace: 'other' } },
    { base: { '.gitignore': '.env*\n' } },
  );
  expect(kinds(await plimsoll('verify'))).toEqual(['tracker-unreachable']);
  await repo.write({ '.env': 'TRACKER=stale\n', '.env.local': `TRACKER="${linear.key}"\r\n` });
  expect(await plimsoll('verify')).toMatchObject({ flags: [], detail: { tier: 'quick' } });
  expect(step(await plimsoll('ship'), 'ticket')).toMatchObject({
    status: 'skipped',
    reason: expect.stringContaining('another workspace, acme'),
  });
  expect(linear.moves).toEqual([]);
});

test('a GitHub issue serves as the ticket', async ({ repo, plimsoll, github, reviewer }) => {
  github.issues.push({ repo: 'acme/shop', number: 57, title: 'Change it', body: TICKET, labels: ['tier:quick'] });
  await repo.git('switch', '--quiet', '--create', 'gh-57-change-it');
  await repo.begin(undefined, { base: policy({ checks: ['true'], agents: reviewer.agents }) });
  reviewer.script.qa = qaReply();
  expect(await plimsoll('verify', '--qa', '--auto-ship')).toMatchObject({
    status: 'held',
    issue: 'GH-57',
    detail: { tier: 'quick', qa: { verdict: 'Pass' } },
  });
  await plimsoll.approve();
  expect(github.pulls[0]?.body).toMatch(/^Closes #57\n/);
});
