/** The files of a commit's copy, and nothing else, by paths that a model chose. */
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative } from 'node:path';
import { decodeText } from '../../../domain/text.ts';
import { isInside } from '../../../services/disk.ts';

const MAX_FILE_BYTES = 8 * 1024 * 1024;

export class TooLarge extends Error {}

export async function linesOf(root: string, path: string): Promise<string[]> {
  const file = await locate(root, path);
  const status = await stat(file);
  if (!status.isFile()) throw new Error(`${path} is not a file.`);
  if (status.size > MAX_FILE_BYTES) throw new TooLarge(`${path} is too large to read.`);
  const text = decodeText(await readFile(file));
  if (text.includes('\0')) throw new Error(`${path} is a binary file.`);
  return text.replace(/\n$/, '').split('\n');
}

/** In order of name. A link is listed and not followed. */
export async function* filesUnder(root: string, path: string, signal: AbortSignal): AsyncGenerator<string> {
  const place = await locate(root, path);
  if (!(await stat(place)).isDirectory()) return yield path;
  const entries = await readdir(place, { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    signal.throwIfAborted();
    if (isOffLimits(entry.name)) continue;
    if (entry.isDirectory()) yield* filesUnder(root, join(path, entry.name), signal);
    else yield join(path, entry.name);
  }
}

/** One answer for what is missing and what is forbidden, so that it tells nothing about the outside. */
async function locate(root: string, path: string): Promise<string> {
  const top = await realpath(root);
  const real = isAbsolute(path) || isOffLimits(path) ? undefined : await realpath(join(top, path)).catch(() => {});
  if (real && isInside(real, top) && !isOffLimits(relative(top, real))) return real;
  throw new Error(`There is no ${JSON.stringify(path)} in the repository. Paths are relative to its root.`);
}

function isOffLimits(path: string): boolean {
  return path.split('/').some((name) => name === '..' || name.toLowerCase() === '.git');
}
