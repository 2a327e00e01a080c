import { CancellationScope } from '@temporalio/workflow';
import type { Run } from './run.ts';

/** Takes a name that one run holds at a time, and queues for it if need be. */
export async function lease(run: Run, name: string): Promise<void> {
  if (run.leases.has(name)) return;
  run.leases.add(name);
  const holder = await run.ask('takeLease', name);
  if (holder === run.id) return;
  run.waiting = `waiting for ${name}, which run ${holder} has`;
  try {
    await run.act('awaitLease', name, run.waiting);
  } finally {
    run.waiting = undefined;
  }
}

export function releaseAll(run: Run): Promise<void> {
  return release(run, [...run.leases]);
}

export async function release(run: Run, names: string[]): Promise<void> {
  const held = names.filter((name) => run.leases.delete(name));
  if (held.length > 0) await CancellationScope.nonCancellable(() => run.ask('releaseLeases', held));
}
