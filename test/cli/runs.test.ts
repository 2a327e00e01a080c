import { execa } from 'execa';
import { expect } from 'vitest';
import { kill, nothingLeft, SLOW } from '../support/engine.ts';
import { CLI, mark, statuses, test, waitFor } from '../support/plimsoll.ts';

test("runs lists the repository's runs, and show takes this branch's newest and exits as it did", async ({
  repo,
  plimsoll,
}) => {
  await repo.begin({ checks: [{ name: 'unit', run: '[ ! -e broken ] || { echo it broke; false; }' }] });
  expect(await plimsoll('show')).toMatchObject({ status: 'refused', next: 'plimsoll verify' });
  const passed = await plimsoll('verify');
  await repo.git('switch', '--quiet', '--create', 'other');
  await repo.commit({ broken: '' });
  const failed = await plimsoll('verify');

  expect((await plimsoll('runs')).detail.runs).toMatchObject([
    { run: failed.run, status: 'fail', branch: 'other' },
    { run: passed.run, status: 'pass', branch: 'oak-1-work' },
  ]);
  expect((await plimsoll.spawn('runs', '--limit', '1')).stdout).toMatch(/^verify-\S+ +fail .* other: .*\n1 run$/);
  expect(await plimsoll('show')).toEqual(failed);
  await repo.git('switch', '--quiet', '-');
  expect(await plimsoll('show')).toEqual(passed);

  const { stdout, exitCode } = await plimsoll.with({ FORCE_COLOR: '1' }).spawn('show', String(failed.run));
  expect(exitCode).toBe(1);
  expect(
    stdout
      .replace(/[\d.]+m?s,/, 'TIME,')
      .split('\n')
      .slice(1),
  ).toEqual([
    '  fail    unit  TIME, exited 1',
    '',
    'The end of unit:',
    '  | it broke',
    '',
    "FAIL check 'unit' exited 1",
    'Run: plimsoll logs --step unit',
  ]);
  for (const command of ['show', 'logs', 'resume', 'cancel']) {
    expect(await plimsoll(command, '../format')).toMatchObject({ status: 'refused', next: 'plimsoll runs' });
  }
  expect(await plimsoll('show', 'verify-unknown')).toMatchObject({ status: 'refused', next: 'plimsoll runs' });
});

test('logs --follow prints output as it comes, each piece once', async ({ repo, plimsoll, out }) => {
  await repo.begin({
    checks: [
      { name: 'first', run: `echo before; ${waitFor('go')}; printf after` },
      { name: 'second', run: 'echo last' },
    ],
  });
  await plimsoll('verify', '--detach');
  const logs = plimsoll.spawn('logs', '--follow');
  let seen = '';
  logs.stdout.on('data', (chunk) => (seen += chunk));
  await expect.poll(() => seen).toBe('==> first\nbefore\n');
  await out.touch('go');
  expect(await logs).toMatchObject({ exitCode: 0, stdout: '==> first\nbefore\nafter\n==> second\nlast' });

  expect((await plimsoll.spawn('logs', '--step', 'second')).stdout).toBe('last');
  expect(await plimsoll('logs', '--step', 'secnod')).toMatchObject({
    status: 'refused',
    next: expect.stringMatching(/--step second$/),
  });
});

test('logs --follow starts again with a step that does', async ({ repo, plimsoll, out }) => {
  const run = `echo "a first line from $$"; ${mark('slow')}; ${waitFor('go')}; echo done`;
  await repo.begin({ checks: [{ name: 'slow', run }] });
  await plimsoll('verify', '--detach');
  const logs = plimsoll.spawn('logs', '--follow', '--step', 'slow');
  let seen = '';
  logs.stdout.on('data', (chunk) => (seen += chunk));
  await expect.poll(() => seen).toContain('\n');
  await kill(plimsoll, ['worker']);
  await out.appears('slow', 2);
  await out.touch('go');
  const { stdout } = await logs;
  expect(stdout.split('\n')).toEqual([...out.lines('slow').map((pid) => `a first line from ${pid}`), 'done']);
});

test('logs ends quietly when its reader does', async ({ repo, plimsoll }) => {
  await repo.begin({ checks: [{ name: 'loud', run: 'seq 100000' }] });
  await plimsoll('verify');
  const options = { cwd: repo.dir, env: plimsoll.env, extendEnv: false, reject: false };
  const pipeline = await execa('bash', ['--norc', '-o', 'pipefail', '-c', 'node "$0" logs | head -2', CLI], options);
  expect(pipeline).toMatchObject({ exitCode: 0, stdout: '==> loud\n1', stderr: '' });
});

test('cancel stops a run and its processes for good, and leaves one that has ended alone', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin({ checks: [{ ...SLOW, run: `trap '' TERM; sleep 600 & ${SLOW.run}` }] });
  const { run } = await plimsoll('verify', '--detach');
  await out.appears('slow');
  expect(await plimsoll('cancel')).toMatchObject({ status: 'pass', reason: `Cancelled ${run}.` });
  await nothingLeft(out);
  expect(await plimsoll('resume')).toMatchObject({ status: 'refused', next: 'plimsoll verify' });
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused' });

  await out.touch('go');
  await plimsoll('verify');
  expect((await plimsoll('cancel')).reason).toContain('had already ended, with pass');
  expect(await plimsoll('ship')).toMatchObject({ status: 'pass' });
});

test('doctor tries what a run needs, and names what is wrong', async ({ repo, plimsoll, github, out }) => {
  expect(statuses(await plimsoll.in(out.dir)('doctor'))).toMatchObject({ engine: 'pass', policy: 'skipped' });
  await repo.write({ 'plimsoll.yaml': 'checks: [git status]\n' });
  const well = await plimsoll('doctor');
  expect(well.status).toBe('pass');
  expect(statuses(well)).toMatchObject({ git: 'pass', policy: 'pass', commands: 'pass', GitHub: 'pass' });

  await repo.write({ 'plimsoll.yaml': 'checks: [no-such-linter --strict]\n' });
  github.token = 'another-token';
  expect(await plimsoll('doctor')).toMatchObject({
    status: 'fail',
    reason: expect.stringMatching(/Not on PATH: no-such-linter.*GitHub: .*Bad credentials/s),
  });
});
