import { readFile } from 'node:fs/promises';
import { join, normalize } from 'node:path';
import { messageOf } from '../domain/errors.ts';
import { commitNamedIn } from '../domain/generated.ts';
import { confined, namesIn, remove, unlessMissing, writeWhole } from '../services/disk.ts';
import type { Context } from './context.ts';

export interface Published {
  /** The blob id of each file written, and null for each one removed. */
  generated: Record<string, string | null>;
  /** Why some file could not be written or removed, and the report to print instead. */
  problem?: string;
  unwritten?: string;
}

/** Writes reports into the checkout; null removes one. A folder that cannot be written changes no verdict. */
export async function publish(
  { git, checkout }: Context,
  files: Record<string, string | null>,
  report?: string,
): Promise<Published> {
  const published: Published = { generated: {} };
  const publishOne = async (path: string, content: string | null): Promise<string | null> => {
    const file = await confined(checkout, path);
    if (content === null) return unlessMissing(remove(file)).then(() => null);
    await writeWhole(file, content, { mode: 0o666 });
    return git.text(['hash-object', '--stdin', `--path=${path}`], content);
  };
  for (const [path, content] of Object.entries(files)) {
    try {
      published.generated[normalize(path)] = await publishOne(normalize(path), content);
    } catch (error) {
      published.problem ??= messageOf(error);
      published.unwritten = report;
    }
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
