import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeText } from '../../domain/text.ts';
import { isInside, remove, resolveLinks } from '../../services/disk.ts';
import type { Git } from '../../services/git/git.ts';
import { entriesOf } from '../../services/git/trees.ts';
import { snapshot, watchFolder } from '../../services/workspace/snapshot.ts';
import type { Context } from '../context.ts';
import type { Dossier } from './dossier.ts';
import { Tree } from './tree.ts';

export const LARGEST_FILE = 1024 * 1024;
const COMMITS_SEARCHED = 500;

/** For reading a few files: each costs a git process. */
export async function treeAt(git: Git, commit: string): Promise<Tree> {
  const entries = await entriesOf(git, commit);
  return Tree.of({
    entries,
    async load(path) {
      const id = String(entries.find((entry) => entry.path === path)?.id);
      const bytes = await git.bytes(['cat-file', 'blob', id]);
      return bytes.length > LARGEST_FILE ? undefined : decodeText(bytes);
    },
  });
}

/** Lends out a throwaway copy of a commit, and notes in `conduct` every read that left it and every change to it. */
export async function withCopy<T>(
  { git, scratch, signal }: Pick<Context, 'git' | 'scratch' | 'signal'>,
  commit: string,
  conduct: Dossier['conduct'],
  work: (tree: Tree, dir: string) => Promise<T>,
): Promise<T> {
  const dir = await resolveLinks(`${scratch}.${commit}`);
  let renames: Promise<Map<string, string>> | undefined;
  try {
    const [entries] = await Promise.all([entriesOf(git, commit), snapshot(git, commit, dir)]);
    const changes = await watchFolder(dir);
    const tree = await Tree.of({
      entries,
      async renamed(path) {
        renames ??= renamesBefore(git, commit);
        return (await renames).get(path);
      },
      async load(path) {
        signal.throwIfAborted();
        conduct.reads++;
        const file = join(dir, path);
        if (path.includes('\0') || !isInside(file, dir)) return void conduct.strayed.push(path);
        // A name that is not UTF-8 cannot be opened by the spelling that git gave.
        const size = (await stat(file).catch(() => undefined))?.size ?? Number.POSITIVE_INFINITY;
        return size > LARGEST_FILE ? undefined : decodeText(await readFile(file));
      },
    });
    const result = await work(tree, dir);
    conduct.changed.push(...(await changes()));
    return result;
  } finally {
    await remove(dir);
  }
}

/** From each path that a recent commit renamed to where the file was last put. */
async function renamesBefore(git: Git, commit: string): Promise<Map<string, string>> {
  const commits = await git.bytes(['rev-list', `--max-count=${COMMITS_SEARCHED}`, commit]);
  const options = ['--stdin', '-r', '-z', '--find-renames', '--diff-filter=R', '--name-status', '--no-commit-id'];
  // A partial clone may lack the old files, and then history says nothing.
  const fields = (await git.attempt(['diff-tree', ...options], commits)).stdout.toString().split('\0');
  const renames = new Map<string, string>();
  for (let index = 0; index + 2 < fields.length; index += 3) {
    const [from = '', to = ''] = fields.slice(index + 1, index + 3);
    if (!renames.has(from)) renames.set(from, renames.get(to) ?? to);
  }
  return renames;
}
