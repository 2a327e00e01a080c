import { cp, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { background, ended, engineOf, FLAGGED, nothingLeft, SLOW, test } from '../support/engine.ts';
import { cli, ROOT } from '../support/plimsoll.ts';

test('the engine stays up while a check runs, and stops by itself with only a hold open', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin({ ...FLAGGED, checks: [SLOW] });
  expect(await plimsoll.with({ PLIMSOLL_IDLE: 'soon' })('verify')).toMatchObject({ status: 'refused' });
  await plimsoll.with({ PLIMSOLL_IDLE: '1s' })('verify', '--auto-ship', '--detach');
  await out.appears('slow');
  const { worker, server } = await engineOf(plimsoll);
  // Several times the idle limit, in which it must not stop.
  await sleep(4000);
  expect(await engineOf(plimsoll)).toEqual({ worker, server });

  await out.touch('go');
  await ended(worker, server);
  expect((await plimsoll('engine', 'status')).detail).toMatchObject({ running: false, openRuns: [expect.anything()] });
  expect(await plimsoll.approve()).toMatchObject({ status: 'pass' });
  expect(out.lines('slow')).toHaveLength(1);
});

test('engine stop sends a follower away, and the run goes on at the next start', async ({ repo, plimsoll, out }) => {
  await repo.begin({ checks: [SLOW] });
  const verify = background(plimsoll, 'verify');
  await out.appears('slow');
  const { worker, server } = await engineOf(plimsoll);
  expect((await plimsoll('engine', 'stop')).reason).toBe('The engine is stopped. It has 1 open run.');

  const left = await verify.result();
  expect(left).toMatchObject({ status: 'running', next: `plimsoll resume ${left.run}` });
  expect(left.reason).toContain('The engine was stopped');
  await ended(worker, server);
  await nothingLeft(out);
  expect((await plimsoll('engine', 'status')).detail.running).toBe(false);

  await out.touch('go');
  expect(await plimsoll('resume')).toMatchObject({ status: 'pass', run: left.run });
});

test('a newer build replaces an older daemon and takes over its hold; an older one replaces nothing', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin(FLAGGED);
  const older = cli(repo.dir, plimsoll.env, await copyOfBuild(out.path('older'), '0.0.1'));
  const held = await older('verify', '--auto-ship');
  const before = (await older('engine', 'status')).detail;
  expect([held.status, before.version]).toEqual(['held', '0.0.1']);

  expect(await plimsoll('show')).toMatchObject({ status: 'held', hold: { id: held.hold?.id } });
  await ended(before.workerPid, before.serverPid);
  const after = await engineOf(plimsoll);
  expect(await older.approve()).toMatchObject({ status: 'pass', run: held.run });
  expect(await engineOf(plimsoll)).toEqual(after);
  expect(out.lines('unit')).toHaveLength(1);
});

/** This build under another version number. Returns its command. */
async function copyOfBuild(dir: string, version: string) {
  for (const name of ['dist', 'package.json']) await cp(join(ROOT, name), join(dir, name), { recursive: true });
  await symlink(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  for (const name of (await readdir(join(dir, 'dist'))).filter((file) => file.endsWith('.js'))) {
    const file = join(dir, 'dist', name);
    const code = await readFile(file, 'utf8');
    await writeFile(file, code.replace(/version: "[^"]+"(?=, time:)/, `version: "${version}"`));
  }
  return join(dir, 'dist/plimsoll.js');
}
