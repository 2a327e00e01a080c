import type { Review } from '../../../src/gates/review/comment.ts';
import type { Candidate, Raised } from '../../../src/gates/review/findings.ts';
import type { DiffLine, FileDiff } from '../../../src/services/git/diff.ts';

export const SEEDED = { seed: 6, numRuns: 200 };
export const [COMMIT, BASE] = ['a'.repeat(40), 'b'.repeat(40)];

/** A modified file with one hunk, from its first line. Each row starts with a space, `+` or `-`. */
export function changed(path: string, rows: string[], more: Partial<FileDiff> = {}): FileDiff {
  let [before, after] = [0, 0];
  const hunk = rows.map((row): DiffLine => {
    const side = row[0] === '+' ? 'added' : row[0] === '-' ? 'removed' : 'context';
    if (side !== 'added') before++;
    if (side !== 'removed') after++;
    return { side, line: side === 'removed' ? before : after, text: row.slice(1) };
  });
  return { path, fate: 'modified', before: '1', after: '2', mode: '100644', hunks: rows.length ? [hunk] : [], ...more };
}

export function raised(more: Partial<Raised> = {}): Raised {
  const said = { title: 'It breaks', rationale: more.title ?? 'When empty.' };
  return {
    lens: 'x',
    tag: 'X',
    level: 'Critical',
    confidence: 90,
    file: 'a.ts',
    line: 1,
    removed: false,
    ...said,
    ...more,
  };
}

export function candidate(more: Partial<Candidate> = {}): Candidate {
  const one = raised(more);
  return { source: one.file, position: one.line, key: 'key', merged: [], ...one };
}

export function reviewOf(more: Partial<Review> = {}): Review {
  const lists = { unfinished: [], standing: [], defeated: [], unread: [], misread: [] };
  return {
    commit: COMMIT,
    mergeBase: BASE,
    panel: 'code',
    lenses: ['X'],
    status: 'fail',
    dropped: 0,
    ...lists,
    ...more,
  };
}
