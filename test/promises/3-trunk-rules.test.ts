import { expect } from 'vitest';
import { kinds, policy, statuses, test } from '../support/plimsoll.ts';

test("a branch that loosens, deletes or replaces the policy is judged by the trunk's, and flagged", async ({
  repo,
  plimsoll,
}) => {
  await repo.begin({ checks: ['false'] }, { head: policy({ base: 'oak-1-work', checks: ['true'] }) });
  const judged = async () => {
    const result = await plimsoll('verify');
    return [statuses(result), kinds(result)];
  };
  expect(await judged()).toEqual([{ false: 'fail' }, ['policy-changed']]);
  await repo.commit({ 'plimsoll.yaml': null, 'method.config.md': '## Pre-Deploy Gate\n```bash\ntrue\n```\n' });
  expect(await judged()).toEqual([{ false: 'fail' }, ['policy-changed']]);
});

test('neither the local trunk nor --base brings another policy', async ({ repo, plimsoll }) => {
  await repo.begin({ checks: ['false'] }, { head: policy({ checks: ['true'] }) });
  await repo.git('branch', '--force', 'main');
  await repo.git('branch', 'parent');
  await repo.commit({ more: '' });
  expect(await plimsoll('verify')).toMatchObject({ status: 'fail' });
  expect(await plimsoll('verify', '--base', 'parent')).toMatchObject({ status: 'fail' });
});

test("--policy head ships only once a person has seen the policy's diff, under the trunk's rules for deciding", async ({
  repo,
  plimsoll,
}) => {
  await repo.begin({ checks: ['./old-name'] }, { head: policy({ checks: ['echo new name'] }) });
  expect(await plimsoll('verify')).toMatchObject({ status: 'error' });
  expect(kinds(await plimsoll('verify', '--policy', 'head'))).toEqual(['policy-head', 'policy-changed']);
  expect(await plimsoll('ship')).toMatchObject({
    status: 'held',
    hold: { quote: expect.stringMatching(/- {2}- \.\/old-name\n\+ {2}- echo new name/) },
  });
  expect(await plimsoll.approve()).toMatchObject({ status: 'pass' });

  await repo.onTrunk(policy({ checks: ['./old-name'], approvals: { unattended: false } }));
  await plimsoll('verify', '--policy', 'head', '--auto-ship');
  expect(await plimsoll.approve()).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('approvals.unattended'),
  });
});

test('a trunk whose policy is broken can be repaired, with a person accepting it', async ({ repo, plimsoll }) => {
  await repo.begin(undefined, { base: { 'plimsoll.yaml': 'cheks: [echo]\n' }, head: policy({ checks: ['true'] }) });
  expect(await plimsoll('verify')).toMatchObject({ status: 'refused', next: 'plimsoll verify --policy head' });
  await plimsoll('verify', '--policy', 'head');
  expect(await plimsoll('ship')).toMatchObject({ status: 'held' });
  expect(await plimsoll.approve()).toMatchObject({ status: 'pass' });
});
