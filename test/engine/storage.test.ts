import { chmod, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { engineOf, FLAGGED, SLOW, test } from '../support/engine.ts';
import { findProgram, need } from '../support/needs.ts';
import { TEMPORAL } from '../support/plimsoll.ts';
import { Repo } from '../support/repo.ts';

const modeOf = async (path: string) => (await stat(path)).mode & 0o777;

test('the database is backed up before another server version opens it, and only then', async ({
  repo,
  plimsoll,
  out,
  home,
}) => {
  await repo.begin({ checks: ['true'] });
  await plimsoll('verify');
  await plimsoll('engine', 'stop');
  const server = join(home, 'server');
  const backups = async () => (await readdir(server)).filter((name) => name.startsWith('backup-'));
  await new Repo(out.dir).write({
    moved: `#!/bin/sh\nexec '${TEMPORAL}' "$@"\n`,
    newer: `#!/bin/sh\n[ "$1" = --version ] && exec echo temporal version 99.0.0\nexec '${TEMPORAL}' "$@"\n`,
  });
  await plimsoll.with({ PLIMSOLL_TEMPORAL_BIN: out.path('moved') })('ui');
  await plimsoll('engine', 'stop');
  expect(await backups()).toEqual([]);

  const files = ['temporal.db', 'temporal.db-wal'];
  const contents = (dir: string) => Promise.all(files.map((name) => readFile(join(dir, name), 'base64')));
  const before = await contents(server);
  expect(await plimsoll.with({ PLIMSOLL_TEMPORAL_BIN: out.path('newer') })('ship')).toMatchObject({ status: 'pass' });
  expect(await Promise.all((await backups()).map((name) => contents(join(server, name))))).toEqual([before]);
});

test('closed runs outlive the database, but clear nothing without it', async ({ repo, plimsoll, home }) => {
  await repo.begin({ checks: [{ name: 'unit', run: 'echo all good' }] });
  const passed = await plimsoll('verify');
  await plimsoll('engine', 'stop');
  await rm(join(home, 'server'), { recursive: true });

  expect(await plimsoll('show')).toEqual(passed);
  expect((await plimsoll('runs')).detail.runs).toMatchObject([{ run: passed.run, status: 'pass' }]);
  expect((await plimsoll('logs')).detail.logs).toEqual([{ step: 'unit', text: 'all good\n' }]);
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused', next: 'plimsoll verify' });
  expect((await plimsoll('verify')).run).not.toBe(passed.run);
});

test("only the owner can read a run's environment, and it goes however the run ends", async ({
  repo,
  plimsoll,
  out,
  home,
}) => {
  await repo.begin({ checks: [SLOW] });
  const folder = join(home, 'environments');
  const endings = [
    (run: string) => plimsoll('cancel', run),
    (run: string) => plimsoll.temporal('workflow', 'terminate', '-w', run),
    () => out.touch('go'),
  ];
  for (const [index, end] of endings.entries()) {
    const { run } = await plimsoll.with({ DEPLOY_KEY: 'dummy-deploy-key' })('verify', '--detach');
    await out.appears('slow', index + 1);
    const [name = ''] = await readdir(folder);
    expect(await readFile(join(folder, name), 'utf8')).toContain('dummy-deploy-key');
    expect(await modeOf(join(folder, name))).toBe(0o600);
    await end(String(run));
    await expect.poll(() => readdir(folder)).toEqual([]);
  }
  expect((await execa('grep', ['-rl', 'dummy-deploy-key', home], { reject: false })).exitCode).toBe(1);
});

test('the embedded server keeps histories for a century, and takes no post from a web page', async ({
  repo,
  plimsoll,
  skip,
}) => {
  const ss = need({ skip }, findProgram('ss'), 'ss, from iproute2');
  await repo.begin(FLAGGED);
  const { run } = await plimsoll('verify', '--auto-ship');
  const namespace = JSON.parse(
    await plimsoll.temporal('operator', 'namespace', 'describe', '-n', 'default', '-o', 'json'),
  );
  expect(namespace.config.workflowExecutionRetentionTtl).toBe(`${36_500 * 86_400}s`);

  const { server } = await engineOf(plimsoll);
  const { stdout } = await execa(ss, ['--listening', '--tcp', '--numeric', '--processes']);
  const addresses = stdout
    .split('\n')
    .filter((line) => line.includes(`pid=${server},`))
    .map((line) => String(line.split(/\s+/)[3]));
  expect(addresses.filter((address) => !address.startsWith('127.0.0.1:'))).toEqual([]);
  const post = { method: 'POST', headers: { 'content-type': 'text/plain' }, body: '{}' };
  const answers = await Promise.all(
    addresses.map((address) =>
      fetch(`http://${address}/api/v1/namespaces/default/workflows/${run}/terminate`, post).then(
        async (response) => `${response.status} ${await response.text()}`,
        () => 'not HTTP',
      ),
    ),
  );
  expect(answers).toContainEqual(expect.stringMatching(/^403 .*Host not allowed/));
  expect(await plimsoll('show')).toMatchObject({ run, status: 'held' });
});

test('the state folder is private, and one of a newer format is refused', async ({ plimsoll, home }) => {
  await plimsoll('engine', 'status');
  expect(await modeOf(home)).toBe(0o700);
  await chmod(home, 0o755);
  await plimsoll('engine', 'status');
  expect(await modeOf(home)).toBe(0o700);

  await writeFile(join(home, 'format.json'), '{"format":2}');
  expect(await plimsoll('ui')).toMatchObject({ status: 'refused', reason: expect.stringContaining('Upgrade') });
  await writeFile(join(home, 'format.json'), '{"form');
  expect(await plimsoll('ui')).toMatchObject({ status: 'error', reason: expect.stringContaining('is damaged') });
  expect(await readdir(home)).toEqual(['format.json']);
});
