/** The files of one commit, or of a working tree. Paths are relative to the root, with forward slashes. */
export interface Files {
  list(): Promise<string[]>;
  /** Decoded text with Unix line ends, or undefined if there is no such file. */
  read(path: string): Promise<string | undefined>;
}

export interface Change {
  fate: 'added' | 'deleted' | 'modified' | 'renamed';
  path: string;
  /** The old path of a renamed file. */
  from?: string;
  /** The blob ids and the new mode; zeros where the file is absent. */
  before: string;
  after: string;
  mode: string;
}

/** Every path that the changes touch, with both ends of a rename. */
export function touchedPaths(changes: readonly Change[]): string[] {
  return changes.flatMap(({ path, from }) => (from ? [from, path] : [path]));
}

export type Environment = Record<string, string>;
