import { mkdir, readlink, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../domain/errors.ts';
import { isWithin } from '../domain/request.ts';
import { keyOf } from './digest.ts';
import { namesIn, unlessMissing } from './disk.ts';
import type { Home } from './home.ts';

/**
 * Names that one run holds at a time. A lease is a symbolic link to its holder's id: made in one atomic step, and
 * still there after a crash, when the run goes on. The engine frees those of a run that closed without doing so.
 */
export class Leases {
  readonly #dir: string;
  readonly #queues = new Map<string, string[]>();

  constructor(home: Home) {
    this.#dir = join(home.dir, 'leases');
  }

  /** Takes the lease if it is free and nobody waits for it. Returns the run that has it, or is next. */
  async take(name: string, run: string): Promise<string> {
    const holder = await this.holder(name);
    if (holder) return holder;
    const [next = run] = this.#queues.get(name) ?? [];
    if (next !== run) return next;
    await mkdir(this.#dir, { recursive: true });
    await symlink(run, this.#path(name)).catch((error: unknown) => {
      if (codeOf(error) !== 'EEXIST') throw error;
    });
    return this.take(name, run);
  }

  /** First come, first served. */
  async wait(name: string, run: string, signal: AbortSignal): Promise<void> {
    this.#queues.set(name, [...(this.#queues.get(name) ?? []), run]);
    try {
      while ((await this.take(name, run)) !== run) await sleep(50, undefined, { signal });
    } finally {
      const rest = this.#queues.get(name)?.filter((waiter) => waiter !== run) ?? [];
      if (rest.length > 0) this.#queues.set(name, rest);
      else this.#queues.delete(name);
    }
  }

  holder(name: string): Promise<string | undefined> {
    return unlessMissing(readlink(this.#path(name)));
  }

  async release(name: string, run: string): Promise<void> {
    if ((await this.holder(name)) === run) await rm(this.#path(name), { force: true });
  }

  /** Frees all that a run and its children hold. */
  async releaseAll(run: string): Promise<void> {
    for (const name of await namesIn(this.#dir)) {
      const holder = await unlessMissing(readlink(join(this.#dir, name)));
      if (holder && isWithin(holder, run)) await rm(join(this.#dir, name), { force: true });
    }
  }

  #path(name: string): string {
    return join(this.#dir, keyOf(name));
  }
}
