import { createReadStream } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, Refusal } from '../domain/errors.ts';
import { nearest } from '../domain/nearest.ts';
import type { Result, Step } from '../domain/result.ts';
import { shellWord, some } from '../domain/text.ts';
import { liveLog } from '../services/home.ts';
import { view } from './runs.ts';
import type { Session } from './session.ts';

export interface LogOptions {
  step?: string;
  /** Go on until the run closes or holds. */
  follow?: boolean;
}

export function hasLog(step: Step, name?: string): boolean {
  return (
    (step.log !== undefined || (step.command !== undefined && step.status !== 'skipped')) &&
    (name ?? step.name) === step.name
  );
}

/** The output of a run's steps, one step after another, in pieces. */
export async function* logsOf(
  session: Session,
  run: string,
  options: LogOptions,
): AsyncIterable<{ step: Step; chunk: Buffer }> {
  let result = await view(session, run);
  const waiting = async (): Promise<boolean> => {
    if (!options.follow || result.status !== 'running') return false;
    await sleep(200);
    result = await view(session, run);
    return true;
  };
  let found = false;
  for (let index = 0, start = 0; ; ) {
    const step = result.steps[index];
    if (!step) {
      if (await waiting()) continue;
      if (!found && options.step !== undefined) throw noSuchStep(result, options.step);
      return;
    }
    if (hasLog(step, options.step)) {
      found = true;
      const file = step.log ? session.artifacts.locate(step.log) : liveLog(session.home, run, index);
      if (step.log && start === 0) yield { step, chunk: Buffer.alloc(0) };
      for await (const chunk of readFrom(file, start)) {
        start += chunk.length;
        yield { step, chunk };
      }
      if ((step.status === 'pending' || step.status === 'running') && (await waiting())) continue;
    }
    [index, start] = [index + 1, 0];
  }
}

async function* readFrom(file: string, start: number): AsyncIterable<Buffer> {
  try {
    yield* createReadStream(file, { start });
  } catch (error) {
    // A step that has not begun has no log, and one that has just ended has moved it to the store.
    if (codeOf(error) !== 'ENOENT') throw error;
  }
}

function noSuchStep({ run, steps }: Result, name: string): Refusal {
  const names = steps.filter((step) => hasLog(step)).map((step) => step.name);
  const near = nearest(name, names);
  const known = names.length > 0 ? `These have: ${some(names, 20)}.` : 'None of its steps has.';
  return new Refusal(
    `No step "${name}" has output in run ${run}. ${known}`,
    `plimsoll logs ${run}${near ? ` --step ${shellWord(near)}` : ''}`,
  );
}
