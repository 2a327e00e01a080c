import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { test as base, expect, vi } from 'vitest';
import { endingIn, type Launch, shell, supervise } from '../../../src/services/process/supervise.ts';
import { processesWith, sendSignal } from '../../../src/services/process/table.ts';
import { findProgram, need } from '../../support/needs.ts';
import { cleanEnvironment, scratchFolder } from '../../support/repo.ts';

const SOURCE = fileURLToPath(new URL('../../../src/services/process/supervise.ts', import.meta.url));
const PATIENCE = 20_000;

/** A command that goes into a session of its own, as a daemon does, and keeps the output open. */
const DAEMON = `node -e 'child_process.spawn("sleep", ["600"], { detached: true, stdio: "inherit" }).unref()'`;

function benchIn(cwd: string) {
  const mark = randomUUID();
  const receipt = join(cwd, 'receipts/step.exit');
  const place = { cwd, env: { ...cleanEnvironment(cwd), TEST_MARK: mark }, receipt, merge: false, timeoutMs: 60_000 };
  return {
    cwd,
    receipt,
    processes: () => processesWith(`TEST_MARK=${mark}`),
    until: (file: string) => vi.waitUntil(() => existsSync(join(cwd, file)), PATIENCE),

    async run(command: string, changes: Partial<Launch> = {}) {
      let [stdout, stderr] = ['', ''];
      const result = await supervise({
        ...place,
        argv: shell(command),
        signal: new AbortController().signal,
        async read(...streams) {
          [stdout = '', stderr = ''] = await Promise.all(streams.map((stream) => text(stream)));
        },
        ...changes,
      });
      return { ...result, stdout, stderr };
    },

    /** Supervises the command from another process, which a test can stop or kill. */
    async startWorker(command: string) {
      const contents = `import { supervise } from ${JSON.stringify(SOURCE)};
        const read = (...streams) => Promise.all(streams.map((stream) => stream.toArray()));
        await supervise({ ...${JSON.stringify({ ...place, argv: shell(command) })}, signal: new AbortController().signal, read });`;
      const outfile = join(cwd, 'worker.mjs');
      await build({ stdin: { contents, resolveDir: cwd }, bundle: true, platform: 'node', format: 'esm', outfile });
      return spawn(process.execPath, [outfile], { env: {}, stdio: 'inherit' });
    },
  };
}

const test = base.extend<{ bench: ReturnType<typeof benchIn> }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  async bench({}, use) {
    const bench = benchIn(await scratchFolder());
    await use(bench);
    for (const pid of bench.processes()) sendSignal(pid, 'SIGKILL');
    await rm(bench.cwd, { recursive: true, force: true });
  },
});

test('gives the exit code, the process id and both streams, and notes the code in the receipt', async ({ bench }) => {
  expect(await endingIn(bench.receipt)).toBeUndefined();
  const result = await bench.run('echo $$; echo trouble >&2; exit 3');
  expect(result).toMatchObject({ ending: 3, stdout: `${result.pid}\n`, stderr: 'trouble\n' });
  expect(await endingIn(bench.receipt)).toBe(3);
});

test('an earlier receipt does not speak for a new attempt', async ({ bench }) => {
  await bench.run('true');
  expect(await bench.run('exit 1')).toMatchObject({ ending: 1 });
});

test('stdin is the given file, or else at its end', async ({ bench }) => {
  const input = join(bench.cwd, 'input');
  await writeFile(input, 'hello');
  expect(await bench.run('cat', { input })).toMatchObject({ ending: 0, stdout: 'hello' });
  expect(await bench.run('cat')).toMatchObject({ ending: 0, stdout: '' });
});

test('/dev/stdout and /dev/stderr can be opened, and merged output keeps its order', async ({ bench }) => {
  const command = 'echo 1 > /dev/stderr && echo 2 > /dev/stdout && echo 3 >&2';
  expect(await bench.run(command)).toMatchObject({ ending: 0, stdout: '2\n', stderr: '1\n3\n' });
  expect(await bench.run(command, { merge: true })).toMatchObject({ ending: 0, stdout: '1\n2\n3\n', stderr: '' });
});

test('a large output arrives whole', async ({ bench }) => {
  const { stdout, stderr } = await bench.run('head -c 5000000 /dev/zero | tee /dev/stderr');
  expect([stdout.length, stderr.length]).toEqual([5_000_000, 5_000_000]);
});

test.for([
  ['a program that is missing', 'no-such-program', 127],
  ['a death by signal', 'kill -KILL $$', 137],
  ['`kill 0`, which reaches only the command', 'kill 0', 143],
  ['a clean-up trap with `kill 0`', `trap 'trap "" TERM; kill 0' EXIT; sleep 600 & exit 4`, 4],
  ['a failure early in a pipe', 'false | cat', 1],
  ['a failure early in a script', 'false\ntrue', 1],
] as const)('reports %s', async ([, command, ending], { bench }) => {
  expect(await bench.run(command)).toMatchObject({ ending });
  expect(bench.processes()).toEqual([]);
});

