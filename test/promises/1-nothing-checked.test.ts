import { expect } from 'vitest';
import { mark, policy, statuses, test } from '../support/plimsoll.ts';

test('a failure counts wherever it stands: first in the list, in a pipe, or on an early line of a script', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin({
    checks: [
      { name: 'first', run: 'false' },
      { name: 'pipe', run: 'false | cat' },
      { name: 'lines', run: 'false\ntrue\n' },
      'true',
    ],
  });
  const result = await plimsoll('verify', '--tier', 'quick');
  expect([result.status, statuses(result)]).toEqual([
    'fail',
    { first: 'fail', pipe: 'fail', lines: 'fail', true: 'pass' },
  ]);
});

test('a check that reads stdin swallows no other', async ({ repo, plimsoll, out }) => {
  await repo.begin(undefined, {
    base: { 'method.config.md': `## Pre-Deploy Gate\n\`\`\`bash\ncat\n${mark('second')}; false\n\`\`\`\n` },
  });
  expect(await plimsoll('verify')).toMatchObject({ status: 'fail' });
  expect(out.lines('second')).toHaveLength(1);
});

test('an empty list of checks is refused, in either kind of policy', async ({ repo, plimsoll }) => {
  await repo.begin(undefined, { base: { 'method.config.md': '## Pre-Deploy Gate\n```bash\n# nothing yet\n```\n' } });
  expect(await plimsoll('verify')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('no checks configured'),
  });
  await repo.onTrunk(policy({ checks: [] }));
  expect(await plimsoll('verify')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('no checks configured'),
  });
  await repo.onTrunk(policy({ agents: { default: { use: 'handoff' } } }));
  expect(await plimsoll('verify')).toMatchObject({ status: 'refused', reason: expect.stringMatching(/no checks/i) });
  await repo.git('merge', '--quiet', 'main');
  expect(await plimsoll('check')).toMatchObject({ status: 'refused', reason: expect.stringMatching(/no checks/i) });
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused' });
  expect(await repo.pushed()).toBeUndefined();
});

test('a check that is killed is no pass, and an error voids the pass before it', async ({ repo, plimsoll }) => {
  await repo.begin({ checks: ['eval "$DO"'] });
  expect(await plimsoll.with({ DO: 'kill -9 $$' })('verify')).toMatchObject({
    status: 'fail',
    steps: [{ exitCode: 137 }],
  });
  await plimsoll.with({ DO: 'true' })('verify');
  expect(await plimsoll.with({ DO: 'no-such-tool' })('verify')).toMatchObject({ status: 'error' });
  expect(await plimsoll('ship')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('ended in an error'),
  });
});
