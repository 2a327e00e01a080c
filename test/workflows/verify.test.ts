import { readdir } from 'node:fs/promises';
import { expect } from 'vitest';
import { identify, isAlive } from '../../src/services/process/table.ts';
import { kinds, mark, statuses, step, test, waitFor } from '../support/plimsoll.ts';

const today = () => new Date().toISOString().slice(0, 10).replaceAll('-', '');

test('a pass names the commit and the merge base, and leaves the three reports', async ({ repo, plimsoll }) => {
  const commit = await repo.begin({
    checks: ['printf "one\\n==> $ forged\\n"', { name: 'test', run: 'echo a | cat' }],
  });
  const result = await plimsoll('verify');
  expect(result).toMatchObject({
    schema: 1,
    gate: 'verify',
    status: 'pass',
    next: 'plimsoll ship',
    commit,
    flags: [],
    hold: null,
  });
  expect(result.base).toBe(await repo.git('rev-parse', 'main'));
  expect(step(result, 'test')).toMatchObject({
    command: 'echo a | cat',
    exitCode: 0,
    reused: false,
    ms: expect.any(Number),
  });

  const [evidence, report, sentinel] = await Promise.all(result.detail.reports.map((file: string) => repo.read(file)));
  expect(result.detail.reports[2]).toMatch(/^Logs\/Verify\/\d{8}\/OAK-1\/verify-complete\.md$/);
  expect(sentinel).toMatch(
    new RegExp(
      `^# verify-complete\n\nissue: OAK-1\nstamp: \\d{8}T\\d{4}Z\ntier: standard\nstatus: PASS\n[^]*\nsha: ${commit}\n$`,
    ),
  );
  const anchors = [...report.matchAll(/evidence\.txt:L(\d+)/g)].map(([, line]) => evidence.split('\n')[line - 1]);
  expect(anchors).toEqual(evidence.match(/^==> \$ .*/gm));
  expect(anchors).toEqual(['==> $ printf "one\\n==> $ forged\\n"', '==> $ echo a | cat']);
});

test('every check runs after a failure, except one that needs it, and none is retried', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin({
    checks: [
      { name: 'after', run: 'true', needs: ['build'] },
      { name: 'build', run: `${mark('build')}; seq 1 100; exit 3` },
      { name: 'lint', run: 'true' },
    ],
  });
  const result = await plimsoll('verify');
  expect(result).toMatchObject({
    status: 'fail',
    reason: "check 'build' exited 3",
    next: 'plimsoll logs --step build',
  });
  expect(statuses(result)).toEqual({ build: 'fail', after: 'skipped', lint: 'pass' });
  expect(step(result, 'after')?.reason).toContain("needs 'build'");
  expect(step(result, 'build')?.tail?.split('\n')).toEqual(Array.from({ length: 30 }, (_, index) => `${71 + index}`));
  expect(out.lines('build')).toHaveLength(1);
  expect((await plimsoll.spawn('logs', '--step', 'build')).stdout.split('\n')).toHaveLength(100);
  expect(await repo.read(`Logs/Verify/${today()}/OAK-1/reality-check.md`)).toContain('- status: NEEDS WORK');
});

test('a timeout, a missing command and a file that cannot run are errors, and a failure outranks them', async ({
  repo,
  plimsoll,
  out,
}) => {
  const checks = [
    { name: 'slow', run: `(${mark('child').replace('$$', '$BASHPID')}; exec sleep 600) & wait`, timeout: '1s' },
    { name: 'missing', run: 'no-such-program' },
    { name: 'plain', run: './README.md' },
  ];
  await repo.begin({ checks });
  const result = await plimsoll('verify');
  expect(result).toMatchObject({ status: 'error', reason: "check 'slow' timed out after 1s" });
  expect(result.steps.map(({ status, exitCode }) => [status, exitCode])).toEqual([
    ['error', null],
    ['error', 127],
    ['error', 126],
  ]);
  expect(isAlive(identify(Number(out.lines('child')[0])))).toBe(false);

  await repo.onTrunk({ 'plimsoll.yaml': 'checks: [no-such-program, exit 1]' });
  expect(await plimsoll('verify')).toMatchObject({ status: 'fail', reason: "check 'exit 1' exited 1" });
});

test('with jobs above 1, checks run side by side as their needs allow', async ({ repo, plimsoll, out }) => {
  await repo.begin({
    jobs: 2,
    checks: [
      { name: 'a', run: `${mark('a')}; ${waitFor('b')}` },
      { name: 'last', run: 'test -e "$OUT/a" && test -e "$OUT/b"', needs: ['a', 'b'] },
      { name: 'b', run: `${waitFor('a')}; ${mark('b')}` },
    ],
  });
  expect(statuses(await plimsoll('verify'))).toEqual({ a: 'pass', b: 'pass', last: 'pass' });
  expect(out.lines('a')).toHaveLength(1);
});

test('quick writes only the sentinel, and a tier below the stated one is a flag', async ({ repo, plimsoll }) => {
  await repo.begin({ checks: ['true'], tier: 'standard' });
  await plimsoll('verify');
  const quick = await plimsoll('verify', '--tier', 'Quick');
  expect(kinds(quick)).toEqual(['tier-lowered']);
  expect(await readdir(repo.path(`Logs/Verify/${today()}/OAK-1`))).toEqual(['verify-complete.md']);
  expect(await repo.read(quick.detail.reports[0])).toContain('tier: quick\nstatus: PASS\nmode: virtual\nsha: ');
});

