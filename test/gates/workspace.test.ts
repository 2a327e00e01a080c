import { readdir } from 'node:fs/promises';
import { execa } from 'execa';
import { expect } from 'vitest';
import { findProgram, need } from '../support/needs.ts';
import { mark, policy, step, test, waitFor } from '../support/plimsoll.ts';

test('a dirty checkout is verified in a private worktree, where setup runs again only for a new lock file or command', async ({
  repo,
  plimsoll,
  out,
}) => {
  const setup = [`${mark('setup')}; mkdir -p deps; cp package-lock.json deps/`];
  const checks = ['cmp package-lock.json deps/package-lock.json'];
  await repo.begin({ setup, checks }, { base: { 'package-lock.json': '1', '.gitignore': 'deps/\n' } });
  await repo.write({ 'draft.txt': 'not committed' });
  const { all, exitCode } = await plimsoll.spawn('verify');
  expect([exitCode, all]).toEqual([0, expect.stringMatching(/Verifying commit \w+ in a private worktree.*draft\.txt/)]);

  await repo.commit({ other: '' });
  expect((await plimsoll('verify')).status).toBe('pass');
  expect(out.lines('setup')).toHaveLength(1);
  await repo.commit({ 'package-lock.json': '2' });
  expect((await plimsoll('verify')).status).toBe('pass');
  await repo.onTrunk(policy({ setup: [...setup, 'true'], checks }));
  expect((await plimsoll('verify')).status).toBe('pass');
  expect(out.lines('setup')).toHaveLength(3);
  expect(await repo.read('draft.txt')).toBe('not committed');
});

test('a setup that fails is an error, runs no check, and is tried again next time', async ({ repo, plimsoll, out }) => {
  await repo.begin({ setup: 'test -e "$OUT/network"', checks: [mark('check')], teardown: mark('teardown') });
  await repo.write({ dirty: '' });
  expect(await plimsoll('verify')).toMatchObject({ status: 'error', next: 'plimsoll logs --step setup' });
  expect([out.lines('check').length, out.lines('teardown').length]).toEqual([0, 1]);
  await out.touch('network');
  expect(await plimsoll('resume')).toMatchObject({ status: 'pass' });
});

test('what an earlier commit left behind, tracked, untracked or ignored, does not linger', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin(
    {
      checks: [
        { name: 'fresh', run: 'ls dist/out stray && exit 1; mkdir -p dist; touch dist/out stray' },
        { name: 'old', run: 'cat old' },
      ],
    },
    { base: { '.gitignore': 'dist/\n' }, head: { old: '' } },
  );
  await repo.write({ dirty: '' });
  expect((await plimsoll('verify')).status).toBe('pass');
  await repo.commit({ old: null, new: 'x' });
  expect((await plimsoll('verify')).steps.map(({ status }) => status)).toEqual(['pass', 'fail']);
});

test('copy brings ignored files as they are today, and never an untracked source file', async ({ repo, plimsoll }) => {
  await repo.begin(
    { copy: ['**/.env', 'src'], checks: ['cat .env app/.env; test ! -e src/fix.js'] },
    { base: { '.gitignore': '.env\n', 'app/a': '' } },
  );
  await repo.write({ '.env': 'first\n', 'app/.env': 'nested\n', 'src/fix.js': '' });
  expect((await plimsoll('verify')).status).toBe('pass');
  await repo.write({ '.env': 'second\n', 'app/.env': null });
  await plimsoll('verify');
  expect((await plimsoll.spawn('logs')).stdout).toMatch(/second\ncat: app\/.env: No such file/);
});

