import { basename } from 'node:path';
import type { DiffLine, FileDiff } from '../../services/git/diff.ts';
import type { Reviewable } from '../reviewable.ts';

const VERSION = /\d+(\.\d+)+([-+.]?[a-z\d][a-z\d.-]*)?/i;
const MARK = '\0';

/** A line of each kind, with its version number taken out. Nothing else may stand on it. */
const shape = (source: string): RegExp => new RegExp(`^\\s*${source.replace('VERSION', `v?${MARK}`)}\\s*$`, 'i');
const OWN = shape(`["']?(__)?version(__)?["']?\\s*[:=]\\s*["']?VERSION["']?,?`);
const JSON_PIN = shape('"[\\w@/.-]+":\\s*"[~^]?VERSION",?');
const CARGO_PIN = shape('[\\w-]+\\s*=\\s*"[~^=]?VERSION"');
/** With no sign before it, the number could be any tool's setting. */
const POETRY_PIN = shape('[\\w-]+\\s*=\\s*"[~^]VERSION"');
const PYTHON_PIN = shape('"?[\\w.-]+(\\[[\\w,-]+\\])?\\s*[=~>]=\\s*VERSION"?,?');

/** The files in which a line can be a version bump, and the lines that can. */
const BUMPS: [file: RegExp, ...lines: RegExp[]][] = [
  [/^(package|composer)\.json$/, JSON_PIN],
  [/^Cargo\.toml$/, CARGO_PIN],
  [/^pyproject\.toml$/, OWN, POETRY_PIN, PYTHON_PIN],
  [/^(requirements|constraints).*\.txt$/, PYTHON_PIN],
  [/^go\.mod$/, shape('(require\\s+)?[\\w.-]+/[\\w./-]+\\s+VERSION(\\s*// indirect)?')],
  [/^(setup\.(py|cfg)|(__init__|_{0,2}version_{0,2})\.py|DESCRIPTION|CITATION\.cff|Chart\.yaml)$/, OWN],
  [/^((plugin|marketplace|manifest|deno|jsr)\.json|gradle\.properties)$/, OWN],
  [/^(VERSION|version\.txt)$/, shape('VERSION')],
];

/** Why a diff needs no panel, if it is nothing but lock files and version bumps. */
export function whyTrivial({ files, leftOut, unread }: Reviewable): string | undefined {
  if (unread.length > 0 || leftOut.some(({ rule }) => rule !== 'lock file') || !files.every(isBump)) return undefined;
  const kinds = [files.length > 0 && 'version numbers', leftOut.length > 0 && 'lock files'].filter(Boolean);
  return kinds.length > 0 ? `the diff changes only ${kinds.join(' and ')}` : undefined;
}

/** With its version numbers taken out, the file is as it was. */
function isBump({ path, fate, modeChange, hunks }: FileDiff): boolean {
  const [, ...shapes] = BUMPS.find(([name]) => name.test(basename(path))) ?? [];
  if (fate !== 'modified' || modeChange || shapes.length === 0 || hunks.length === 0) return false;
  const blanked = ({ side, text }: DiffLine): string => {
    const line = side === 'context' || text.length > 300 ? text : text.replace(VERSION, MARK);
    return shapes.some((kind) => kind.test(line)) ? line : text;
  };
  const without = (hunk: DiffLine[], side: DiffLine['side']): string =>
    hunk
      .filter((line) => line.side !== side)
      .map(blanked)
      .join('\n');
  const bumped = (line: DiffLine): boolean => line.side === 'context' || blanked(line) !== line.text;
  return hunks.every((hunk) => hunk.every(bumped) && without(hunk, 'added') === without(hunk, 'removed'));
}
