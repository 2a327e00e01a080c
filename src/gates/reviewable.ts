/** What reviewers are given of a diff, and by which rule the rest is left out. */
import { headingOf, splitDiff } from '../agents/parts.ts';
import type { Section } from '../agents/prompt.ts';
import { isGenerated } from '../domain/generated.ts';
import type { Flag } from '../domain/result.ts';
import { some } from '../domain/text.ts';
import { matcher, reportFolders } from '../policy/paths.ts';
import { diffBetween, type FileDiff } from '../services/git/diff.ts';
import { SUBMODULE_MODE } from '../services/git/trees.ts';
import { isLockFile } from '../services/workspace/lock-files.ts';
import type { Context } from './context.ts';
import { flag } from './flags.ts';

const MINIFIED = /\.min\.(js|css)$|\.(js|css)\.map$/;
/** More paths than this are counted, and not listed, in a result or a prompt. */
const MOST_LISTED = 500;

export interface Reviewable {
  files: FileDiff[];
  leftOut: { path: string; rule: 'binary' | 'generated' | 'lock file' }[];
  /** What no rule excuses, and still no reviewer can read. */
  unread: FileDiff[];
}

export interface Coverage {
  reviewed: string[];
  leftOut: Reviewable['leftOut'];
  unread: string[];
  counts: { reviewed: number; leftOut: number; unread: number };
}

export async function reviewable(
  { git, subject, governing }: Context,
  wanted: (file: FileDiff) => boolean = () => true,
): Promise<Reviewable> {
  const declared = matcher(governing.generated);
  const generated = (path: string): boolean =>
    declared(path) || MINIFIED.test(path) || isGenerated(path, reportFolders(governing));
  const sorted: Reviewable = { files: [], leftOut: [], unread: [] };
  for (const file of (await diffBetween(git, subject.mergeBase, subject.commit)).filter(wanted)) {
    const { path, from = path, binary, mode, fate } = file;
    // A source file does not drop out of review by being renamed to one of these.
    if (isLockFile(path) && isLockFile(from)) sorted.leftOut.push({ path, rule: 'lock file' });
    else if (generated(path) && generated(from)) sorted.leftOut.push({ path, rule: 'generated' });
    else if (binary === 'media' || (binary && fate === 'deleted')) sorted.leftOut.push({ path, rule: 'binary' });
    else (binary || mode === SUBMODULE_MODE ? sorted.unread : sorted.files).push(file);
  }
  return sorted;
}

export function coverageOf({ files, leftOut, unread }: Reviewable): Coverage {
  const paths = (list: FileDiff[]): string[] => list.slice(0, MOST_LISTED).map(({ path }) => path);
  const counts = { reviewed: files.length, leftOut: leftOut.length, unread: unread.length };
  return { reviewed: paths(files), leftOut: leftOut.slice(0, MOST_LISTED), unread: paths(unread), counts };
}

export function unreadFlags({ unread }: Reviewable): Flag[] {
  if (unread.length === 0) return [];
  const message = `No reviewer could read ${some(unread.map(({ path }) => path))}: a submodule, or a binary file that may be code.`;
  return [flag('unread', message, ...unread.map(({ path, after }) => [path, after]))];
}

/** For each prompt that the diff takes, its sections. Each names every changed file, so that it can be looked up. */
export function diffSections({ files, leftOut, unread }: Reviewable): Section[][] {
  const listed = [
    ...[...files, ...unread].map(headingOf),
    ...leftOut.map(({ path, rule }) => `=== ${JSON.stringify(path)} (not shown: ${rule})`),
  ];
  const more = listed.length > MOST_LISTED ? [`and ${listed.length - MOST_LISTED} more`] : [];
  const index = { title: 'Changed files', text: [...listed.slice(0, MOST_LISTED), ...more].join('\n') };
  const parts = splitDiff(files);
  if (parts.length <= 1) return [[index, { title: 'The diff', text: parts[0] ?? '' }]];
  return parts.map((text, part) => [
    index,
    { title: `The diff, part ${part + 1} of ${parts.length}. Other reviewers have the rest`, text },
  ]);
}
