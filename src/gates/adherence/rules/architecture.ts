import { posix } from 'node:path';
import type { Change, Files } from '../../../domain/files.ts';
import { some } from '../../../domain/text.ts';
import { dependencyReader } from './dependencies.ts';

const NOT_SOURCE = /\.(?:md|mdx|rst|adoc|txt|png|jpe?g|gif|svg|webp|ico|pdf|csv|tsv)$/i;

/** How a diff changes the shape of a project, if it does. The answer completes "The diff …". */
export async function architectureChange(
  changes: readonly Change[],
  head: Files,
  base: Files,
): Promise<string | undefined> {
  return newFolders(changes, await base.list()) ?? movedSource(changes) ?? (await newDependencies(changes, head, base));
}

function newFolders(changes: readonly Change[], before: readonly string[]): string | undefined {
  const topOf = (path: string): string => path.slice(0, path.indexOf('/') + 1);
  const known = new Set(['', ...before.map(topOf)]);
  const added = [...new Set(changes.map(({ path }) => topOf(path)))].filter((folder) => !known.has(folder));
  return added.length > 0 ? `adds the top-level folder ${some(added)}` : undefined;
}

/** A file that is moved and much rewritten is no rename to git, but it keeps its name. */
function movedSource(changes: readonly Change[]): string | undefined {
  const deleted = new Map(
    changes.filter(({ fate }) => fate === 'deleted').map(({ path }) => [posix.basename(path), path]),
  );
  for (const { fate, path, from = fate === 'added' ? deleted.get(posix.basename(path)) : undefined } of changes) {
    if (from && posix.dirname(from) !== posix.dirname(path) && !NOT_SOURCE.test(path))
      return `moves ${from} to ${path}`;
  }
  return undefined;
}

async function newDependencies(changes: readonly Change[], head: Files, base: Files): Promise<string | undefined> {
  for (const { fate, path, from = path } of changes) {
    const read = fate !== 'deleted' && dependencyReader(path);
    if (!read) continue;
    const [now = '', before] = await Promise.all([head.read(path), base.read(from)]);
    try {
      const known = new Set(before === undefined ? [] : read(before));
      const added = [...new Set(read(now))].filter((name) => !known.has(name));
      if (added.length > 0) return `adds the dependency ${some(added)} to ${path}`;
    } catch {
      return `changes ${path}, whose dependencies cannot be read`;
    }
  }
  return undefined;
}
