import type { Environment } from '../domain/files.ts';
import type { Entry } from '../domain/record.ts';
import type { Job } from '../domain/request.ts';
import type { Rules } from '../policy/sources.ts';
import type { Artifacts } from '../services/artifacts.ts';
import type { Git } from '../services/git/git.ts';
import type { Home } from '../services/home.ts';
import type { Masker } from '../services/secrets.ts';

/** All that a step can reach. A step is a plain function of this and one JSON input, and gives a JSON output. */
export interface Context extends Job, Rules {
  run: string;
  /** The caller's, never the engine's. */
  env: Environment;
  /** In the user's checkout. */
  git: Git;
  home: Home;
  artifacts: Artifacts;
  masker: Masker;
  readRecord(id: string): Promise<Entry[]>;
  /** Fires when the run is cancelled. */
  signal: AbortSignal;
  /** A prefix for files of this step's own, the same on every attempt. */
  scratch: string;
}