test('what the command left in the background is gone on return, also from another group', async ({ bench }) => {
  const command = 'sleep 600 & set -m; sleep 600 >/dev/null 2>&1 & echo done';
  expect(await bench.run(command)).toMatchObject({ ending: 0, stdout: 'done\n' });
  expect(bench.processes()).toEqual([]);
});

test('a daemon that holds the output open delays nothing for long, and lives on', async ({ bench }) => {
  expect(await bench.run(`${DAEMON}; echo done`)).toMatchObject({ ending: 0, stdout: 'done\n' });
  expect(bench.processes()).toHaveLength(1);
});

test('with killDaemons it does not live on', async ({ bench }) => {
  expect(await bench.run(`${DAEMON}; echo done`, { killDaemons: true })).toMatchObject({ ending: 0, stdout: 'done\n' });
  expect(bench.processes()).toEqual([]);
});

test.for([
  ['exits 0 when told to stop', `trap 'exit 0' TERM; sleep 600 & wait`],
  ['will not stop', `trap '' TERM; sleep 600`],
  ['started a daemon', `${DAEMON}; sleep 600`],
] as const)('a command that runs out of time and %s is a timeout', async ([, command], { bench }) => {
  expect(await bench.run(command, { timeoutMs: 500 })).toMatchObject({ ending: 'timeout' });
  expect(await endingIn(bench.receipt)).toBe('timeout');
  expect(bench.processes()).toEqual([]);
});

test('a cancelled command may clean up, and has no ending', async ({ bench }) => {
  const cancel = new AbortController();
  const running = bench.run(`trap 'touch tidied; exit 0' TERM; touch started; sleep 600 & wait`, {
    signal: cancel.signal,
  });
  await bench.until('started');
  cancel.abort(new Error('cancelled'));
  await expect(running).rejects.toBe(cancel.signal.reason);
  expect(existsSync(join(bench.cwd, 'tidied'))).toBe(true);
  expect(await endingIn(bench.receipt)).toBeUndefined();
  expect(bench.processes()).toEqual([]);
});

test('a reader that throws stops the command', async ({ bench }) => {
  const read = () => Promise.reject(new Error('enough'));
  await expect(bench.run('sleep 600 & sleep 600', { read })).rejects.toThrow('enough');
  expect(await endingIn(bench.receipt)).toBeUndefined();
  expect(bench.processes()).toEqual([]);
});

test.for([
  ['in the foreground', 'touch started; sleep 600'],
  ['in the background', 'sleep 600 & touch started; wait'],
  ['under `timeout`, which makes a group of its own', `timeout 600 sh -c 'touch started; sleep 600'; true`],
] as const)('a killed worker leaves no process %s, and no ending', async ([, command], { bench, skip }) => {
  if (command.startsWith('timeout')) need({ skip }, findProgram('timeout'), 'timeout');
  const worker = await bench.startWorker(command);
  await bench.until('started');
  expect(bench.processes()).not.toEqual([]);
  worker.kill('SIGKILL');
  await vi.waitFor(() => expect(bench.processes()).toEqual([]), PATIENCE);
  expect(await endingIn(bench.receipt)).toBeUndefined();
});

test("the next attempt ends the daemon of a killed worker's attempt", async ({ bench }) => {
  const worker = await bench.startWorker(`${DAEMON}; touch started; sleep 600`);
  await bench.until('started');
  worker.kill('SIGKILL');
  await vi.waitFor(() => expect(bench.processes()).toHaveLength(1), PATIENCE);
  await bench.run('true');
  expect(bench.processes()).toEqual([]);
});

test('the exit code reaches the receipt without the worker', async ({ bench }) => {
  const worker = await bench.startWorker('touch started; until [ -e go ]; do sleep 0.05; done; exit 7');
  await bench.until('started');
  worker.kill('SIGSTOP');
  await writeFile(join(bench.cwd, 'go'), '');
  await vi.waitUntil(() => endingIn(bench.receipt), PATIENCE).finally(() => worker.kill('SIGKILL'));
  expect(await endingIn(bench.receipt)).toBe(7);
});

// A dying worker closes a command's output and its leash in no fixed order. Here the output goes first.
test.for([true, false])(
  "losing its reader does not become a command's exit code (merged: %s)",
  async (merge, { bench }) => {
    const read: Launch['read'] = async (...streams) => {
      for (const stream of streams) stream.destroy();
    };
    expect(await bench.run('seq 300000 && seq 300000 >&2', { merge, read })).toMatchObject({ ending: 0 });
  },
);
