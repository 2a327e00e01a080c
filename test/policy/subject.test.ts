import { symlink } from 'node:fs/promises';
import { expect } from 'vitest';
import { CLI, createProject, kinds, policy, statuses, test } from '../support/plimsoll.ts';
import { Repo } from '../support/repo.ts';

test('each unmet precondition is refused with its cure', async ({ repo, plimsoll, out }) => {
  const refused = (reason: RegExp, next?: RegExp) => ({
    status: 'refused',
    reason: expect.stringMatching(reason),
    ...(next && { next: expect.stringMatching(next) }),
  });
  expect(await plimsoll('-C', out.dir, 'verify')).toMatchObject(refused(/not in a git repository.*-C DIR/));
  expect(await plimsoll('-C', 'nowhere', 'verify')).toMatchObject(refused(/no folder/));
  expect(await plimsoll('verify')).toMatchObject(refused(/no commits ahead of main/));

  await repo.commit({ a: '' });
  expect(await plimsoll('verify')).toMatchObject(refused(/No checks are configured/, /init/));
  await repo.onTrunk({ 'plimsoll.yaml': 'checks: [echo]\njosb: 2\n' });
  expect(await plimsoll('verify')).toMatchObject(refused(/plimsoll\.yaml:2:.*jobs/));
  await repo.onTrunk(policy({ checks: ['true'] }));
  expect(await plimsoll('verify', '--base', 'nope')).toMatchObject(refused(/"nope" is unknown/, /git fetch origin/));
  expect(await plimsoll('verify', '../../etc')).toMatchObject(refused(/not an issue id/));
  expect(await plimsoll('verify', '--tier', 'medium')).toMatchObject(refused(/quick, standard, heavy/));

  await repo.git('push', '--quiet', 'origin', 'HEAD');
  await repo.git(
    'clone',
    '--quiet',
    '--depth=1',
    '--no-single-branch',
    '-b',
    'oak-1-work',
    `file://${repo.origin.dir}`,
    '../shallow',
  );
  expect(await plimsoll('-C', '../shallow', 'verify')).toMatchObject(refused(/shallow/, /git fetch --unshallow/));
});

test('it works with no remote, from a subfolder, on a detached HEAD, and with spaces and accents in paths', async ({
  plimsoll,
  out,
}) => {
  const repo = await Repo.create(out.path('mon dépôt ü'), policy({ checks: ['test -f "süb dir/é.txt"'] }));
  await repo.git('switch', '--quiet', '--create', 'fonctionnalité/été');
  await repo.commit({ 'süb dir/é.txt': '' });
  const inside = plimsoll.in(repo.path('süb dir'));
  expect(await inside('verify')).toMatchObject({
    status: 'pass',
    issue: 'fonctionnalité-été',
    detail: { workspace: 'checkout' },
  });
  expect(await inside('ship')).toMatchObject({ status: 'refused', next: 'git remote add origin URL' });

  await repo.git('switch', '--quiet', '--detach');
  await repo.write({ dirty: '' });
  expect(await inside('verify')).toMatchObject({ status: 'pass', branch: null, detail: { workspace: 'worktree' } });
  expect(await inside('verify', '--auto-ship')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('detached'),
  });
});

test("it works inside a git hook of a linked worktree, where git's variables point at the caller", async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin({ checks: ['test -z "$GIT_DIR$GIT_INDEX_FILE"', 'git diff --quiet HEAD'] });
  await repo.git('worktree', 'add', '--quiet', '-b', 'linked', '../linked');
  await repo.write({ '.git/hooks/post-commit': `#!/bin/sh\nnode "$CLI" verify --json > "$OUT/result"\n` });
  const linked = new Repo(out.path('linked'), { ...repo.env, ...plimsoll.env, CLI });
  await linked.write({ 'README.md': 'uncommitted' });
  const commit = await linked.commit({ more: '' });
  expect(JSON.parse(out.lines('result').join(''))).toMatchObject({
    status: 'pass',
    commit,
    detail: { workspace: 'worktree' },
  });
  expect(await linked.read('README.md')).toBe('uncommitted');
});

test('submodules are at the commit that the branch names, in the checkout and in a private worktree', async ({
  repo,
  plimsoll,
  out,
}) => {
  const library = await Repo.create(out.path('library'), { version: 'one' });
  await repo.begin({ checks: ['grep -q one "a lib/version"'] });
  await repo.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', library.dir, 'a lib');
  await repo.commit({});
  expect(await plimsoll('verify')).toMatchObject({ status: 'pass', detail: { workspace: 'checkout' } });

  await repo.write({ 'a lib/version': 'edited' });
  expect(await plimsoll('verify')).toMatchObject({ status: 'pass', detail: { workspace: 'worktree' } });
  await new Repo(repo.path('a lib'), repo.env).commit({ version: 'two' });
  await repo.git('commit', '--quiet', '-am', 'Move the library');
  await repo.write({ 'a lib/version': 'one' });
  expect(await plimsoll('verify')).toMatchObject({ status: 'fail', detail: { workspace: 'worktree' } });
});

test('the trunk is the branch that the default branch names, and its policy is read from its own tip', async ({
  repo,
  plimsoll,
}) => {
  await repo.onTrunk(policy({ base: 'develop', checks: ['false'] }));
  await repo.git('switch', '--quiet', '--create', 'develop', 'main');
  const develop = await repo.commit(policy({ checks: ['echo from develop'] }));
  await repo.git('push', '--quiet', 'origin', 'develop');
  await repo.commit(policy({ checks: ['echo not pushed'] }));
  await repo.git('switch', '--quiet', '--create', 'work', develop);
  await repo.commit({ a: '' });
  const result = await plimsoll('verify');
  expect(result).toMatchObject({ base: develop, flags: [] });
  expect(statuses(result)).toEqual({ 'echo from develop': 'pass' });
});

test("while the trunk has no policy, the checkout's is used, committed or not, with a flag", async ({
  repo,
  plimsoll,
}) => {
  await repo.commit({ a: '' });
  await repo.write(policy({ checks: ['true'] }));
  const result = await plimsoll('verify');
  expect([result.status, kinds(result)]).toEqual(['pass', ['policy-from-checkout']]);
  expect(await plimsoll('ship')).toMatchObject({ status: 'held' });
  expect(await plimsoll.approve()).toMatchObject({ status: 'pass' });
});

test('a policy that is a link inside the repository is followed', async ({ plimsoll, out }) => {
  const repo = await createProject(out.path('linked-policy'));
  await repo.git('switch', '--quiet', 'main');
  await symlink('config/rules.yaml', repo.path('plimsoll.yaml'));
  await repo.git('add', 'plimsoll.yaml');
  await repo.commit({ 'config/rules.yaml': 'checks: [echo linked]' });
  await repo.git('push', '--quiet', 'origin', 'main');
  await repo.git('switch', '--quiet', '--create', 'work');
  await repo.commit({ 'config/rules.yaml': 'checks: [echo changed]' });
  const result = await plimsoll.in(repo.dir)('verify');
  expect([statuses(result), kinds(result)]).toEqual([{ 'echo linked': 'pass' }, ['policy-changed']]);
});
