import {
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  isCancellation,
  scheduleActivity,
  scheduleLocalActivity,
} from '@temporalio/workflow';
import type { Steps } from '../../activities/index.ts';
import { messageOf, Stop, type StopKind } from '../../domain/errors.ts';
import type { Job } from '../../domain/request.ts';
import { clip } from '../../domain/text.ts';

export type StepName = keyof Steps;
export type Input<Name extends StepName> = Parameters<Steps[Name]> extends [unknown, infer First] ? First : undefined;
export type Output<Name extends StepName> = Awaited<ReturnType<Steps[Name]>>;

/** Only a crash or a `Transient` is retried. Ten attempts span about four minutes, or what `retry-after` asks. */
const RETRY = { maximumAttempts: 10, initialInterval: '1s', maximumInterval: '1m' } as const;

/** Long or outward work: its own activity, which heartbeats, can be cancelled, and finishes once. */
export function act<Name extends StepName>(
  job: Job,
  name: Name,
  input: Input<Name>,
  summary: string,
): Promise<Output<Name>> {
  return scheduleActivity(name, [job, input], {
    summary: clip(summary, 80),
    startToCloseTimeout: '365 days',
    heartbeatTimeout: '5s',
    cancellationType: 'WAIT_CANCELLATION_COMPLETED',
    retry: RETRY,
  });
}

/** Short work that is safe to repeat: a local activity, which saves a trip to the server. */
export function ask<Name extends StepName>(job: Job, name: Name, input: Input<Name>): Promise<Output<Name>> {
  return CancellationScope.nonCancellable(() =>
    scheduleLocalActivity(name, [job, input], { startToCloseTimeout: '10m', retry: RETRY }),
  );
}

/** Why work stopped, whether the error was thrown in an activity or in the workflow. */
export function stopOf(error: unknown): { kind: StopKind | 'Cancelled'; message: string; next?: string } {
  if (isCancellation(error) || CancellationScope.current().consideredCancelled)
    return { kind: 'Cancelled', message: 'cancelled' };
  if (error instanceof Stop) return { kind: error.name, message: error.message, next: error.next };
  const cause = error instanceof ActivityFailure ? (error.cause ?? error) : error;
  if (!(cause instanceof ApplicationFailure)) return { kind: 'Fault', message: messageOf(cause) };
  return { kind: cause.type as StopKind, message: cause.message, next: cause.details?.[0] as string | undefined };
}
