import { expect } from 'vitest';
import { mark, statuses, test } from '../support/plimsoll.ts';
import { Repo } from '../support/repo.ts';

const PULLS = { method: 'POST', path: /\/pulls$/ };

test('ship pushes the commit, opens a draft with the evidence, and sets a status; ready undrafts it', async ({
  repo,
  plimsoll,
  github,
}) => {
  const commit = await repo.begin({ checks: [{ name: 'unit', run: 'true' }] });
  expect(await plimsoll('ready')).toMatchObject({ status: 'refused', next: 'plimsoll ship' });
  await plimsoll('verify');
  const shipped = await plimsoll('ship');
  expect(shipped).toMatchObject({
    status: 'pass',
    next: 'plimsoll ready',
    detail: { pull: { number: 1, draft: true } },
  });
  expect(statuses(shipped)).toEqual({ push: 'pass', 'pull request': 'pass', 'commit status': 'pass' });
  expect(await repo.pushed()).toBe(commit);
  expect(await repo.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/oak-1-work');
  expect(github.pulls).toMatchObject([{ title: 'OAK-1: oak-1-work', base: 'main', draft: true }]);
  expect(github.pulls[0]?.body).toMatch(new RegExp(`^Closes OAK-1[^]*${commit}[^]*\`unit\` \\| pass`));
  expect(github.statuses).toMatchObject([{ state: 'success', context: 'plimsoll' }]);

  expect(await plimsoll('ready')).toMatchObject({ status: 'pass' });
  expect(github.pulls[0]?.draft).toBe(false);
});

test('a later ship updates the open pull request and keeps what people wrote in it', async ({
  repo,
  plimsoll,
  github,
}) => {
  const first = await repo.begin({ checks: ['true'] });
  expect(await plimsoll('verify', '--auto-ship')).toMatchObject({
    status: 'pass',
    detail: { ship: { pull: { number: 1 } } },
  });
  Object.assign(github.pulls[0] ?? {}, { body: `Please look.\n\n${github.pulls[0]?.body}\n\nThanks.` });

  const second = await repo.commit({ more: '' });
  await repo.git('push', '--quiet', 'origin', 'HEAD');
  expect(await plimsoll('ready')).toMatchObject({ status: 'refused', next: 'plimsoll verify' });
  await plimsoll('verify');
  await plimsoll('ship', '--ready');
  expect(github.pulls).toMatchObject([
    { draft: false, body: expect.stringMatching(new RegExp(`^Please look[^]*${second}[^]*Thanks.$`)) },
  ]);
  expect(github.pulls[0]?.body).not.toContain(first);
});

test('flags hold an auto-ship; reject ends it, and approve ships with the decision in the pull request', async ({
  repo,
  plimsoll,
  github,
}) => {
  await repo.begin({ checks: ['true'], protect: 'change.txt' });
  const held = await plimsoll('verify', '--auto-ship');
  expect(held).toMatchObject({
    status: 'held',
    hold: { kind: 'flags' },
    next: expect.stringContaining('plimsoll approve'),
  });
  expect(await plimsoll('reject', '--unattended', '--reason', 'not like this')).toMatchObject({
    status: 'fail',
    run: held.run,
  });
  expect(await repo.pushed()).toBeUndefined();

  expect(await plimsoll('ship')).toMatchObject({ status: 'held' });
  expect(await plimsoll('approve', '--unattended')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('--reason'),
  });
  expect(await plimsoll.approve()).toMatchObject({
    status: 'pass',
    decisions: [{ by: 'Test <test@example.com>', via: 'unattended' }],
  });
  expect(github.pulls[0]?.body).toMatch(/check-changed.*Accepted by Test.*\(unattended\): looked at it/);
});

test('an accepted flag stays accepted through an amend and a rebase, until its content changes', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin({ checks: ['true'], protect: 'change.txt' });
  await plimsoll('verify', '--auto-ship');
  await plimsoll.approve();

  await repo.git('commit', '--quiet', '--amend', '-m', 'Reworded');
  await repo.onTrunk({ elsewhere: '' });
  await repo.git('rebase', '--quiet', 'main');
  expect(await plimsoll('verify', '--auto-ship')).toMatchObject({ status: 'pass', flags: [{ accepted: true }] });
  expect(await repo.pushed()).toBe(await repo.head());

  await repo.commit({ 'change.txt': 'different\n' });
  expect(await plimsoll('verify', '--auto-ship')).toMatchObject({ status: 'held', flags: [{ accepted: false }] });
});

