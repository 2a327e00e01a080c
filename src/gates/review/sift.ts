/** What code does to findings before any is refuted: it drops and merges, and says why. */
import { LEVELS } from '../../policy/sections/review.ts';
import { keyOf } from '../../services/digest.ts';
import type { FileDiff } from '../../services/git/diff.ts';
import { type Candidate, type Dropped, placeOf, type Raised } from './findings.ts';

const LEAST_CONFIDENCE = 80;
/** Near-duplicates are at most this many lines apart, and have this share of their words in common. */
const NEAR_LINES = 2;
const ALIKE = 0.6;

const FILLER = new Set('a an and are as at be by for in is it its of on or so that the this to when with'.split(' '));

export interface Sifted {
  /** The worst first. */
  candidates: Candidate[];
  dropped: Dropped[];
}

export function sift(raised: readonly Raised[], files: readonly FileDiff[]): Sifted {
  const { candidates, dropped }: Sifted = { candidates: [], dropped: [] };
  // The worst leads each merge, so that merging lowers no severity.
  for (const finding of raised.toSorted(worstFirst)) {
    const placed = place(finding, files);
    if (!placed) {
      dropped.push({ ...finding, reason: 'its line is not in the diff' });
    } else if (finding.confidence < LEAST_CONFIDENCE) {
      dropped.push({ ...finding, reason: `its confidence, ${finding.confidence}%, is under ${LEAST_CONFIDENCE}%` });
    } else {
      const lead = candidates.find((candidate) => isNearDuplicate(candidate, placed));
      lead?.merged.push(finding);
      if (lead) dropped.push({ ...finding, reason: `it was merged into its near-duplicate at ${placeOf(lead)}` });
      else candidates.push(placed);
    }
  }
  return { candidates, dropped };
}

function worstFirst(a: Raised, b: Raised): number {
  return LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level) || b.confidence - a.confidence;
}

function place(finding: Raised, files: readonly FileDiff[]): Candidate | undefined {
  const { line, removed } = finding;
  // The anchor was checked against git, which also reads `./a.ts` as `a.ts`.
  const named = finding.file.replace(/^(\.\/)+/, '');
  const file = files.find(({ path }) => path === named) ?? files.find(({ from }) => removed && from === named);
  if (!file) return undefined;
  const source = (removed && file.from) || file.path;
  const at = (position: number, code: string): Candidate => {
    const key = keyOf(file.path, code.replace(/\s/g, '')).slice(0, 10);
    return { ...finding, file: file.path, source, position, key, merged: [] };
  };
  // A bare rename or change of mode shows no line, and is about all of them.
  if (file.hunks.length === 0) return at(line, '');
  for (const hunk of file.hunks) {
    const index = hunk.findIndex((row) => row.line === line && (row.side === 'removed') === removed);
    if (index < 0) continue;
    const remaining = [...hunk.slice(index), ...hunk.toReversed()].find(({ side }) => side !== 'removed');
    return at(remaining?.line ?? line, hunk[index]?.text ?? '');
  }
  return undefined;
}

/** Two faults can share a line, so the place alone is not enough. */
function isNearDuplicate(a: Candidate, b: Candidate): boolean {
  if (a.file !== b.file || Math.abs(a.position - b.position) > NEAR_LINES) return false;
  return (
    likeness(a.title, b.title) >= ALIKE || likeness(`${a.title} ${a.rationale}`, `${b.title} ${b.rationale}`) >= ALIKE
  );
}

/** Of all the words in two texts, the share that is in both. */
function likeness(a: string, b: string): number {
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return shared / Math.max(1, ours.size + theirs.size - shared);
}

function wordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  return new Set(words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?<=...)s$/, '')));
}
