import { join } from 'node:path';
import { readJson, remove, writeJson, writeWhole } from '../services/disk.ts';
import type { ProcessIdentity } from '../services/process/table.ts';
import type { Build } from './build.ts';
import type { Target } from './target.ts';

export interface Endpoint {
  address: string;
  ui?: string;
  server?: ProcessIdentity;
}

interface Files {
  /** Written by the command that started the worker. A worker that it does not name exits. */
  worker: ProcessIdentity & { build: Build };
  /** Written by the worker: where its server is, and whether it takes work yet. */
  endpoint: Endpoint & { worker: number; ready: boolean };
  /** Written by a worker that could not start. */
  failure: { worker: number; message: string };
  /** Written by `engine stop` before it kills anything, and removed at the next start. */
  stopped: true;
}

/** The files through which commands and the worker find each other. */
export class EngineState {
  readonly log: string;
  readonly lastUsed: string;

  constructor(private readonly target: Target) {
    this.log = join(target.dir, 'engine.log');
    this.lastUsed = join(target.dir, 'last-used');
  }

  read<Name extends keyof Files>(name: Name): Promise<Files[Name] | undefined> {
    return readJson(join(this.target.dir, `${name}.json`));
  }

  write<Name extends keyof Files>(name: Name, content: Files[Name]): Promise<void> {
    return writeJson(join(this.target.dir, `${name}.json`), content);
  }

  remove(name: keyof Files): Promise<void> {
    return remove(join(this.target.dir, `${name}.json`));
  }

  /** Starts the idle time afresh. */
  touch(): Promise<void> {
    return writeWhole(this.lastUsed, '');
  }
}
