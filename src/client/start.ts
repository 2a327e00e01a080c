import { Refusal } from '../domain/errors.ts';
import { isWithin, type Request } from '../domain/request.ts';
import { searchAttributesOf, summaryOf } from '../domain/search.ts';
import { short } from '../domain/text.ts';
import { keyOf } from '../services/digest.ts';
import { call, isError, noSuchRun } from './call.ts';
import type { Session } from './session.ts';

export type Draft = Omit<Request, 'environment'>;

export interface Started {
  run: string;
  /** Whether the same request was already running. Whoever joins a run does not cancel it by leaving. */
  joined: boolean;
}

/**
 * Starts a run, or joins the open one for the very same request. The id is the request's digest and a count, and no id
 * is used twice, so the server settles any race: of two commands that ask at once, one starts and the other joins.
 */
export async function start(session: Session, draft: Draft): Promise<Started> {
  const { callers, archive, engine, env } = session;
  const { gate, subject, checkout, issue } = draft;
  // The trunk's tip can move without changing the policy.
  const identity = { ...draft, subject: { ...subject, trunkCommit: undefined, policy: subject.policy?.digest } };
  for (let count = 0; ; count++) {
    const run = [gate, short(subject.commit), keyOf(identity, count).slice(0, 8)].filter(Boolean).join('-');
    if (await archive.read(run)) continue;
    await session.temporal();
    const environment = await callers.add({
      run,
      engine: engine.target.key,
      job: { gate, subject, checkout, issue },
      env,
    });
    const request: Request = { ...draft, environment };
    // Listed first, so that `resume` finds the run even if this command is killed as it starts.
    await archive.enlist(run, request);
    const found = await startOrFind(session, run, request);
    if (found !== 'ours') await callers.remove(environment);
    if (found === 'closed') continue;
    if (found === 'open' && isWithin(env.PLIMSOLL_RUN ?? '', run)) {
      throw new Refusal(`This command is a step of run ${run}, and would wait for itself. Take it out of the policy.`);
    }
    return { run, joined: found === 'open' };
  }
}

function startOrFind(session: Session, run: string, request: Request): Promise<'ours' | 'open' | 'closed'> {
  return call(session, async ({ workflow }) => {
    try {
      await workflow.start(request.gate, {
        workflowId: run,
        workflowIdReusePolicy: 'REJECT_DUPLICATE',
        taskQueue: session.engine.target.taskQueue,
        args: [request],
        memo: { environment: request.environment },
        searchAttributes: searchAttributesOf(request),
        staticSummary: summaryOf(request),
      });
      return 'ours';
    } catch (error) {
      if (!isError(error, 'WorkflowExecutionAlreadyStartedError')) throw error;
      const { status, memo } = await workflow.getHandle(run).describe();
      if (memo?.environment === request.environment) return 'ours';
      return status.name === 'RUNNING' ? 'open' : 'closed';
    }
  });
}

/** What a run was asked to do, from its history. */
export function requestOf(session: Session, run: string): Promise<Request> {
  return call(session, async ({ workflow, options }) => {
    const { events } = await workflow
      .getHandle(run)
      .fetchHistory()
      .catch((error: unknown) => {
        throw (error as { cause?: { code?: number } }).cause?.code === 5 || isError(error, 'WorkflowNotFoundError')
          ? noSuchRun(run)
          : error;
      });
    const payload = events?.[0]?.workflowExecutionStartedEventAttributes?.input?.payloads?.[0];
    if (!payload) throw noSuchRun(run);
    return options.loadedDataConverter.payloadConverter.fromPayload<Request>(payload);
  });
}
