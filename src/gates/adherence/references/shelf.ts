import { posix } from 'node:path';
import { formatDuration } from '../../../domain/duration.ts';
import { Fault } from '../../../domain/errors.ts';
import type { Files } from '../../../domain/files.ts';

/** Few enough for any limit on open files, and enough that git is started rarely. */
const READS_AT_ONCE = 200;
const LONGEST_FILE = 100e6;
const BREATH_MS = 50;

/** The time that a check may take. */
export class Budget {
  readonly #started = performance.now();
  #breathed = this.#started;

  constructor(readonly ms: number) {}

  /** Throws once the time is spent, and otherwise lets the process's other work run now and then. */
  async check(): Promise<void> {
    const now = performance.now();
    if (now - this.#started >= this.ms) {
      const cause = `The reference check did not finish within ${formatDuration(this.ms)}, so it has no verdict.`;
      throw new Fault(`${cause} Run it alone, with more time.`, 'plimsoll refs --budget 5m');
    }
    if (now - this.#breathed < BREATH_MS) return;
    await new Promise(setImmediate);
    this.#breathed = performance.now();
  }
}

/** The files of one tree, each read at most once, within a budget. */
export class Shelf {
  readonly #texts = new Map<string, Promise<string | undefined>>();

  private constructor(
    private readonly files: Files,
    readonly paths: readonly string[],
    readonly budget: Budget,
  ) {}

  static async of(files: Files, budget: Budget): Promise<Shelf> {
    const paths = (await files.list()).filter((path) => !/(^|\/)node_modules\//.test(path));
    return new Shelf(files, paths.sort(), budget);
  }

  /** A path need not be listed: it may lead through a link, or be a file that a build makes and git ignores. */
  async read(path: string): Promise<string | undefined> {
    if (/^(\.\.(\/|$)|\/)|[\0\n]|[^/]{256}|^.{1024}/.test(path)) return undefined;
    const text = this.#texts.get(path) ?? this.files.read(path);
    this.#texts.set(path, text);
    if (((await text)?.length ?? 0) > LONGEST_FILE)
      throw new Fault(`${path} is over 100 MB, too long for the reference check. Split it.`);
    return text;
  }

  /** The texts of the listed files whose paths match. */
  async readAll(pattern: RegExp): Promise<Map<string, string>> {
    const paths = this.paths.filter((path) => pattern.test(path));
    const texts = new Map<string, string>();
    for (let from = 0; from < paths.length; from += READS_AT_ONCE) {
      await this.budget.check();
      const batch = paths.slice(from, from + READS_AT_ONCE);
      const read = await Promise.all(batch.map((path) => this.read(path)));
      for (const [index, path] of batch.entries()) if (read[index] !== undefined) texts.set(path, read[index]);
    }
    return texts;
  }
}

/** The folders that hold a path, from the nearest up to `.`. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' || folder === path ? ['.'] : [folder, ...foldersAbove(folder)];
}
