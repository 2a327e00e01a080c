/**
 * Uncommitted reports are moved out of the checkout while checks run in it, so that a linter does not read them.
 * The manifest is written first, so that they can be put back after a crash at any point.
 */
import { cp, lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { confined, readJson, remove, unlessMissing, writeJson, writeWhole } from '../disk.ts';
import type { Git } from '../git/git.ts';

interface Manifest {
  checkout: string;
  files: { path: string; saved: boolean }[];
}

/** Leaves each path as HEAD has it. `store` is a folder that only the holder of the checkout's lease uses. */
export async function setAside(
  git: Git,
  store: string,
  paths: { changed: string[]; untracked: string[] },
): Promise<void> {
  const all = [...new Set([...paths.changed, ...paths.untracked])];
  if (all.length === 0) return;
  const files: Manifest['files'] = [];
  for (const path of all) {
    const file = await confined(git.dir, path);
    const saved = (await unlessMissing(lstat(file))) !== undefined;
    if (saved) await cp(file, join(store, 'files', path), { verbatimSymlinks: true });
    files.push({ path, saved });
  }
  await writeJson(join(store, 'manifest.json'), { checkout: git.dir, files } satisfies Manifest, { sync: true });
  for (const path of all) {
    const committed = paths.changed.includes(path) && (await git.attempt(['cat-file', '--filters', `HEAD:${path}`]));
    if (committed && committed.code === 0) await writeWhole(join(git.dir, path), committed.stdout, { mode: 0o666 });
    else await remove(join(git.dir, path));
  }
}

export async function putBack(store: string): Promise<void> {
  const manifest = await readJson<Manifest>(join(store, 'manifest.json'));
  if (manifest && (await unlessMissing(lstat(manifest.checkout)))) {
    for (const { path, saved } of manifest.files) {
      const file = await confined(manifest.checkout, path);
      await remove(file);
      if (saved) await cp(join(store, 'files', path), file, { verbatimSymlinks: true });
    }
  }
  await remove(join(store, 'manifest.json'));
  await remove(store);
}
