import type { Environment } from '../domain/files.ts';
import type { Project } from './project.ts';

/** A command that the project runs somewhere, and that may become a check. */
export interface Candidate {
  run: string;
  cwd: string;
  env?: Environment;
  /** The file that it comes from, and the place in it, such as `job lint`. */
  file: string;
  place?: string;
  /** What the project calls it, where the command may not say: the title of a CI step. */
  title?: string;
  /** Shell text for what it runs, where that cannot be followed from `run`. */
  standsFor?: string;
  /** Git pathspecs of the files that it takes as its last arguments. */
  files?: string[];
  /** The same work as one command for each package, for when only some of it will do. */
  parts?: Candidate[];
  /** Why it cannot be a check, as in "it …". */
  obstacle?: string;
  /** What CI gives its job, such as a database. Tests may need that; linters do not. */
  given?: string;
  /** The arguments of each `pip install` before it in its CI job. */
  pipInstalls?: string[][];
  /** It changes files in a way that is already reported, and only its read-only form is wanted. */
  isFixer?: boolean;
}

export type Source = (project: Project) => Promise<Candidate[]>;

export function originOf({ file, place }: Candidate): string {
  return place === undefined ? file : `${file}, ${place}`;
}
