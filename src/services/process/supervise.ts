import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Duplex, Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../../domain/files.ts';
import { keyOf } from '../digest.ts';
import { remove, unlessMissing } from '../disk.ts';
import { cannotStart } from './capture.ts';
import { processesWith, sendSignal } from './table.ts';

export interface Launch {
  argv: readonly string[];
  cwd: string;
  env: Environment;
  /** A file to give as stdin. Without one, stdin is closed. */
  input?: string;
  /** Whether stderr joins stdout, in the order written. */
  merge: boolean;
  timeoutMs: number;
  signal: AbortSignal;
  /** Whether a daemon that the command detached dies too, even after a clean exit. Build tools keep theirs on purpose. */
  killDaemons?: boolean;
  /** The file in which the ending is noted. Every attempt at the same work names the same one. */
  receipt: string;
  /** Reads both streams to their end. If it throws, the process is stopped. */
  read(stdout: Readable, stderr: Readable): Promise<void>;
}

/** An exit code, as a shell reports it. */
export type Ending = number | 'timeout';

const GRACE_MS = 2000;
const TICK_MS = 100;

/**
 * Stands between the worker and a command, so that the command cannot outlive the worker and its exit code can.
 * File 3 is the leash: a socket whose other end closes when the worker lets go, or is killed.
 * Output passes through `cat` because Node's pipes are sockets, on which `> /dev/stderr` fails. With the worker gone it
 * is discarded: a broken pipe could end the command before the leash does, with an exit code that looks like its own.
 */
const WRAPPER = `
receipt=$1 input=$2 merge=$3; shift 3
relay() { command -p cat || command -p cat >/dev/null; }
exec 4> >(exec 3<&-; relay)
if [ "$merge" ]; then exec 5>&4; else exec 5> >(exec >&2 3<&- 4>&-; relay); fi
exec >/dev/null 2>&1
set -m
"$@" <"$input" >&4 2>&5 3<&- 4>&- 5>&- &
group=$!
set +m -C
exec 4>&- 5>&-
{ read -r _ <&3; kill -KILL $$ -$group; command -p pkill -KILL -s $$; kill -KILL 0; } &
echo $group >&3
wait $group
echo $? >"$receipt"
kill -KILL -- -$group
`;

/** A script of several lines stops at the first that fails, as in CI. Otherwise only its last line would count. */
export function shell(command: string): string[] {
  return ['bash', '--norc', ...(command.trim().includes('\n') ? ['-e'] : []), '-o', 'pipefail', '-c', command];
}

/** How an earlier attempt ended, if it got that far. */
export async function endingIn(receipt: string): Promise<Ending | undefined> {
  const noted = (await unlessMissing(readFile(receipt, 'utf8')))?.trim() ?? '';
  if (noted === 'timeout') return noted;
  return /^\d+$/.test(noted) ? Number(noted) : undefined;
}

/** Runs a command in a process group of its own. When this returns or throws, nothing of that group is left. */
export async function supervise(launch: Launch): Promise<{ ending: Ending; ms: number; pid?: number }> {
  const { receipt, signal } = launch;
  const tag = keyOf(receipt);
  await startAfresh(receipt, tag);
  signal.throwIfAborted();

  const args = [receipt, launch.input ?? '/dev/null', launch.merge ? 'yes' : '', ...launch.argv];
  const wrapper = spawn('bash', ['--norc', '-p', '-c', WRAPPER, 'plimsoll', ...args], {
    cwd: launch.cwd,
    env: { ...launch.env, PWD: launch.cwd, PLIMSOLL_STEP: tag },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  await once(wrapper, 'spawn').catch((error: unknown) => {
    throw cannotStart('bash', launch.cwd, error);
  });
  const leash = wrapper.stdio[3] as Duplex;
  let group: number | undefined;
  leash.on('error', () => {}).once('data', (line) => (group = Number(String(line))));

  const exited = once(wrapper, 'exit');
  const reading = launch.read(wrapper.stdout as Readable, wrapper.stderr as Readable);
  const clock = awakeClock(launch.timeoutMs, signal);
  const failed = reading.then(() => exited).catch(() => 'stopped' as const);
  const first = await Promise.race([exited, clock.interrupted, failed]);
  const ms = clock.stop();

  if (typeof first === 'string') {
    // The first to write the receipt wins: the exit code of a command that we stopped says nothing about the commit.
    await writeFile(receipt, first, { flag: 'wx' }).catch(() => {});
    if (group) sendSignal(-group, 'SIGTERM');
    await within(GRACE_MS, exited);
  }
  const ending = await endingIn(receipt);
  // A daemon that left the group can keep the output open for ever.
  if (typeof ending === 'number') await within(GRACE_MS, reading);
  // The wrapper's end of the leash closes only after it has killed what was left.
  await within(GRACE_MS, finished(leash.end()));
  leash.destroy();
  if (typeof first === 'string' || typeof ending !== 'number' || launch.killDaemons) await killTagged(tag);
  await reading;
  await remove(`${receipt}.started`);
  if (ending !== undefined) return { ending, ms, pid: group };
  signal.throwIfAborted();
  throw new Error('The process that watched over the command was killed.');
}

/** Whatever is left of an attempt that never finished is dead before the next one starts. */
async function startAfresh(receipt: string, tag: string): Promise<void> {
  await mkdir(dirname(receipt), { recursive: true });
  await writeFile(`${receipt}.started`, '', { flag: 'wx' }).catch(() => killTagged(tag));
  await remove(receipt);
}

/** Reaches the processes that left the group, too. */
async function killTagged(tag: string): Promise<void> {
  for (let round = 0; round < 250; round++) {
    const pids = processesWith(`PLIMSOLL_STEP=${tag}`);
    if (pids.length === 0) return;
    for (const pid of pids) sendSignal(pid, 'SIGKILL');
    await sleep(20);
  }
}

/** Counts only the time in which this process ran, so that a laptop's sleep is no timeout. */
function awakeClock(
  limitMs: number,
  signal: AbortSignal,
): { interrupted: Promise<'timeout' | 'stopped'>; stop(): number } {
  let awake = 0;
  let last = performance.now();
  let timer: NodeJS.Timeout;
  const advance = (): number => {
    const now = performance.now();
    awake += Math.min(now - last, 10 * TICK_MS);
    last = now;
    return Math.round(awake);
  };
  const interrupted = new Promise<'timeout' | 'stopped'>((resolve) => {
    timer = setInterval(() => {
      if (signal.aborted) resolve('stopped');
      else if (advance() >= limitMs) resolve('timeout');
    }, TICK_MS);
  });
  return {
    interrupted,
    stop() {
      clearInterval(timer);
      return advance();
    },
  };
}

async function within(ms: number, work: Promise<unknown>): Promise<void> {
  await Promise.race([work.catch(() => {}), sleep(ms, undefined, { ref: false })]);
}
