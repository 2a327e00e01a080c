import { expect } from 'vitest';
import { policy, test } from '../support/plimsoll.ts';

test('ship refuses a commit made after verify passed', async ({ repo, plimsoll }) => {
  const verified = await repo.begin({ checks: ['true'] });
  await plimsoll('verify');
  await repo.commit({ 'src/late.ts': 'export {}' });
  const late = await repo.commit({ 'src/later.ts': 'export {}' });
  expect(await plimsoll('ship')).toMatchObject({
    status: 'refused',
    reason: `Cannot ship ${late.slice(0, 7)}: the last passing verify was for ${verified.slice(0, 7)}, 2 commits ago.`,
    next: 'plimsoll verify',
  });
  expect(await repo.origin.branches()).toEqual(['main']);
});

test('no uncommitted fix passes a broken commit: edited, staged, untracked, or hidden from git status', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin({ checks: ['grep -qs fixed code fix'] }, { head: { code: 'broken' } });
  const verify = async () => {
    expect(await plimsoll('verify')).toMatchObject({ status: 'fail', detail: { workspace: 'worktree' } });
  };
  await repo.write({ code: 'fixed' });
  await verify();
  for (const hiding of ['assume-unchanged', 'skip-worktree']) {
    await repo.git('update-index', `--${hiding}`, 'code');
    await verify();
    await repo.git('update-index', `--no-${hiding}`, 'code');
  }
  await repo.git('add', 'code');
  await verify();
  await repo.git('reset', '--quiet', '--hard');
  await repo.git('config', 'status.showUntrackedFiles', 'no');
  await repo.write({ fix: 'fixed' });
  await verify();
});

test('a replacement object does not stand in for the commit that would be pushed', async ({ repo, plimsoll }) => {
  const broken = await repo.begin({ checks: ['grep -q fixed code'] }, { head: { code: 'broken' } });
  await repo.write({ code: 'fixed' });
  await repo.git('commit', '--quiet', '--amend', '-am', 'Fixed');
  await repo.git('replace', broken, 'HEAD');
  await repo.git('reset', '--quiet', '--hard', broken);
  expect(await repo.read('code')).toBe('fixed');
  expect(await plimsoll('verify')).toMatchObject({ status: 'fail', commit: broken });
});

test('an older pass does not outlive a newer failure, and only a pass at that tier clears it', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin({ checks: ['test -z "$BREAK"'] });
  await plimsoll('verify');
  await plimsoll.with({ BREAK: '1' })('verify');
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused', reason: expect.stringContaining('failed') });
  await plimsoll('verify', '--tier', 'quick');
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused', next: 'plimsoll verify --tier standard' });
  await plimsoll('verify');
  expect(await plimsoll('ship')).toMatchObject({ status: 'pass' });
});

test('a pass does not count under a newer policy, even for a ship that was on hold', async ({ repo, plimsoll }) => {
  await repo.begin({ checks: ['true'], protect: 'change.txt' });
  await plimsoll('verify', '--auto-ship');
  await repo.onTrunk(policy({ checks: ['true', 'false'] }));
  expect(await plimsoll.approve()).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('another policy'),
  });
  expect(await repo.pushed()).toBeUndefined();
});

test("a commit that adds only Plimsoll's own reports, byte for byte, inherits the clearance", async ({
  repo,
  plimsoll,
}) => {
  await repo.begin({ checks: ['true'] });
  await plimsoll('verify', 'OAK-0');
  await repo.commit({ more: '' });
  const [evidence] = (await plimsoll('verify')).detail.reports;
  await repo.git('add', 'Logs');
  const withReports = await repo.commit({}, 'Keep the reports');
  expect(await plimsoll('ship')).toMatchObject({ status: 'pass' });
  expect(await repo.pushed()).toBe(withReports);

  await repo.commit({ [evidence]: `${await repo.read(evidence)}and one more line\n` });
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused' });
});
