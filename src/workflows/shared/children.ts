import {
  CancellationScope,
  condition,
  defineSignal,
  executeChild,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { Hold } from '../../domain/hold.ts';
import { childId, isWithin, type Request } from '../../domain/request.ts';
import type { Outcome, Result } from '../../domain/result.ts';
import { searchAttributesOf, summaryOf } from '../../domain/search.ts';
import { stopOf } from './calls.ts';
import { releaseAll } from './leases.ts';
import type { Run, Slot } from './run.ts';

export const childHoldSignal = defineSignal<[unknown]>('childHold');

/** A child's hold is its parent's too, so that whoever follows the parent sees the question. */
export function followChildHolds(run: Run): void {
  setHandler(childHoldSignal, (payload) => {
    const { run: child, hold } = (payload ?? {}) as { run?: string; hold?: Hold | null };
    const step = run.result.steps.find(
      (step) => step.run === child && (step.status === 'running' || step.status === 'held'),
    );
    if (!step || !child) return;
    const held = Array.isArray(hold?.options) && hold.options.every((option) => typeof option?.name === 'string');
    run.holds = [...run.holds.filter((other) => !isWithin(other.run, child)), ...(held ? [hold] : [])];
    step.status = held ? 'held' : 'running';
  });
}

/** Runs another gate on the same subject. The parent gives up its leases, since the child may need them. */
export async function runChild(run: Run, slot: Slot, gate: string, options: unknown): Promise<Result> {
  await releaseAll(run);
  const request: Request = {
    ...run.request,
    gate,
    options,
    spent: { calls: run.agentCalls, grants: run.agents.grants },
  };
  const workflowId = childId(run.id, gate);
  slot.step.run = workflowId;
  try {
    const result = await executeChild<(request: Request) => Promise<Result>>(gate, {
      workflowId,
      args: [request],
      staticSummary: summaryOf(request),
      searchAttributes: 'Verdict' in workflowInfo().searchAttributes ? searchAttributesOf(request) : undefined,
      cancellationType: 'WAIT_CANCELLATION_COMPLETED',
    });
    run.result.decisions.push(...result.decisions);
    for (const note of result.notes) run.note(note);
    run.result.detail[gate] = result.detail;
    const calls = result.steps.flatMap((step) => step.agents ?? []);
    if (calls.length > 0) slot.step.agents = calls;
    run.agents.grants += result.decisions.filter(
      ({ kind, option }) => kind === 'budget' && option === 'approve',
    ).length;
    return result;
  } finally {
    run.holds = run.holds.filter((hold) => !isWithin(hold.run, workflowId));
  }
}

/** A child's result as a step of its parent. A child that refused checked nothing. */
export function outcomeOf({ status, reason, next, findings, flags }: Result): Outcome {
  // After an error it is the parent that is resumed.
  const ending =
    status === 'pass' || status === 'fail' ? { status, next: next ?? undefined } : { status: 'error' as const };
  return { ...ending, reason, findings, flags };
}

/** Runs steps side by side. Once one has not passed, nobody is kept waiting to answer for the others. */
export async function sideBySide(run: Run, tasks: readonly (() => Promise<unknown>)[]): Promise<void> {
  const scope = new CancellationScope();
  let settled = false;
  const all = scope.run(() => Promise.allSettled(tasks.map((task) => task()))).finally(() => (settled = true));
  await CancellationScope.nonCancellable(() => condition(() => settled || (!!run.hold && !!run.setback)));
  const abandoned = !settled;
  if (abandoned) scope.cancel();
  for (const result of await all) {
    if (result.status === 'rejected' && !(abandoned && stopOf(result.reason).kind === 'Cancelled')) throw result.reason;
  }
}