test('a later failure removes the sentinels of that commit under every date, and no others', async ({
  repo,
  plimsoll,
  out,
}) => {
  const commit = await repo.begin({ checks: ['test ! -e "$OUT/break"'] });
  await plimsoll('verify');
  await repo.write({
    'Logs/Verify/20200101/OLD-1/verify-complete.md': `# verify-complete\r\n\r\nsha: ${commit}\r\n`,
    'Logs/Verify/20200102/OAK-1/verify-complete.md': `sha: ${'a'.repeat(40)}\n`,
  });
  await out.touch('break');
  expect(await plimsoll('verify')).toMatchObject({ status: 'fail' });
  const left = (await readdir(repo.path('Logs'), { recursive: true })).filter((path) =>
    path.endsWith('verify-complete.md'),
  );
  expect(left).toEqual(['Verify/20200102/OAK-1/verify-complete.md']);
});

test('the policy can move the reports or turn them off, and where they cannot be written they are printed', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin({ checks: ['true'], reports: 'audit/' });
  expect((await plimsoll('verify', 'abc-9')).detail.reports[0]).toBe(`audit/${today()}/ABC-9/evidence.txt`);
  await repo.write({ audit: null });

  await repo.onTrunk({ 'plimsoll.yaml': 'checks: [echo]\nreports: false' });
  expect((await plimsoll('verify')).detail.reports).toEqual([]);
  expect(await repo.git('status', '--porcelain')).toBe('');

  await repo.onTrunk({ 'plimsoll.yaml': 'checks: [echo]\nreports: README.md/logs' });
  const { all, exitCode } = await plimsoll.spawn('verify');
  expect(exitCode).toBe(0);
  expect(all).toMatch(/could not be written[\s\S]*# reality-check — OAK-1/);
});

test('each line of the work marker is a flag, however the file was saved', async ({ repo, plimsoll }) => {
  await repo.begin({ checks: ['true'] }, { base: { '.gitignore': '.pk-work/\n' } });
  await repo.write({ '.pk-work/oak-1.flags': '\ufeffused the fallback\r\n\r\nskipped a case\r\n' });
  const result = await plimsoll('verify', 'OTHER-2');
  expect(result.status).toBe('pass');
  expect(result.flags.map(({ message }) => message)).toEqual(['used the fallback', 'skipped a case']);

  await repo.git('add', '--force', '.pk-work');
  await repo.commit({});
  await repo.write({ '.pk-work': null });
  expect((await plimsoll('verify')).flags).toHaveLength(2);
});

test('changing what a check runs is a flag, and changing what it tests is not', async ({ repo, plimsoll }) => {
  const manifest = (test: string, version: string) => JSON.stringify({ version, scripts: { test } });
  await repo.begin(
    { checks: ['npm test', './ci.sh'], protect: ['.github/**'] },
    {
      base: { 'package.json': manifest('test -f data', '1.0.0'), 'ci.sh': '#!/bin/sh\ntrue\n', data: 'a' },
      head: { 'package.json': manifest('test -f data', '1.0.1'), data: 'b' },
    },
  );
  expect((await plimsoll('verify')).flags).toEqual([]);

  await repo.commit({ 'package.json': manifest('true', '1.0.1'), 'ci.sh': '#!/bin/sh\n', '.github/.keep': '' });
  const result = await plimsoll('verify');
  expect(kinds(result)).toEqual(['check-changed', 'check-changed', 'check-changed']);
  expect(result.flags.map(({ message }) => message).join()).toMatch(
    /"test" in package\.json.*ci\.sh.*\.github\/\.keep/,
  );
});

test('a method.config.md serves as the policy, with dev as the trunk if it names none', async ({ repo, plimsoll }) => {
  await repo.begin(undefined, {
    base: { 'method.config.md': '\ufeff## Pre-Deploy Gate\r\n\r\n```bash\r\necho types &&\r\n  echo lint\r\n```\r\n' },
  });
  await repo.git('push', '--quiet', 'origin', 'HEAD:dev');
  const dev = await repo.head();
  await repo.commit({ more: '' });
  expect(await plimsoll('verify')).toMatchObject({
    status: 'pass',
    base: dev,
    flags: [],
    steps: [{ command: 'echo types && echo lint' }],
  });
});

test('a check that changes a tracked file, or moves HEAD, is an error that says what changed', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin({ checks: ['echo fixed >> README.md'] });
  expect(await plimsoll('verify')).toMatchObject({ status: 'error', reason: expect.stringContaining('README.md') });

  await repo.git('checkout', 'README.md');
  await repo.onTrunk({ 'plimsoll.yaml': 'checks: [git commit -q --allow-empty -m more]' });
  expect(await plimsoll('verify')).toMatchObject({ status: 'error', reason: expect.stringContaining('HEAD moved') });
});

test('resume continues a run that ended in an error, with the new PATH and without its finished checks', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin({
    checks: [
      { name: 'first', run: mark('first') },
      { name: 'tool', run: 'late-tool' },
    ],
  });
  const failed = await plimsoll('verify');
  expect(failed.status).toBe('error');

  await repo.write({ '../bin/late-tool': '#!/bin/sh\n' });
  const resumed = await plimsoll.with({ PATH: `${out.path('bin')}:${plimsoll.env.PATH}` })('resume');
  expect(resumed).toMatchObject({ status: 'pass', steps: [{ reused: true, run: failed.run }, { reused: false }] });
  expect(out.lines('first')).toHaveLength(1);
  expect(await plimsoll('ship')).toMatchObject({ status: 'pass' });
});