test("someone else's commit is never overwritten, fetched or not, and not after we have pushed it on", async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin({ checks: ['true'] });
  await plimsoll('verify', '--auto-ship');
  await repo.git('clone', '--quiet', '-b', 'oak-1-work', repo.origin.dir, '../colleague');
  const colleague = new Repo(out.path('colleague'), { ...repo.env, GIT_AUTHOR_EMAIL: 'other@example.com' });
  const theirs = await colleague.commit({ theirs: 'work' });
  await colleague.git('push', '--quiet');

  await repo.git('fetch', '--quiet');
  await repo.git('commit', '--quiet', '--amend', '-m', 'Reworded');
  const amended = await repo.head();
  expect(await plimsoll('verify', '--auto-ship')).toMatchObject({
    status: 'held',
    reason: expect.stringContaining('[rejected]'),
  });
  expect(await repo.pushed()).toBe(theirs);

  await repo.git('reset', '--quiet', '--hard', theirs);
  const both = await repo.commit({ ours: '' });
  await plimsoll('verify', '--auto-ship');
  await repo.git('reset', '--quiet', '--hard', amended);
  expect(await plimsoll('ship')).toMatchObject({
    status: 'held',
    reason: expect.stringContaining('other@example.com'),
  });
  expect(await repo.pushed()).toBe(both);
});

test('a rejected push is BLOCKED, verbatim and untried, until resume; the checks do not run again', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin({ checks: [mark('check')] });
  await repo.origin.write({
    'hooks/pre-receive': `#!/bin/sh\n${mark('pushes')}\necho "GH006: protected branch"\nexit 1\n`,
  });
  const blocked = await plimsoll('verify', '--auto-ship');
  expect(blocked).toMatchObject({
    status: 'held',
    hold: { kind: 'blocked' },
    reason: expect.stringMatching(/^BLOCKED[\s\S]*remote: GH006: protected branch/),
  });
  await plimsoll('engine', 'stop');
  expect(await plimsoll('show')).toMatchObject({ status: 'held' });
  expect(out.lines('pushes')).toHaveLength(1);

  await repo.origin.write({ 'hooks/pre-receive': null });
  expect(await plimsoll('resume')).toMatchObject({ status: 'pass', run: blocked.run });
  expect(out.lines('check')).toHaveLength(1);
});

test("a missing permission is BLOCKED, and resume goes on from there with today's token", async ({
  repo,
  plimsoll,
  github,
}) => {
  await repo.begin({ checks: ['true'] });
  await plimsoll('verify');
  const blocked = await plimsoll.with({ GITHUB_TOKEN: 'expired-token' })('ship');
  expect(blocked).toMatchObject({ status: 'held', reason: expect.stringContaining('Bad credentials') });
  expect(statuses(blocked)).toEqual({ push: 'pass', 'pull request': 'held' });
  expect(github.requests).toHaveLength(1);
  expect(await plimsoll('resume')).toMatchObject({ status: 'pass' });
  expect(github.pulls).toHaveLength(1);
});

test('rate limits, 5xx answers and a connection dropped after the write are retried, to one pull request', async ({
  repo,
  plimsoll,
  github,
}) => {
  await repo.begin({ checks: ['true'] });
  github.fail({ ...PULLS, status: 429, headers: { 'retry-after': '1' } });
  github.fail({ ...PULLS, after: 'drop' });
  github.fail({ path: /statuses/, status: 502 });
  github.fail({ method: 'POST', path: /statuses/, after: 'drop' });
  expect(await plimsoll('verify', '--auto-ship')).toMatchObject({ status: 'pass' });
  expect([github.pulls.length, github.statuses.length]).toEqual([1, 1]);
});

test('a bypass needs a reason, and shows in the history, the log, the pull request and the status', async ({
  repo,
  plimsoll,
  github,
}) => {
  await repo.begin({ checks: ['false'] });
  expect(await plimsoll('ship', '--force')).toMatchObject({
    status: 'refused',
    next: 'plimsoll ship --force --reason TEXT',
  });
  const shipped = await plimsoll('ship', '--skip-verify', '--reason', 'the runner is down');
  expect(shipped.status).toBe('pass');
  expect(github.pulls[0]?.body).toMatch(/verify gate was bypassed.*--skip-verify.*the runner is down/);
  expect(await plimsoll.temporal('workflow', 'show', '-w', String(shipped.run), '-o', 'json')).toContain(
    'WORKFLOW_EXECUTION_COMPLETED',
  );
  expect(await plimsoll.temporal('workflow', 'result', '-w', String(shipped.run))).toContain('the runner is down');
  expect(await plimsoll('ready')).toMatchObject({ status: 'refused' });

  await plimsoll.with({ PK_VERIFY_BYPASS: '1' })('ship');
  expect(github.pulls[0]?.body).toContain('PK_VERIFY_BYPASS=1');
  expect(await repo.read('Logs/Verify/bypass.log')).toMatch(/^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ OAK-1\n){2}$/);
  expect(github.statuses.map(({ state }) => state)).toEqual(['failure']);
});

