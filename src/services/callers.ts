import { createHmac, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Environment } from '../domain/files.ts';
import type { Job } from '../domain/request.ts';
import { namesIn, readJson, remove, writeJson } from './disk.ts';
import type { Home } from './home.ts';

/** What a run needs from whoever asked for it, and what must never reach its history. */
export interface Caller {
  run: string;
  engine: string;
  /** For cleaning up after a run that was terminated. */
  job: Omit<Job, 'environment'>;
  env: Environment;
  /** Signs the tokens that answer this run's holds. */
  secret: string;
  at: number;
}

/**
 * Set inside a git hook, and they would point git in another worktree at the caller's.
 * As `git rev-parse --local-env-vars` lists them, less GIT_CONFIG_COUNT, which is how CI passes credentials.
 */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|CONFIG|CONFIG_PARAMETERS|GRAFT_FILE|SHALLOW_FILE|NO_REPLACE_OBJECTS|REPLACE_REF_BASE|PREFIX|INTERNAL_SUPER_PREFIX)$/;

export function callerEnvironment(env: NodeJS.ProcessEnv): Environment {
  const kept = Object.entries(env).filter(([name, value]) => value !== undefined && !REPOSITORY_VARIABLES.test(name));
  return Object.fromEntries(kept) as Environment;
}

export function holdToken(caller: Caller, hold: string, option: string): string {
  return createHmac('sha256', caller.secret).update(`${hold}\n${option}`).digest('hex').slice(0, 24);
}

/** One owner-only file for each open run, named by a random id. */
export class Callers {
  readonly #dir: string;

  constructor(home: Home) {
    this.#dir = join(home.dir, 'environments');
  }

  async add(caller: Pick<Caller, 'run' | 'engine' | 'job' | 'env'>): Promise<string> {
    const id = randomBytes(16).toString('hex');
    await this.write(id, { ...caller, secret: randomBytes(32).toString('hex'), at: Date.now() });
    return id;
  }

  write(id: string, caller: Caller): Promise<void> {
    return writeJson(join(this.#dir, id), caller, { sync: true });
  }

  async read(id: string): Promise<Caller | undefined> {
    return /^[0-9a-f]{32}$/.test(id) ? readJson(join(this.#dir, id)) : undefined;
  }

  remove(id: string): Promise<void> {
    return remove(join(this.#dir, id));
  }

  ids(): Promise<string[]> {
    return namesIn(this.#dir);
  }
}
