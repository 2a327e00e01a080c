/** A finding, at each stage on its way from a lens to the comment. */
import { LEVELS, type Level } from '../../policy/sections/review.ts';

export interface Raised {
  lens: string;
  tag: string;
  level: Level;
  confidence: number;
  title: string;
  rationale: string;
  file: string;
  line: number;
  /** The line is one that the change removes, and has its old number. */
  removed: boolean;
}

/** It is in the diff, and sure enough. */
export interface Candidate extends Raised {
  /** The path at the commit where the line exists: for a line removed from a renamed file, the old one. */
  source: string;
  /** Its line in the commit, or for a removed line, the one that now stands in its place. */
  position: number;
  /** The same in any review that points at this code, wherever in the file it has moved to. */
  key: string;
  /** The near-duplicates that were merged into it. */
  merged: Raised[];
}

export interface Defeated extends Candidate {
  basis: string;
}

export interface Dropped extends Raised {
  reason: string;
}

export function isAtLeast(level: Level, threshold: Level): boolean {
  return LEVELS.indexOf(level) <= LEVELS.indexOf(threshold);
}

export function tagsOf({ tag, merged }: Candidate): string[] {
  return [...new Set([tag, ...merged.map((other) => other.tag)])];
}

export function placeOf({ file, line }: Raised): string {
  return `${file}:${line}`;
}
