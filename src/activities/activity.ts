import { join } from 'node:path';
import { Context as ActivityContext, ApplicationFailure, CancelledFailure } from '@temporalio/activity';
import { Fault, messageOf, Refusal, Stop, Transient } from '../domain/errors.ts';
import { isWithin, type Job } from '../domain/request.ts';
import { clip, plain } from '../domain/text.ts';
import type { Context } from '../gates/context.ts';

import type { Caller } from '../services/callers.ts';
import { Git } from '../services/git/git.ts';
import { scratchDir } from '../services/home.ts';
import { createMasker, type Masker } from '../services/secrets.ts';
import type { Services } from './services.ts';

export type Activity = (job: Job, input: never) => Promise<unknown>;

const HEARTBEAT_MS = 400;
/** The server refuses 2 MB, in a way that would end the run with no explanation. */
const OUTPUT_BYTES = 1_500_000;

/** The one way in which a step becomes an activity. */
export function toActivity(services: Services, step: (context: Context, input: never) => Promise<unknown>): Activity {
  return async (job, input) => {
    const activity = ActivityContext.current();
    const { isLocal, activityId, workflowExecution } = activity.info;
    const run = workflowExecution?.workflowId ?? '';
    const scratch = join(
      scratchDir(services.home, run),
      `${workflowExecution?.runId}-${isLocal ? 'local-' : ''}${activityId}`,
    );

    const caller = await services.callers.read(job.environment);
    const masker = createMasker(caller?.env ?? {});
    const work = async (signal: AbortSignal): Promise<unknown> => {
      if (!caller || !isWithin(run, caller.run)) {
        throw new Refusal(
          'This run was not started by the plimsoll command, or has closed, so the worker will not act on it.',
        );
      }
      const output = await step(await contextFor(services, job, caller, { run, scratch, masker, signal }), input);
      if (Buffer.byteLength(JSON.stringify(output) ?? '') <= OUTPUT_BYTES) return output;
      throw new Fault('there is more to report than a run can record (1.5 MB). Split the branch');
    };
    try {
      if (isLocal) return await work(activity.cancellationSignal);
      return await attend(activity, services.journal.once({ run, file: `${scratch}.json` }, work));
    } catch (error) {
      throw await failureOf(error, masker);
    }
  };
}

async function contextFor(
  { home, artifacts, records, rulebook }: Services,
  job: Job,
  { env: callers }: Caller,
  own: Pick<Context, 'run' | 'scratch' | 'masker' | 'signal'>,
): Promise<Context> {
  const env = { ...callers, PLIMSOLL_ENGINE: home.id, PLIMSOLL_RUN: own.run };
  const git = new Git(job.checkout, env);
  const rules = await rulebook.of(git, job.subject);
  return { ...job, ...rules, ...own, env, git, home, artifacts, readRecord: (id) => records.read(id) };
}

/**
 * Heartbeats until the work is done. Only the workflow's own request stops the work. An attempt that the server has
 * merely lost sight of, after an outage or a sleep, ends alone, and the next attempt takes up the same work.
 */
async function attend(activity: ActivityContext, work: { result: Promise<unknown>; abort(): void }): Promise<unknown> {
  const heartbeat = setInterval(() => activity.heartbeat(), HEARTBEAT_MS);
  try {
    return await Promise.race([work.result, activity.cancelled]);
  } catch (error) {
    if (activity.cancellationDetails?.cancelRequested) {
      work.abort();
      await work.result.catch(() => {});
    }
    throw error;
  } finally {
    clearInterval(heartbeat);
  }
}

async function failureOf(error: unknown, masker: Masker): Promise<Error> {
  if (error instanceof CancelledFailure) return error;
  return ApplicationFailure.create({
    message: clip(await masker.text(plain(messageOf(error))), 16_000),
    type: error instanceof Stop ? error.name : 'Fault',
    nonRetryable: !(error instanceof Transient),
    nextRetryDelay: error instanceof Transient && error.retryAfterMs ? Math.ceil(error.retryAfterMs) : undefined,
    details: error instanceof Stop && error.next ? [error.next] : [],
  });
}