test('a ship of a newer commit supersedes one that is on hold', async ({ repo, plimsoll }) => {
  await repo.begin({ checks: ['true'], protect: 'change.txt' });
  const old = await plimsoll('verify', '--auto-ship');
  const newer = await repo.commit({ 'change.txt': null, other: '' });
  expect(await plimsoll('verify', '--auto-ship')).toMatchObject({ status: 'pass' });
  await expect
    .poll(() => plimsoll('show', String(old.run)))
    .toMatchObject({ status: 'refused', reason: expect.stringContaining('Superseded') });
  expect(await plimsoll.approve(String(old.run))).toMatchObject({ status: 'refused' });
  expect(await repo.pushed()).toBe(newer);
});

test('ships of one branch take turns, and the newer commit ends up on the remote', async ({ repo, plimsoll, out }) => {
  await repo.begin({ checks: ['true'] });
  await repo.origin.write({
    'hooks/pre-receive': `#!/bin/sh\n${mark('pushes')}\nuntil [ -e "$OUT/go" ]; do sleep 0.05; done\n`,
  });
  await plimsoll('verify');
  await plimsoll('ship', '--detach');
  await out.appears('pushes');
  const newer = await repo.commit({ more: '' });
  await plimsoll('verify');
  await plimsoll('ship', '--detach');
  await expect.poll(async () => (await plimsoll('show')).reason).toContain('waiting for the turn');
  expect(out.lines('pushes')).toHaveLength(1);
  await out.touch('go');
  expect(await plimsoll('resume')).toMatchObject({ status: 'pass' });
  expect(await repo.pushed()).toBe(newer);
});

test('a stacked branch is judged against its parent, and its pull request targets the parent', async ({
  repo,
  plimsoll,
  github,
}) => {
  const parent = await repo.begin({ checks: ['true'], protect: 'change.txt' });
  await repo.git('switch', '--quiet', '--create', 'child');
  await repo.commit({ child: '' });
  expect(await plimsoll('verify', '--base', 'oak-1-work')).toMatchObject({
    base: parent,
    flags: [],
    next: 'plimsoll ship --base oak-1-work',
  });
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused', next: 'plimsoll ship --base oak-1-work' });
  expect(await plimsoll('ship', '--base', 'oak-1-work')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('Ship oak-1-work first'),
  });

  await repo.git('push', '--quiet', 'origin', 'oak-1-work');
  expect(await plimsoll('ship', '--base', 'origin/oak-1-work')).toMatchObject({ status: 'pass' });
  expect(github.pulls).toMatchObject([{ base: 'oak-1-work' }]);
  expect(await plimsoll('ready')).toMatchObject({ status: 'pass' });
});

test('from a fork the trunk is upstream, the push goes to origin, and a status that cannot be set is a warning', async ({
  repo,
  plimsoll,
  github,
}) => {
  await repo.begin({ checks: ['true'] });
  await repo.git('remote', 'rename', 'origin', 'upstream');
  await repo.git('clone', '--quiet', '--bare', repo.origin.dir, '../fork.git');
  const fork = new Repo(repo.path('../fork.git'), repo.env);
  await repo.git('remote', 'add', 'origin', 'git@github.com:contributor/shop.git');
  await repo.git('config', `url.${fork.dir}.insteadOf`, 'git@github.com:contributor/shop.git');
  github.repos['contributor/shop'] = fork.dir;
  github.readOnly.push('acme/shop');

  expect(await plimsoll('verify', '--auto-ship')).toMatchObject({
    status: 'pass',
    notes: [expect.stringContaining('status could not be set')],
  });
  expect([await fork.branches(), await repo.origin.branches()]).toEqual([['main', 'oak-1-work'], ['main']]);
  expect(github.requests.find(({ method }) => method === 'POST')).toMatchObject({
    path: '/repos/acme/shop/pulls',
    body: { head: 'contributor:oak-1-work' },
  });
});
