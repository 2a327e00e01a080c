import { join } from 'node:path';
import type { Change, Files } from '../../domain/files.ts';
import { decodeText } from '../../domain/text.ts';
import { textAt } from '../disk.ts';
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

interface Blob {
  id: string;
  bytes: Buffer;
}

/** A file of a commit, through any links that stay inside it. */
export async function blobAt(git: Git, commit: string, path: string): Promise<Blob | undefined> {
  return (await blobsAt(git, commit, [path])).get(path);
}

async function blobsAt(git: Git, commit: string, paths: readonly string[]): Promise<Map<string, Blob>> {
  const request = paths.map((path) => `${commit}:${path}\0`).join('');
  const answer = await git.bytes(['cat-file', '--batch', '--follow-symlinks', '-z'], request);
  const blobs = new Map<string, Blob>();
  let at = 0;
  for (const path of paths) {
    // This answer repeats the name, which may hold a line break.
    const missing = Buffer.from(`${commit}:${path} missing\n`);
    const isMissing = missing.equals(answer.subarray(at, at + missing.length));
    const start = isMissing ? at + missing.length : answer.indexOf('\n', at) + 1;
    const [, id, size] =
      /^(?:([0-9a-f]+) blob|[0-9a-f]+ \w+|[a-z]+) (\d+)\n$/.exec(answer.toString('utf8', at, start)) ?? [];
    if (id) blobs.set(path, { id, bytes: answer.subarray(start, start + Number(size)) });
    at = size ? start + Number(size) + 1 : start;
  }
  return blobs;
}

/** The reads of one tick share one git process. */
export function filesAt(git: Git, commit: string): Files {
  let paths: Promise<string[]> | undefined;
  let batch: { paths: string[]; blobs: Promise<Map<string, Blob>> } | undefined;
  const texts = new Map<string, Promise<string | undefined>>();
  const readInBatch = async (path: string): Promise<string | undefined> => {
    const wanted: string[] = [];
    batch ??= {
      paths: wanted,
      blobs: Promise.resolve().then(() => {
        batch = undefined;
        return blobsAt(git, commit, wanted);
      }),
    };
    batch.paths.push(path);
    const blob = (await batch.blobs).get(path);
    return blob && decodeText(blob.bytes);
  };
  return {
    list: () => (paths ??= entriesOf(git, commit).then((entries) => entries.map((entry) => entry.path))),
    read(path) {
      if (path.split('/').includes('..') || path.includes('\0')) return Promise.resolve(undefined);
      const text = texts.get(path) ?? readInBatch(path);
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
    read: (path) => textAt(join(git.dir, path)),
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
