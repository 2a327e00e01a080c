import { Fault, Refusal } from '../domain/errors.ts';
import { isOpen, type Result } from '../domain/result.ts';
import { call } from './call.ts';
import { decide, refresh } from './decide.ts';
import { look } from './follow.ts';
import type { Session } from './session.ts';
import { requestOf, type Started, start } from './start.ts';

/** Gets a run going again. One that ended in `error` goes on as a new run, which takes over its finished steps. */
export async function resume(session: Session, run: string): Promise<Started & { answered?: string }> {
  const result = await look(session, run);
  const { hold } = result;
  if (hold?.options.some(({ name }) => name === 'retry')) {
    await decide(session, hold, { option: 'retry' });
    return { run, joined: true, answered: hold.id };
  }
  if (isOpen(result)) {
    // It may close meanwhile, and then there is nothing to refresh.
    await refresh(session, run).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });
  }
  if (result.status !== 'error') return { run, joined: true };
  if (result.detail.cancelled)
    throw new Refusal(`Run ${run} was cancelled, and cannot go on.`, `plimsoll ${result.gate}`);
  const { environment: _closed, ...draft } = await requestOf(session, run);
  return start(session, { ...draft, reuse: true });
}

/** Asks a run to stop. One that is stuck cannot hear that, and is terminated. */
export async function cancel(session: Session, run: string): Promise<Result | undefined> {
  const result = await look(session, run).catch((error: unknown) => {
    if (error instanceof Fault) return undefined;
    throw error;
  });
  if (result && !isOpen(result)) return result;
  await call(session, async ({ workflow }) => {
    const handle = workflow.getHandle(run);
    const stopping = result ? handle.cancel() : handle.terminate('stuck, and cancelled from the command line');
    await stopping.catch(async (error: unknown) => {
      if ((await handle.describe()).status.name === 'RUNNING') throw error;
    });
  });
  return undefined;
}
