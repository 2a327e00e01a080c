import { type Client, WorkflowNotFoundError } from '@temporalio/client';
import { closeRun } from '../activities/close.ts';
import type { Services } from '../activities/services.ts';
import { identityOf, resultOf } from '../domain/result.ts';
import type { Caller } from '../services/callers.ts';

/** How long a command may take between writing its environment and starting its run. */
const STARTING_MS = 60_000;

/** Cleans up after runs that closed without doing so themselves. Returns whether any run has work to do. */
export async function sweep(services: Services, client: Client, engine: string): Promise<boolean> {
  let busy = false;
  for (const id of await services.callers.ids()) {
    const caller = await services.callers.read(id);
    if (caller?.engine !== engine) continue;
    const state = await stateOf(client, caller.run, id);
    const starting = Date.now() - caller.at < STARTING_MS;
    busy ||= state === 'busy' || (state === 'unknown' && starting);
    if (state === 'closed' || (state === 'unknown' && !starting)) await bury(services, id, caller);
    else if (state === 'foreign' && !starting) await services.callers.remove(id);
  }
  return busy;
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

async function bury(services: Services, id: string, { run, job }: Caller): Promise<void> {
  await closeRun(services, run, job.checkout);
  if (!(await services.archive.read(run))) {
    const reason = 'The run was terminated, or lost with the database, before it reached a verdict.';
    await services.archive.save(
      resultOf(job.gate, { status: 'error', reason, ...identityOf(run, job), detail: { cancelled: true } }),
    );
  }
  await services.callers.remove(id);
}
