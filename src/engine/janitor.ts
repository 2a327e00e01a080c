import { type Client, WorkflowNotFoundError } from '@temporalio/client';
import { closeRun } from '../activities/close.ts';
import type { Services } from '../activities/services.ts';
import { identityOf, resultOf } from '../domain/result.ts';
import type { Caller } from '../services/callers.ts';

/** How long a command may take between writing its environment and starting its run. */
const STARTING_MS = 60_000;

/** Cleans up after runs that closed without doing so themselves. Returns whether any run has work to do. */
export async function sweep(services: Services, client: Client, engine: string): Promise<boolean> {
  let busy = services.journal.isBusy;
  for (const id of await services.callers.ids()) {
    const caller = await services.callers.read(id);
    if (caller?.engine !== engine) continue;
    // A run that cannot be tidied now is tried again at the next sweep, and must not keep the others waiting.
    if (await tend(services, client, id, caller).catch(() => false)) busy = true;
  }
  return busy;
}

/** Returns whether the run has work to do. */
async function tend(services: Services, client: Client, id: string, caller: Caller): Promise<boolean> {
  const state = await stateOf(client, caller.run, id);
  const starting = Date.now() - caller.at < STARTING_MS;
  if (state === 'closed' || (state === 'unknown' && !starting)) await bury(services, id, caller);
  else if (state === 'foreign' && !starting) await services.callers.remove(id);
  return state === 'busy' || (state === 'unknown' && starting);
}

/** `foreign`: the run is open under another environment, because two commands raced to start it. */
async function stateOf(
  client: Client,
  run: string,
  environment: string,
): Promise<'busy' | 'held' | 'closed' | 'foreign' | 'unknown'> {
  try {
    const { status, memo, searchAttributes, raw } = await client.workflow.getHandle(run).describe();
    if (status.name !== 'RUNNING') return 'closed';
    if (memo?.environment !== environment) return 'foreign';
    const idle = searchAttributes.Verdict?.[0] === 'held' && !raw.pendingActivities?.length && !raw.pendingWorkflowTask;
    return idle ? 'held' : 'busy';
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return 'unknown';
    throw error;
  }
}

async function bury(services: Services, id: string, { run, job, at }: Caller): Promise<void> {
  await closeRun(services, run, job.checkout);
  if (!(await services.archive.read(run))) {
    const reason = 'The run was terminated, or lost with the database, before it reached a verdict.';
    const identity = { ...identityOf(run, job), startedAt: new Date(at).toISOString() };
    await services.archive.save(
      resultOf(job.gate, { status: 'error', reason, ...identity, detail: { cancelled: true } }),
    );
  }
  await services.callers.remove(id);
}
