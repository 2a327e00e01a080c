import { randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { remove } from '../disk.ts';
import { Git } from '../git/git.ts';
import { statusOf } from '../git/status.ts';

/** A commit's files in a new folder, with no way back to the repository: no `.git`, and each link as a plain file. */
export async function snapshot(git: Git, commit: string, dir: string): Promise<string> {
  const index = `${dir}.index`;
  await Promise.all([remove(dir), remove(index), remove(`${index}.lock`)]);
  await mkdir(dir, { recursive: true });
  const gitDir = await git.text(['rev-parse', '--absolute-git-dir']);
  const copy = new Git(dir, { ...git.env, GIT_DIR: gitDir, GIT_WORK_TREE: dir, GIT_INDEX_FILE: index });
  const settings = ['core.symlinks', 'core.sparseCheckout', 'core.splitIndex', 'submodule.recurse'].flatMap((key) => [
    '-c',
    `${key}=false`,
  ]);
  await copy.bytes([...settings, 'read-tree', '--reset', '-u', commit]);
  await remove(index);
  return dir;
}

/** Notes how a folder stands, and gives a function that lists the paths that have changed since. */
export async function watchFolder(dir: string): Promise<() => Promise<string[]>> {
  const before = await stampsIn(dir);
  return async () => {
    const after = await stampsIn(dir);
    return [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));
  };
}

/** The change time, unlike the modification time, cannot be set back. */
async function stampsIn(dir: string, folder = '', stamps = new Map<string, string>()): Promise<Map<string, string>> {
  for (const name of await readdir(join(dir, folder)).catch(() => [])) {
    const path = join(folder, name);
    const stats = await lstat(join(dir, path), { bigint: true }).catch(() => undefined);
    if (stats?.isDirectory()) await stampsIn(dir, path, stamps);
    else stamps.set(path, `${stats?.ctimeNs} ${stats?.size} ${stats?.ino}`);
  }
  return stamps;
}

/**
 * The working tree, untracked files too, as a commit on top of HEAD that is on no branch. The same content gives the
 * same commit, and a ref keeps it from git's clean-up. Undefined if it would not differ from HEAD.
 */
export async function commitWorkingTree(
  git: Git,
  head: string,
  leaveOut: (path: string) => boolean,
): Promise<string | undefined> {
  const index = join(await git.text(['rev-parse', '--absolute-git-dir']), `plimsoll-${randomUUID()}.index`);
  const who = Object.entries({ NAME: 'Plimsoll', EMAIL: 'plimsoll@localhost', DATE: '2000-01-01T00:00:00Z' });
  const identity = who.flatMap(([field, value]) => [
    [`GIT_AUTHOR_${field}`, value],
    [`GIT_COMMITTER_${field}`, value],
  ]);
  const staging = new Git(git.dir, { ...git.env, ...Object.fromEntries(identity), GIT_INDEX_FILE: index });
  const { changed, untracked } = await statusOf(git, { untracked: true });
  // A path that ends in a slash is another repository inside this one.
  const paths = [...changed, ...untracked].filter((path) => !leaveOut(path) && !path.endsWith('/'));
  if (paths.length === 0) return undefined;
  try {
    if (head) await staging.bytes(['read-tree', head]);
    await staging.bytes(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], `${paths.join('\0')}\0`);
    const tree = await staging.text(['write-tree']);
    if (head && tree === (await git.text(['rev-parse', `${head}^{tree}`]))) return undefined;
    const commit = await staging.text([
      'commit-tree',
      '--no-gpg-sign',
      ...(head ? ['-p', head] : []),
      '-m',
      'The working tree',
      tree,
    ]);
    await git.bytes(['update-ref', '--create-reflog', 'refs/plimsoll/working-tree', commit]);
    return commit;
  } finally {
    await remove(index);
  }
}
