import type { Files } from '../../domain/files.ts';

export class TooMuchToFollow extends Error {}

/** Roughly in characters handled. */
const BUDGET = 40_000_000;
const COST_OF_A_READ = 4000;

/** One commit's files, each read and parsed once, with a bound on the work done on them. */
export class Tree {
  private readonly memory = new Map<string, unknown>();
  private spent = 0;

  constructor(private readonly files: Files) {}

  list(): Promise<string[]> {
    return this.remember('list', () => this.files.list());
  }

  read(path: string): Promise<string | undefined> {
    return this.remember(`read ${path}`, () => {
      this.spend(COST_OF_A_READ);
      return this.files.read(path);
    });
  }

  /** The first of these paths that is a file. */
  async first(paths: string[]): Promise<string | undefined> {
    for (const path of paths) if ((await this.read(path)) !== undefined) return path;
    return undefined;
  }

  remember<T>(key: string, compute: () => T): T {
    if (!this.memory.has(key)) this.memory.set(key, compute());
    return this.memory.get(key) as T;
  }

  renewBudget(): void {
    this.spent = 0;
  }

  spend(work: number): void {
    this.spent += work;
    if (this.spent > BUDGET) throw new TooMuchToFollow();
  }
}
