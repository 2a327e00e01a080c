import { existsSync } from 'node:fs';
import { cp, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Fault } from '../../domain/errors.ts';
import { some } from '../../domain/text.ts';
import { confined, remove } from '../disk.ts';
import type { Git } from '../git/git.ts';
import { statusOf } from '../git/status.ts';
import { entriesOf, SUBMODULE_MODE } from '../git/trees.ts';

const WHOLE = ['-c', 'core.sparseCheckout=false', '-c', 'submodule.recurse=false'];

/** Makes the tracked files in `dir` those of the commit. A worktree that will not comply is built anew. */
export async function checkOut(origin: Git, dir: string, commit: string): Promise<void> {
  const tree = origin.in(dir);
  const switchTo = async (): Promise<void> => {
    await tree.bytes([...WHOLE, 'checkout', '--quiet', '--force', '--detach', commit]);
    await checkOutSubmodules(origin, tree, commit);
    const { changed } = await statusOf(tree, { untracked: false });
    if (changed.length > 0) {
      throw new Fault(
        `A fresh checkout already differs from the commit in ${some(changed)}. Try: git add --renormalize .`,
      );
    }
  };
  if (existsSync(join(dir, '.git'))) {
    try {
      return await switchTo();
    } catch {
      // Pruned, or left locked by a crash.
    }
  }
  await remove(dir);
  await origin.bytes([...WHOLE, 'worktree', 'add', '--quiet', '-f', '-f', '--no-checkout', '--detach', dir, commit]);
  await switchTo();
}

/** Takes each submodule from the user's checkout where it is there, which needs no network and no credentials. */
async function checkOutSubmodules(origin: Git, tree: Git, commit: string): Promise<void> {
  if (!existsSync(join(tree.dir, '.gitmodules'))) return;
  for (const { mode, id, path } of await entriesOf(tree, commit)) {
    if (mode !== SUBMODULE_MODE) continue;
    const source = origin.in(join(origin.dir, path));
    const target = tree.in(join(tree.dir, path));
    if (!existsSync(join(source.dir, '.git')) || !(await source.commitOf(id))) {
      await tree.bytes([
        'submodule',
        'update',
        '--quiet',
        '--init',
        '--recursive',
        '--force',
        '--checkout',
        '--',
        path,
      ]);
      continue;
    }
    await mkdir(target.dir, { recursive: true });
    if (!existsSync(join(target.dir, '.git'))) await target.bytes(['init', '--quiet']);
    await target.bytes([
      'fetch',
      '--quiet',
      '--no-tags',
      '--update-shallow',
      '--no-recurse-submodules',
      source.dir,
      id,
    ]);
    await target.bytes([...WHOLE, 'checkout', '--quiet', '--force', '--detach', id]);
    await checkOutSubmodules(source, target, id);
  }
}

/** All that git does not track, ignored or not, in submodules too. A folder stands for its content, and ends in `/`. */
export async function untrackedIn(tree: Git): Promise<string[]> {
  const paths = await tree.fields(['ls-files', '-z', '--others', '--directory']);
  if (!existsSync(join(tree.dir, '.gitmodules'))) return paths;
  for (const { mode, path } of await entriesOf(tree, 'HEAD')) {
    if (mode !== SUBMODULE_MODE || !existsSync(join(tree.dir, path, '.git'))) continue;
    paths.push(...(await untrackedIn(tree.in(join(tree.dir, path)))).map((inner) => `${path}/${inner}`));
  }
  return paths;
}

export async function removeUntracked(tree: Git, kept: readonly string[]): Promise<void> {
  const keep = new Set(kept);
  for (const path of await untrackedIn(tree)) {
    if (!keep.has(path)) await remove(join(tree.dir, path));
  }
}

/** Copies files that git ignores, and no others: an untracked source file would be content outside the commit. */
export async function copyIgnored(origin: Git, dir: string, globs: readonly string[]): Promise<string[]> {
  if (globs.length === 0) return [];
  const pathspecs = globs.flatMap((glob) => [`:(glob)${glob}`, `:(glob)${glob.replace(/\/$/, '')}/**`]);
  const list = ['--no-literal-pathspecs', 'ls-files', '-z'];
  const [ignored, tracked] = await Promise.all([
    origin.fields([...list, '--others', '--ignored', '--exclude-standard', '--', ...pathspecs]),
    origin.in(dir).fields([...list, '--', ...pathspecs]),
  ]);
  const paths = ignored.filter((path) => !tracked.includes(path));
  for (const path of paths) {
    await cp(join(origin.dir, path), await confined(dir, path), { recursive: true, dereference: true });
  }
  return paths;
}