test('paths into the checkout are mapped into the worktree, so an uncommitted tool cannot answer', async ({
  repo,
  plimsoll,
}) => {
  const variables = 'test "$VIRTUAL_ENV $PYTHONPATH $NODE_PATH" = "$PWD/.venv /elsewhere:$PWD/src $PWD"';
  await repo.begin(
    {
      checks: [
        { name: 'tool', run: 'tool' },
        { name: 'variables', run: variables },
      ],
    },
    { head: { 'bin/tool': '#!/bin/sh\nexit 1\n' } },
  );
  await repo.write({ 'bin/tool': '#!/bin/sh\nexit 0\n' });
  const env = {
    PATH: `${repo.path('bin')}:${plimsoll.env.PATH}`,
    VIRTUAL_ENV: repo.path('.venv'),
    PYTHONPATH: `/elsewhere:${repo.path('src')}`,
    NODE_PATH: repo.dir,
  };
  expect((await plimsoll.with(env)('verify')).steps.map(({ status }) => status)).toEqual(['fail', 'pass']);
});

test('an editable Python install that points at the dirty checkout is refused', async ({
  repo,
  plimsoll,
  out,
  skip,
}) => {
  const python = need({ skip }, findProgram('python3'), 'Python');
  await execa(python, ['-m', 'venv', '--without-pip', out.path('venv')]);
  const [version] = await readdir(out.path('venv/lib'));
  await repo.write({ [`../venv/lib/${version}/site-packages/__editable__.shop-1.0.pth`]: `${repo.path('src')}\n` });
  await repo.begin({ checks: ['python -B -c "import shop"'] }, { head: { 'src/shop.py': 'raise SystemExit(1)\n' } });
  const inVenv = plimsoll.with({ PATH: `${out.path('venv/bin')}:${plimsoll.env.PATH}` });
  expect(await inVenv('verify')).toMatchObject({ status: 'fail' });
  await repo.git('worktree', 'add', '--quiet', '-b', 'linked', '../linked');
  expect(await inVenv.in(out.path('linked'))('verify')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('of its own'),
  });

  await repo.write({ 'src/shop.py': '# fixed, but not committed\n' });
  expect(await inVenv('verify')).toMatchObject({
    status: 'refused',
    reason: expect.stringMatching(/editable.*shop-1\.0\.pth/),
  });
});

test('reports do not make the checkout unclean, and a linter on the next run does not see them', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin({ checks: ['test -z "$(git status --porcelain)"'] });
  const { reports } = (await plimsoll('verify')).detail;
  expect(await plimsoll('verify', 'OAK-2')).toMatchObject({ status: 'pass', detail: { workspace: 'checkout' } });
  expect(await plimsoll('check')).toMatchObject({ status: 'pass' });
  expect(await repo.read(reports[2])).toContain('issue: OAK-1');

  await repo.git('add', 'Logs');
  await repo.commit({});
  await plimsoll('verify');
  const rewritten = await repo.read(reports[2]);
  expect(await plimsoll('verify', 'OAK-3')).toMatchObject({ status: 'pass', detail: { workspace: 'checkout' } });
  expect(await repo.read(reports[2])).toBe(rewritten);

  await repo.write({ 'Logs/Verify/helper.js': '' });
  expect((await plimsoll('verify')).detail.workspace).toBe('worktree');
});

test('a detached run leaves the checkout to its owner, who may go on editing and committing', async ({
  repo,
  plimsoll,
  out,
}) => {
  const commit = await repo.begin({
    checks: [{ name: 'slow', run: `${mark('began')}; ${waitFor('go')}; grep -q change change.txt` }],
  });
  const started = await plimsoll('verify', '--detach');
  expect(started).toMatchObject({ status: 'running', commit, next: `plimsoll resume ${started.run}` });
  await out.appears('began');
  await repo.commit({ 'change.txt': 'broken' });
  await repo.write(policy({ checks: ['true'] }));
  expect(await plimsoll('check')).toMatchObject({ status: 'pass' });
  await out.touch('go');
  const result = await plimsoll('resume', String(started.run));
  expect(result).toMatchObject({ status: 'pass', commit });
  expect(step(result, 'slow')?.status).toBe('pass');
});
