import { readdir, realpath, stat } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { Refusal } from '../domain/errors.ts';
import type { Files } from '../domain/files.ts';
import { callerEnvironment } from './callers.ts';
import { textAt, unlessMissing } from './disk.ts';
import { Git } from './git/git.ts';
import { workingFiles } from './git/trees.ts';

/** The working tree of the checkout that holds a folder. Outside git, the folder's own files. */
export async function filesAround(folder: string, env: NodeJS.ProcessEnv): Promise<{ root: string; files: Files }> {
  const dir = await unlessMissing(realpath(folder));
  if (!dir || !(await stat(dir)).isDirectory())
    throw new Refusal(`There is no folder ${folder}. Check the path given to -C.`);
  const root = await checkoutAbove(dir);
  if (!root) return { root: dir, files: { list: () => pathsUnder(dir, '.'), read: (path) => textAt(join(dir, path)) } };
  return { root, files: workingFiles(new Git(root, callerEnvironment(env))) };
}

/** Asks the disk and not git, which a machine that only has a folder of manuscripts may lack. */
async function checkoutAbove(dir: string): Promise<string | undefined> {
  if (await unlessMissing(stat(join(dir, '.git')))) return dir;
  return dirname(dir) === dir ? undefined : checkoutAbove(dirname(dir));
}

/** Hidden and installed folders are left out, and a link to a folder is not followed. */
async function pathsUnder(root: string, folder: string): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true });
  const paths = entries
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .map((entry) => {
      const path = posix.join(folder, entry.name);
      return entry.isDirectory() ? pathsUnder(root, path) : [path];
    });
  return (await Promise.all(paths)).flat();
}
