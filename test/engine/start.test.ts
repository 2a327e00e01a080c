import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readdir, readFile, utimes, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect } from 'vitest';
import { processesWith } from '../../src/services/process/table.ts';
import { background, ended, engineOf, isRunning, SLOW, test } from '../support/engine.ts';
import { mark, TEMPORAL, waitFor } from '../support/plimsoll.ts';
import { Repo } from '../support/repo.ts';

/** A `temporal` that notes each start of a server, and is otherwise the real one. */
const counting = (file: string) =>
  `#!/bin/sh\n[ "$1" = server ] && echo "$PPID" >> '${file}'\nexec '${TEMPORAL}' "$@"\n`;

test('ten commands at a cold start get one engine; the same request joins a run, and another queues', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin({ checks: [`mkdir "$OUT/alone" && { ${SLOW.run}; rmdir "$OUT/alone"; }`] });
  await new Repo(out.dir).write({ temporal: counting(out.path('workers')) });
  const racer = plimsoll.with({ PLIMSOLL_TEMPORAL_BIN: out.path('temporal') });
  const issues = Array.from({ length: 10 }, (_, index) => (index < 7 ? 'OAK-1' : 'OAK-2'));
  const commands = issues.map((issue) => background(racer, 'verify', issue));
  for (const command of commands) await command.says('(run verify-');
  expect(out.lines('slow').length).toBeLessThanOrEqual(1);
  await out.touch('go');

  const results = await Promise.all(commands.map((command) => command.result()));
  expect(results.map(({ status, issue }) => [status, issue])).toEqual(issues.map((issue) => ['pass', issue]));
  expect(new Set(results.map(({ run }) => run)).size).toBe(2);
  expect(out.lines('slow')).toHaveLength(2);
  expect([...new Set(out.lines('workers'))]).toEqual([String((await engineOf(plimsoll)).worker)]);
});

test('a stale lock and a taken port do not stop it, and a process that has an old pid is left alone', async ({
  plimsoll,
  home,
  onTestFinished,
}) => {
  const { url } = (await plimsoll('ui')).detail;
  const dir = join(home, 'engines/embedded');
  const [worker, endpoint] = await Promise.all(
    ['worker.json', 'endpoint.json'].map(async (name) => JSON.parse(await readFile(join(dir, name), 'utf8'))),
  );
  await plimsoll('engine', 'stop');

  const stranger = spawn('sleep', ['600']);
  const squatters = [new URL(url).port, endpoint.address.split(':')[1]].map((port) =>
    createServer((socket) => socket.destroy()).listen(Number(port), '127.0.0.1'),
  );
  onTestFinished(() => {
    stranger.kill();
    for (const squatter of squatters) squatter.close();
  });
  await Promise.all(squatters.map((squatter) => once(squatter, 'listening')));
  const { pid } = stranger;
  await new Repo(dir).write({
    'worker.json': JSON.stringify({ ...worker, pid }),
    'endpoint.json': JSON.stringify({ ...endpoint, worker: pid, server: { ...endpoint.server, pid } }),
  });
  await mkdir(`${dir}.lock`);
  await utimes(`${dir}.lock`, 0, 0);

  expect((await plimsoll('engine', 'status')).detail).toMatchObject({ running: false, workerPid: null });
  const moved = (await plimsoll('ui')).detail.url;
  expect(moved).not.toBe(url);
  expect((await fetch(moved)).ok).toBe(true);
  await plimsoll('engine', 'stop');
  expect(isRunning(pid)).toBe(true);
});

test('garbage in the state files costs nothing', async ({ repo, plimsoll, home }) => {
  await repo.begin({ checks: ['true'] });
  const { run, commit } = await plimsoll('verify');
  const [index] = await readdir(join(home, 'runs/index'));
  const files = ['worker', 'endpoint', 'failure', 'stopped']
    .map((name) => `engines/embedded/${name}.json`)
    .concat('server/ports.json', 'server/made-by.json', `runs/${run}.json`, `environments/${'0'.repeat(32)}`);

  for (const garbage of ['\0\0{"pid', 'null', '{"pid":"1","0":"x"}']) {
    await plimsoll('engine', 'stop');
    await new Repo(home).write(Object.fromEntries(files.map((file) => [file, garbage])));
    await writeFile(join(home, 'runs/index', String(index)), `\n${garbage}\n${garbage}}`, { flag: 'a' });
    expect(await plimsoll('show')).toMatchObject({ run, commit, status: 'pass' });
  }
});

test('a binary that is missing, is another program, or cannot serve is explained', async ({ plimsoll, out }) => {
  await new Repo(out.dir).write({
    other: '#!/bin/sh\necho other 1.0\n',
    broken:
      '#!/bin/sh\n[ "$1" = --version ] && exec echo temporal version 0.1\necho "unknown flag: --ip" >&2\nexit 1\n',
  });
  const reasonWith = async (name: string) => {
    const { status, reason } = await plimsoll.with({ PLIMSOLL_TEMPORAL_BIN: out.path(name) })('ui');
    return `${status}: ${reason}`;
  };
  expect(await reasonWith('missing')).toMatch(/^error: PLIMSOLL_TEMPORAL_BIN .*not an executable file/);
  expect(await reasonWith('other')).toMatch(/^error: .*other is not the Temporal CLI/);
  expect(await reasonWith('broken')).toMatch(/^error: .*did not start: unknown flag: --ip/);
  expect(await plimsoll('ui')).toMatchObject({ status: 'pass' });
});

test('a slow install shows progress, keeps neither --wait nor Ctrl-C waiting, and is not lost', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin({ checks: ['true'] });
  await new Repo(out.dir).write({
    temporal: counting('/dev/null'),
    'bin/micromamba': `#!/bin/sh\n${mark('installs')}\n${waitFor('go')}\nmkdir -p "$5/bin"\ncp "$OUT/temporal" "$5/bin"\n`,
  });
  const first = plimsoll.with({
    PLIMSOLL_TEMPORAL_BIN: undefined,
    PLIMSOLL_CACHE: out.path('cache'),
    PATH: `${out.path('bin')}:/usr/bin:/bin`,
  });

  const interrupted = background(first, 'verify');
  await interrupted.says('Installing Temporal CLI');
  await out.appears('installs');
  process.kill(interrupted.pid, 'SIGINT');
  await ended(interrupted.pid);
  expect(await first('verify', '--wait', '1ms')).toMatchObject({
    status: 'running',
    run: null,
    next: 'plimsoll verify --wait 1ms --json',
  });

  await out.touch('go');
  expect(await first('verify')).toMatchObject({ status: 'pass' });
  expect(out.lines('installs')).toHaveLength(1);
  await expect.poll(() => processesWith(`PLIMSOLL_CACHE=${out.path('cache')}`)).toEqual([]);
});
