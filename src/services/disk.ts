import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, realpath, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { codeOf } from '../domain/errors.ts';
import { decodeText } from '../domain/text.ts';

/** Gives undefined for a file that is not there, and throws any other error. */
export function unlessMissing<T>(attempt: Promise<T>): Promise<T | undefined> {
  return attempt.catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  });
}

/** Decoded text, or undefined where there is no regular file. */
export async function textAt(file: string): Promise<string | undefined> {
  const found = await unlessMissing(stat(file)).catch((error: unknown) => {
    if (codeOf(error) !== 'ELOOP') throw error;
  });
  return found?.isFile() ? decodeText(await readFile(file)) : undefined;
}

/** A reader sees the old content or the new, never a part. With `sync` the content also outlives a power cut. */
export async function writeWhole(
  path: string,
  content: string | Uint8Array,
  { mode = 0o600, sync = false }: { mode?: number; sync?: boolean } = {},
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  const file = await open(draft, 'wx', mode);
  try {
    await file.writeFile(content);
    if (sync) await file.sync();
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  } finally {
    await file.close();
  }
}

export function writeJson(path: string, value: unknown, options?: { sync?: boolean }): Promise<void> {
  return writeWhole(path, `${JSON.stringify(value)}\n`, options);
}

/** One of our own state files. One that is missing or damaged reads as undefined. */
export async function readJson<T>(path: string): Promise<T | undefined> {
  const text = await unlessMissing(readFile(path, 'utf8'));
  try {
    return text === undefined ? undefined : (JSON.parse(text) as T);
  } catch {
    return undefined;
  }
}

export async function namesIn(folder: string): Promise<string[]> {
  return ((await unlessMissing(readdir(folder))) ?? []).filter((name) => !name.startsWith('.')).sort();
}

export function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true });
}

export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder + sep);
}

/** Follows links as far as the path exists. */
export async function resolveLinks(path: string): Promise<string> {
  const real = await unlessMissing(realpath(path));
  return real ?? join(await resolveLinks(dirname(path)), basename(path));
}

/** A path under `root`. Throws if a folder on the way is a link that leads out. */
export async function confined(root: string, relative: string): Promise<string> {
  const path = join(root, relative);
  if (isInside(await resolveLinks(dirname(path)), root)) return path;
  throw new Error(`${dirname(relative)} is a link to a folder outside the repository`);
}
