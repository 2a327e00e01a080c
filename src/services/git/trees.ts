import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Change, Files } from '../../domain/files.ts';
import { decodeText } from '../../domain/text.ts';
import { unlessMissing } from '../disk.ts';
import type { Git } from './git.ts';

export interface TreeEntry {
  mode: string;
  id: string;
  path: string;
}

export const SUBMODULE_MODE = '160000';
export const LINK_MODE = '120000';

export async function entriesOf(git: Git, commit: string, { recursive = true } = {}): Promise<TreeEntry[]> {
  const lines = await git.fields(['ls-tree', '-z', '--full-tree', ...(recursive ? ['-r'] : []), commit]);
  return lines.map((line) => {
    const [mode = '', , id = ''] = line.slice(0, line.indexOf('\t')).split(' ');
    return { mode, id, path: line.slice(line.indexOf('\t') + 1) };
  });
}

/** A file of a commit, through any links that stay inside it. */
export async function blobAt(
  git: Git,
  commit: string,
  path: string,
): Promise<{ id: string; bytes: Buffer } | undefined> {
  const answer = await git.bytes(['cat-file', '--batch', '--follow-symlinks', '-z'], `${commit}:${path}\0`);
  const headerEnd = answer.indexOf('\n');
  const id = /^([0-9a-f]+) blob \d+$/.exec(answer.subarray(0, headerEnd).toString())?.[1];
  return id ? { id, bytes: answer.subarray(headerEnd + 1, -1) } : undefined;
}

export function filesAt(git: Git, commit: string): Files {
  let paths: Promise<string[]> | undefined;
  const texts = new Map<string, Promise<string | undefined>>();
  return {
    list: () => (paths ??= entriesOf(git, commit).then((entries) => entries.map((entry) => entry.path))),
    read(path) {
      if (path.split('/').includes('..')) return Promise.resolve(undefined);
      const text = texts.get(path) ?? blobAt(git, commit, path).then((blob) => blob && decodeText(blob.bytes));
      texts.set(path, text);
      return text;
    },
  };
}

/** The files of a checkout that git does not ignore, committed or not. */
export function workingFiles(git: Git): Files {
  let paths: Promise<string[]> | undefined;
  return {
    list: () =>
      (paths ??= git.fields(['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--deduplicate'])),
    async read(path) {
      const file = join(git.dir, path);
      return (await unlessMissing(stat(file)))?.isFile() ? decodeText(await readFile(file)) : undefined;
    },
  };
}

const FATES: Record<string, Change['fate']> = { A: 'added', D: 'deleted', R: 'renamed' };

export async function changesBetween(git: Git, from: string, to: string): Promise<Change[]> {
  const args = ['diff-tree', '-r', '-z', '--find-renames', '--no-abbrev', '--ignore-submodules=none', from, to];
  const fields = (await git.fields(args)).values();
  const changes: Change[] = [];
  for (const header of fields) {
    const [, mode = '', before = '', after = '', letter = ''] = header.split(' ');
    const fate = FATES[letter.charAt(0)] ?? 'modified';
    const origin = fate === 'renamed' ? { from: String(fields.next().value) } : {};
    changes.push({ fate, ...origin, path: String(fields.next().value), before, after, mode });
  }
  return changes;
}

/** The diff of some paths as git would show it with no user settings, attributes or drivers in the way. */
export function patchBetween(git: Git, from: string, to: string, paths: readonly string[]): Promise<string> {
  return git.text(['diff-tree', '-r', '-p', '--text', '--find-renames', from, to, '--', ...paths]);
}
