import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../domain/errors.ts';
import { nearest } from '../domain/nearest.ts';
import type { Result, Step } from '../domain/result.ts';
import { shellWord, some } from '../domain/text.ts';
import { unlessMissing } from '../services/disk.ts';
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
  for (let index = 0, reader = new LogReader(); ; ) {
    const step = result.steps[index];
    if (!step) {
      if (await waiting()) continue;
      if (!found && options.step !== undefined) throw noSuchStep(result, options.step);
      return;
    }
    if (hasLog(step, options.step)) {
      found = true;
      const file = step.log ? session.artifacts.locate(step.log) : liveLog(session.home, run, index);
      // A step that printed nothing is still named.
      if (step.log) yield { step, chunk: Buffer.alloc(0) };
      for await (const chunk of reader.newIn(file)) yield { step, chunk };
      if ((step.status === 'pending' || step.status === 'running') && (await waiting())) continue;
    }
    [index, reader] = [index + 1, new LogReader()];
  }
}

/** Keeps a place in one step's output, which moves to the store at its end and starts afresh after a crash. */
class LogReader {
  #offset = 0;
  #last: Buffer = Buffer.alloc(0);

  async *newIn(path: string): AsyncIterable<Buffer> {
    // A step that has not begun has no log, and one that has just ended has moved it.
    const file = await unlessMissing(open(path));
    if (!file) return;
    try {
      const { length } = this.#last;
      const { buffer } = await file.read(Buffer.alloc(length), 0, length, this.#offset - length);
      if (!buffer.equals(this.#last)) [this.#offset, this.#last] = [0, Buffer.alloc(0)];
      for await (const chunk of file.createReadStream({ start: this.#offset, autoClose: false })) {
        [this.#offset, this.#last] = [this.#offset + chunk.length, chunk];
        yield chunk;
      }
    } finally {
      await file.close();
    }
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
