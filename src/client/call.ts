import { setTimeout as sleep } from 'node:timers/promises';
import type { Client as Temporal } from '@temporalio/client';
import { Fault, messageOf, Refusal, Stop } from '../domain/errors.ts';
import type { Session } from './session.ts';

const CALL_LIMIT_MS = 20_000;
const PATIENCE_MS = 60_000;
const ATTEMPTS = 8;
const WATCH_MS = 250;

/** Someone ran `engine stop` meanwhile. Starting it again would undo that. */
export class EngineStopped extends Fault {}

/** A request to Temporal that outlives a crash of the engine: it starts the engine again, and repeats the request. */
export async function call<T>(session: Session, request: (temporal: Temporal) => Promise<T>): Promise<T> {
  const began = performance.now();
  for (let attempt = 1; ; attempt++) {
    const temporal = await session.temporal();
    try {
      return await whileEngineLives(session, () =>
        temporal.withDeadline(Date.now() + CALL_LIMIT_MS, () => request(temporal)),
      );
    } catch (error) {
      if (error instanceof Stop) throw error;
      if (await session.engine.wasStopped()) throw new EngineStopped('The engine was stopped.', 'plimsoll resume');
      // A first attempt can take any time at all, on a laptop that slept.
      if (attempt === ATTEMPTS || (attempt > 2 && performance.now() - began > PATIENCE_MS)) {
        throw new Fault(`Temporal does not answer: ${causeOf(error)}`, 'plimsoll doctor');
      }
      await session.disconnect();
      await sleep(25 * 2 ** attempt);
    }
  }
}

/** A query would wait for a dead worker. */
async function whileEngineLives<T>(session: Session, request: () => Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const died = new Promise<never>((_, reject) => {
    timer = setInterval(async () => {
      if (!(await session.engine.status()).worker) reject(new Error('the worker has died'));
    }, WATCH_MS);
  });
  try {
    return await Promise.race([request(), died]);
  } finally {
    clearInterval(timer);
  }
}

/** By name, so that the SDK is loaded only by commands that reach the engine. */
export function isError(
  error: unknown,
  name: 'WorkflowNotFoundError' | 'WorkflowExecutionAlreadyStartedError' | 'QueryRejectedError',
): boolean {
  return error instanceof Error && error.name === name;
}

export function noSuchRun(run: string): Refusal {
  return new Refusal(`There is no run "${run}" on this server.`, 'plimsoll runs');
}

function causeOf(error: unknown): string {
  return messageOf((error as { cause?: unknown }).cause ?? error);
}
