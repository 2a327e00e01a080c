/** Questions about other processes: from /proc where there is one, else from ps. */
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

/** A process id with its start time, because an id alone is given out again. */
export interface ProcessIdentity {
  pid: number;
  started: string;
}

const HAS_PROC = existsSync('/proc/self/stat');

export function identify(pid: number): ProcessIdentity | undefined {
  const status = statusOf(pid);
  return status && { pid, started: status.started };
}

export function isAlive(identity: ProcessIdentity | undefined): identity is ProcessIdentity {
  return identity?.started !== undefined && identify(identity.pid)?.started === identity.started;
}

export function isDescendant(pid: number, ancestor: number): boolean {
  const parent = statusOf(pid)?.parent;
  return parent !== undefined && parent > 0 && (parent === ancestor || isDescendant(parent, ancestor));
}

/** The processes that were started with this `NAME=value` in their environment. */
export function processesWith(variable: string): number[] {
  if (HAS_PROC) {
    const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
    return pids.filter((pid) => quietly(() => readFileSync(`/proc/${pid}/environ`).includes(variable))).map(Number);
  }
  const lines = ps('-axEww', '-o', 'pid=,command=')?.split('\n') ?? [];
  return lines.filter((line) => line.includes(variable)).map((line) => Number.parseInt(line, 10));
}

/** A negative id is a process group. One that is gone already is no error. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  quietly(() => process.kill(pid, signal));
}

/** Undefined for a process that has ended, also if nobody has reaped it. */
function statusOf(pid: number): { parent: number; started: string } | undefined {
  const stat = HAS_PROC
    ? quietly(() => readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/^.*\) /s, ''))
    : ps('-o', 'state=,ppid=,lstart=', '-p', String(pid));
  const [state, parent, ...rest] = stat?.trim().split(/\s+/) ?? [];
  if (!state || /^[ZX]/.test(state)) return undefined;
  return { parent: Number(parent), started: HAS_PROC ? String(rest[17]) : rest.join(' ') };
}

function ps(...args: string[]): string | undefined {
  return quietly(() => execFileSync('/bin/ps', args, { encoding: 'utf8', env: {}, maxBuffer: 1 << 26 }));
}

function quietly<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
