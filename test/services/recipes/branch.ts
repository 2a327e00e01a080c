import { changedRecipes } from '../../../src/services/recipes/changes.ts';

type Contents = Record<string, string | undefined>;

export function filesOf(contents: Contents) {
  const files = new Map(Object.entries(contents).filter(([, text]) => text !== undefined));
  return { list: async () => [...files.keys()], read: async (path: string) => files.get(path) };
}

/** What is reported for a command when a branch makes these edits. Undefined deletes a file. */
export async function changed(run: string, base: Contents, edits: Contents, cwd?: string) {
  const changes = await changedRecipes({ run, cwd }, filesOf(base), filesOf({ ...base, ...edits }));
  return changes.map(({ what }) => what);
}

export function manifest(scripts: Record<string, string>, rest = {}) {
  return JSON.stringify({ ...rest, scripts });
}
