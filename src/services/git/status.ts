import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../disk.ts';
import type { Git } from './git.ts';
import { LINK_MODE, SUBMODULE_MODE } from './trees.ts';

export interface TreeStatus {
  head: string;
  /** Tracked files that differ from HEAD, staged or not. */
  changed: string[];
  untracked: string[];
}

/** How many fields stand before the path, in each kind of line of `git status --porcelain=v2`. */
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10 };

/** How a working tree differs from its HEAD, whatever the user's settings would hide. */
export async function statusOf(git: Git, { untracked }: { untracked: boolean }): Promise<TreeStatus> {
  const scope = untracked
    ? ['--untracked-files=all', '--ignore-submodules=none']
    : ['--untracked-files=no', '--ignore-submodules=untracked'];
  const [lines, hidden] = await Promise.all([
    git.fields(['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', ...scope]),
    hiddenEdits(git),
  ]);
  const status: TreeStatus = { head: '', changed: hidden, untracked: [] };
  for (const line of lines) {
    const skip = FIELDS_BEFORE_PATH[line.charAt(0)];
    if (skip) status.changed.push(line.split(' ').slice(skip).join(' '));
    else if (line.startsWith('? ')) status.untracked.push(line.slice(2));
    else if (line.startsWith('# branch.oid ')) status.head = line.slice('# branch.oid '.length);
  }
  return status;
}

/** Edits that assume-unchanged or skip-worktree keep out of `git status`. A sparse checkout's absent files count. */
async function hiddenEdits(git: Git): Promise<string[]> {
  const edited: string[] = [];
  const present: { id: string; path: string }[] = [];
  for (const line of await git.fields(['ls-files', '-z', '-v', '--stage'])) {
    const [, mode, id = '', path = ''] = /^[a-zS] (\d+) (\w+) \d\t(.*)$/s.exec(line) ?? [];
    if (!mode) continue;
    const comparable = mode !== LINK_MODE && mode !== SUBMODULE_MODE && !/^"|\n/.test(path);
    if (comparable && (await unlessMissing(lstat(join(git.dir, path))))?.isFile()) present.push({ id, path });
    else edited.push(path);
  }
  if (present.length === 0) return edited;
  const ids = (await git.text(['hash-object', '--stdin-paths'], present.map(({ path }) => path).join('\n'))).split(
    '\n',
  );
  return [...edited, ...present.filter(({ id }, index) => id !== ids[index]).map(({ path }) => path)];
}
