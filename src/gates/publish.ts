import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../domain/errors.ts';
import { commitNamedIn } from '../domain/generated.ts';
import { confined, namesIn, remove, unlessMissing, writeWhole } from '../services/disk.ts';
import type { Context } from './context.ts';

export interface Published {
  /** The blob id of each file written, and null for each one removed. */
  generated: Record<string, string | null>;
  /** Why some file could not be written or removed. */
  problem?: string;
}

/** Writes reports into the checkout; null removes one. A folder that cannot be written changes no verdict. */
export async function publish({ git, checkout }: Context, files: Record<string, string | null>): Promise<Published> {
  const published: Published = { generated: {} };
  const written: string[] = [];
  for (const [path, content] of Object.entries(files)) {
    try {
      const file = await confined(checkout, path);
      if (content === null) await unlessMissing(remove(file));
      else await writeWhole(file, content, { mode: 0o666 });
      published.generated[path] = null;
      if (content !== null) written.push(path);
    } catch (error) {
      published.problem ??= messageOf(error);
    }
  }
  for (const path of written) {
    published.generated[path] = await git.text(['hash-object', '--stdin', `--path=${path}`], files[path] ?? '');
  }
  return published;
}

/** The sentinels that say this commit passed, under every date and issue. */
export async function sentinelsOf({ checkout, subject }: Context, folder: string, name: string): Promise<string[]> {
  const list = (path: string): Promise<string[]> => namesIn(join(checkout, path)).catch(() => []);
  const found: string[] = [];
  for (const date of await list(folder)) {
    for (const issue of await list(`${folder}/${date}`)) {
      const path = `${folder}/${date}/${issue}/${name}`;
      const text = await readFile(join(checkout, path), 'utf8').catch(() => '');
      if (commitNamedIn(text.replaceAll('\r', '')) === subject.commit) found.push(path);
    }
  }
  return found;
}
