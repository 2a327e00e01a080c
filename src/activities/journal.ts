import { isWithin } from '../domain/request.ts';
import { readJson, writeJson } from '../services/disk.ts';

interface Work {
  run: string;
  result: Promise<unknown>;
  abort(): void;
}

/**
 * Temporal runs an activity at least once: if its result cannot be delivered in time, it runs again, and a check that
 * failed could then pass. So each result goes to disk before it is reported, and a retry returns that, or joins the
 * attempt that is still under way.
 */
export class Journal {
  readonly #working = new Map<string, Work>();

  get isBusy(): boolean {
    return this.#working.size > 0;
  }

  once({ run, file }: { run: string; file: string }, perform: (signal: AbortSignal) => Promise<unknown>): Work {
    const underWay = this.#working.get(file);
    if (underWay) return underWay;

    const controller = new AbortController();
    const result = this.#recorded(file, () => perform(controller.signal));
    const work = { run, result, abort: () => controller.abort() };
    this.#working.set(file, work);
    // Nobody may be waiting when it fails.
    result.catch(() => {}).finally(() => this.#working.delete(file));
    return work;
  }

  /** Stops whatever still goes on for a run that has closed, or for its children. */
  async abandon(run: string): Promise<void> {
    const left = [...this.#working.values()].filter((work) => isWithin(work.run, run));
    for (const work of left) work.abort();
    await Promise.allSettled(left.map((work) => work.result));
  }

  async #recorded(file: string, perform: () => Promise<unknown>): Promise<unknown> {
    const done = await readJson<{ output: unknown }>(file);
    if (done) return done.output;
    const output = await perform();
    await writeJson(file, { output }, { sync: true });
    return output;
  }
}
