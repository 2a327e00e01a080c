import { setTimeout as sleep } from 'node:timers/promises';
import type { Client as Temporal } from '@temporalio/client';
import { Fault } from '../domain/errors.ts';
import { RESULT_QUERY } from '../domain/hold.ts';
import { isOpen, type Result, resultOf } from '../domain/result.ts';
import { isRunId } from '../services/archive.ts';
import { call, EngineStopped, isError, noSuchRun } from './call.ts';
import type { Session } from './session.ts';

const POLL_MS = 200;
/** How long someone who is leaving waits for news from an engine that is slow, or stuck. */
const LAST_LOOK_MS = 1000;
const ANSWER_LIMIT_MS = 60_000;
/** A crash costs a workflow task an attempt or two. One that goes on failing is a bug. */
const STUCK_ATTEMPTS = 4;

export interface FollowOptions {
  onChange?(result: Result): unknown;
  /** Stops following, and leaves the run going. */
  signal?: AbortSignal;
  /** A hold that was just answered, and is no reason to stop. */
  answered?: string;
  /** Follows until it closes, whatever it waits for. */
  pastHolds?: boolean;
}

/** An open run's last view, and how long its history was. The view cannot change until that does. */
interface Seen {
  events?: number;
  view?: Result;
}

/** A run as it stands, from the server. */
export function look(session: Session, run: string, seen: Seen = {}): Promise<Result> {
  if (!isRunId(run)) throw noSuchRun(run);
  return call(session, async ({ workflow }) => {
    const handle = workflow.getHandle(run);
    const { status, type, raw, historyLength } = await handle.describe().catch((error: unknown) => {
      throw isError(error, 'WorkflowNotFoundError') ? noSuchRun(run) : error;
    });
    if (status.name === 'COMPLETED') return handle.result();
    if (status.name !== 'RUNNING') return (await session.archive.read(run)) ?? stopped(type, run, status.name);
    if ((raw.pendingWorkflowTask?.attempt ?? 0) >= STUCK_ATTEMPTS) {
      throw new Fault(
        `Run ${run} is stuck: its workflow task keeps failing. See ${session.engine.state.log}.`,
        `plimsoll cancel ${run}`,
      );
    }
    const view = (seen.events === historyLength && seen.view) || (await handle.query<Result>(RESULT_QUERY));
    Object.assign(seen, { events: historyLength, view });
    // Its status is final a moment before it has cleaned up and closed.
    return isOpen(view) ? view : { ...view, status: 'running', next: `plimsoll resume ${run}` };
  });
}

/** Follows a run until it closes or waits for a person. */
export async function follow(session: Session, run: string, options: FollowOptions = {}): Promise<Result> {
  const { onChange, signal, answered, pastHolds } = options;
  const began = Date.now();
  const seen: Seen = {};
  let watched: { temporal: Temporal; closed: Promise<Result | undefined> } | undefined;
  let last = resultOf(run.split('-')[0] ?? '', {
    run,
    status: 'running',
    reason: 'still running',
    next: `plimsoll resume ${run}`,
  });
  const next = async (pauseMs: number): Promise<Result> => {
    const temporal = await session.temporal();
    if (watched?.temporal !== temporal) watched = { temporal, closed: completion(temporal, run) };
    const pause = sleep(pauseMs, undefined, { signal }).catch(() => undefined);
    return (await Promise.race([watched.closed, pause])) ?? look(session, run, seen);
  };
  const outOfTime = after(signal, LAST_LOOK_MS);
  try {
    for (let first = true; ; first = false) {
      last = (await Promise.race([next(first ? POLL_MS / 2 : POLL_MS), outOfTime])) ?? last;
      if (answered && last.hold?.id === answered) {
        if (Date.now() - began > ANSWER_LIMIT_MS) return last;
        last = { ...last, status: 'running', reason: 'still running', next: `plimsoll resume ${run}`, hold: null };
      }
      await onChange?.(last);
      if (!(pastHolds ? isOpen(last) : last.status === 'running') || signal?.aborted) return last;
    }
  } catch (error) {
    if (!(error instanceof EngineStopped)) throw error;
    return { ...last, reason: 'The engine was stopped. The run goes on when it next starts.' };
  }
}

/** Settles only for a run that completes. Any other end, or a lost connection, is left for polling to find. */
function completion({ workflow }: Temporal, run: string): Promise<Result | undefined> {
  return new Promise((resolve) =>
    workflow
      .getHandle(run)
      .result()
      .then(resolve, () => {}),
  );
}

/** Settles a while after the signal fires, and never without one. */
function after(signal: AbortSignal | undefined, ms: number): Promise<undefined> {
  return new Promise((resolve) => {
    const begin = (): void => void setTimeout(resolve, ms, undefined).unref();
    if (signal?.aborted) begin();
    else signal?.addEventListener('abort', begin, { once: true });
  });
}

function stopped(gate: string, run: string, how: string): Result {
  const reason = `The run was ${how.toLowerCase().replace('_', ' ')} before it reached a verdict.`;
  return resultOf(gate, { run, status: 'error', reason, detail: { cancelled: true } });
}
