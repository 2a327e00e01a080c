import { Refusal } from '../domain/errors.ts';
import { nearest } from '../domain/nearest.ts';
import { clip, oneLine, some } from '../domain/text.ts';

/** The keys and list indexes that lead to a value. */
export type Path = readonly PropertyKey[];

/** What a policy file says, in the schema's shape but not yet validated, and where it says each thing. */
export interface Draft {
  file: string;
  value: unknown;
  warnings: string[];
  /** The line of the value at `path`, or else of the nearest value around it. */
  lineOf(path: Path): number;
  /** What the file's author calls the value at `path`. */
  nameOf(path: Path): string;
  /** How a first check is written in this kind of file. */
  howToAddChecks: string;
}

export function located(file: string, line: number, message: string): string {
  return `${file}:${line}: ${message}`;
}

export function refusalAt(draft: Draft, path: Path, message: string): Refusal {
  return new Refusal(located(draft.file, draft.lineOf(path), message));
}

/** Text from the file, made fit to stand in a message. */
export function quoted(text: string): string {
  return `'${clip(oneLine(text), 80)}'`;
}

/** The cure for a word that is not one of `known`. */
export function suggestion(word: string, known: readonly string[], plural: string): string {
  const meant = nearest(word, known);
  return meant ? `Did you mean ${quoted(meant)}?` : `The ${plural} are ${some(known.map(quoted), 30)}.`;
}
