import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Job } from '../domain/request.ts';
import type { Result } from '../domain/result.ts';
import { readJson, unlessMissing, writeJson } from './disk.ts';
import type { Home } from './home.ts';

export interface Listing {
  run: string;
  gate: string;
  branch: string | null;
}

export function isRunId(text: string): boolean {
  return /^[a-z][a-z0-9.-]{0,200}$/.test(text);
}

/** A list of each repository's runs, and a copy of each closed one. For display only: no decision reads it. */
export class Archive {
  readonly #dir: string;

  constructor(home: Home) {
    this.#dir = join(home.dir, 'runs');
  }

  async enlist(run: string, { gate, subject }: Job): Promise<void> {
    const index = this.#index(subject.repository.id);
    await mkdir(dirname(index), { recursive: true });
    // The line break comes first, so that a line torn by a crash spoils no other.
    await appendFile(index, `\n${JSON.stringify({ run, gate, branch: subject.branch } satisfies Listing)}`);
  }

  /** Newest first. */
  async list(repository: string): Promise<Listing[]> {
    const listings = new Map<string, Listing>();
    for (const line of ((await unlessMissing(readFile(this.#index(repository), 'utf8'))) ?? '').split('\n')) {
      const listing = listingIn(line);
      if (listing) listings.set(listing.run, listing);
    }
    return [...listings.values()].reverse();
  }

  save(result: Result): Promise<void> {
    return writeJson(join(this.#dir, `${result.run}.json`), result);
  }

  async read(run: string): Promise<Result | undefined> {
    const copy = isRunId(run) ? await readJson<Result | null>(join(this.#dir, `${run}.json`)) : undefined;
    return copy?.run === run ? copy : undefined;
  }

  #index(repository: string): string {
    return join(this.#dir, 'index', `${repository}.jsonl`);
  }
}

function listingIn(line: string): Listing | undefined {
  try {
    const listing = JSON.parse(line) as Listing;
    return typeof listing.run === 'string' ? listing : undefined;
  } catch {
    return undefined;
  }
}
