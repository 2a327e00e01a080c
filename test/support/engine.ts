/** For tests that start, kill and replace the engine. */
import { expect } from 'vitest';
import { identify, processesWith } from '../../src/services/process/table.ts';
import { type Cli, mark, type Output, type Outside, test as shared, waitFor } from './plimsoll.ts';

/** Each test has a state folder of its own, so it begins with no engine. */
export const test = shared.extend<{ home: string; plimsoll: Cli }>({
  async home({ out }, use) {
    await use(out.path('state'));
  },
  async plimsoll({ machine, repo, out, home }, use) {
    const plimsoll = machine.in(repo.dir).with({ OUT: out.dir, PLIMSOLL_HOME: home });
    await use(plimsoll);
    await plimsoll('engine', 'stop');
  },
});

/** A check that notes each start in `$OUT/slow`, and ends once the test touches `$OUT/go`. */
export const SLOW = { name: 'slow', run: `${mark('slow')}; ${waitFor('go')}` };
/** A policy that passes with a flag, so that a ship holds. */
export const FLAGGED = { checks: [{ name: 'unit', run: mark('unit') }], protect: 'change.txt' };

export async function engineOf(plimsoll: Cli) {
  const { workerPid, serverPid } = (await plimsoll('engine', 'status')).detail;
  return { worker: workerPid as number, server: serverPid as number };
}

export const isRunning = (pid: number | string | undefined) => identify(Number(pid)) !== undefined;

export async function ended(...pids: (number | string | undefined)[]) {
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
}

export type Victim = 'cli' | 'worker' | 'server';

export async function kill(plimsoll: Cli, victims: Victim[], cli?: number) {
  const pids = { ...(await engineOf(plimsoll)), cli };
  // The server first: it would go with the worker, and leave nothing to kill.
  for (const victim of victims.toReversed()) process.kill(Number(pids[victim]), 'SIGKILL');
  await ended(...victims.map((victim) => pids[victim]));
}

/** Every process of a test's commands and checks has its `$OUT`. The engine's own do not. */
export async function nothingLeft(out: Outside) {
  await expect.poll(() => processesWith(`OUT=${out.dir}`)).toEqual([]);
}

/** A command with `--json` that goes on in the background. */
export function background(plimsoll: Cli, ...args: string[]) {
  const child = plimsoll.spawn(...args, '--json');
  let progress = '';
  child.stderr.on('data', (chunk) => (progress += chunk));
  return {
    pid: Number(child.pid),
    says: (text: string) => expect.poll(() => progress).toContain(text),
    async result(): Promise<Output> {
      const { stdout, stderr } = await child;
      expect(stdout, stderr).toMatch(/^\{/);
      return JSON.parse(stdout);
    },
  };
}
