import { expect } from 'vitest';
import { test } from '../support/plimsoll.ts';

test('verify writes nothing to the outside, and shipping again repeats no write', async ({
  repo,
  plimsoll,
  github,
}) => {
  await repo.begin({ checks: ['true'] });
  await plimsoll('verify');
  expect([github.requests, await repo.pushed()]).toEqual([[], undefined]);
  await Promise.all([plimsoll('ship'), plimsoll('ship')]);
  expect(await plimsoll('ship', '--force', '--reason', 'habit')).toMatchObject({ detail: { bypasses: [] } });
  expect(github.requests.filter(({ method }) => method !== 'GET').map(({ path }) => path.split('/')[4])).toEqual([
    'pulls',
    'statuses',
  ]);
});

test('the push carries the cleared commit and nothing else, wherever the branch has moved meanwhile', async ({
  repo,
  plimsoll,
}) => {
  const cleared = await repo.begin({ checks: ['true'], protect: 'change.txt' });
  await repo.git('config', 'push.followTags', 'true');
  await repo.git('tag', '-am', 'Release', 'v1');
  await plimsoll('verify', '--auto-ship');
  await repo.commit({ unverified: '' });
  await plimsoll.approve();
  expect(await repo.origin.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main\nrefs/heads/oak-1-work');
  expect(await repo.pushed()).toBe(cleared);
});

test('a failure that comes during a BLOCKED hold stops the next write', async ({ repo, plimsoll, github }) => {
  await repo.begin({ checks: ['test -z "$BREAK"'] });
  await plimsoll('verify');
  const blocked = await plimsoll.with({ GITHUB_TOKEN: 'expired-token' })('ship');
  await plimsoll.with({ BREAK: '1' })('verify');
  expect(await plimsoll('resume', String(blocked.run))).toMatchObject({ status: 'refused' });
  expect([github.pulls, github.statuses]).toEqual([[], []]);
});

test('the default branch is never pushed to, even where the trunk is another', async ({ repo, plimsoll }) => {
  await repo.begin({ base: 'dev', checks: ['true'] });
  await repo.git('push', '--quiet', 'origin', 'main:dev');
  await repo.git('switch', '--quiet', 'main');
  const before = await repo.pushed('main');
  await repo.commit({ direct: '' });
  await plimsoll('verify');
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused', next: 'git switch -c BRANCH' });
  expect(await repo.pushed('main')).toBe(before);
});

test('approving an old hold does not take the remote branch back', async ({ repo, plimsoll }) => {
  await repo.begin({ checks: ['true'], protect: 'change.txt' });
  await plimsoll('verify', '--auto-ship');
  const newer = await repo.commit({ more: '' });
  await repo.git('push', '--quiet', 'origin', 'HEAD');
  expect(await plimsoll.approve()).toMatchObject({ status: 'refused', reason: expect.stringContaining('Superseded') });
  expect(await repo.pushed()).toBe(newer);
});
