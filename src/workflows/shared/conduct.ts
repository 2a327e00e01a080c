import { CancellationScope, CancelledFailure, defineQuery, setHandler } from '@temporalio/workflow';
import { RESULT_QUERY } from '../../domain/hold.ts';
import type { Request } from '../../domain/request.ts';
import type { Conclusion, Result } from '../../domain/result.ts';
import { short } from '../../domain/text.ts';
import { announce, announceHolds } from './announce.ts';
import { stopOf } from './calls.ts';
import { followChildHolds } from './children.ts';
import { listenForAnswers } from './holds.ts';
import { Run } from './run.ts';

/** Carries out a gate's protocol as a run: visible while it goes, and cleanly closed however it ends. */
export async function conduct(request: Request, protocol: (run: Run) => Promise<Conclusion>): Promise<Result> {
  const run = new Run(request);
  setHandler(defineQuery<Result>(RESULT_QUERY), () => run.view);
  listenForAnswers(run);
  followChildHolds(run);
  const announcer = announceHolds(run);

  let conclusion: Conclusion;
  try {
    run.settings = await run.ask('begin');
    const { snapshotOf } = request.subject;
    if (snapshotOf)
      run.note(
        `The checkout is unclean, so this is about a snapshot of the working tree on top of ${short(snapshotOf)}.`,
      );
    conclusion = await protocol(run);
  } catch (error) {
    const { kind, message, next } = stopOf(error);
    if (kind === 'Refusal') conclusion = { status: 'refused', reason: message, next };
    else conclusion = run.setback ?? { status: 'error', reason: message, next: next ?? `plimsoll resume ${run.id}` };
  }

  const cancelled = CancellationScope.current().consideredCancelled;
  await CancellationScope.nonCancellable(async () => {
    const tidily = (work: Promise<unknown>): Promise<unknown> => work.catch((error) => run.note(stopOf(error).message));
    for (const work of run.beforeClose.reverse()) await tidily(work({ ...conclusion, cancelled }));
    await announcer.stop();
    for (const step of run.result.steps) {
      if (step.status === 'pending') Object.assign(step, { status: 'skipped', reason: 'the run ended first' });
    }
    Object.assign(run.result, cancelled ? { status: 'error', reason: 'cancelled', next: null } : conclusion);
    run.result.next ??= null;
    if (cancelled) run.result.detail.cancelled = true;
    await announce(run);
    await tidily(run.ask('close', run.result));
  });
  if (cancelled) throw new CancelledFailure('cancelled');
  return run.result;
}
