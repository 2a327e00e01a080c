import { delimiter, isAbsolute, join, relative } from 'node:path';
import type { Environment } from '../../domain/files.ts';
import { isInside, resolveLinks } from '../disk.ts';

const PATH_VARIABLES = ['PATH', 'VIRTUAL_ENV', 'PYTHONPATH', 'NODE_PATH'];

/** Paths into the checkout would let its uncommitted files answer for the commit, so they lead into the worktree. */
export async function mapEnvironment(env: Environment, checkout: string, worktree: string): Promise<Environment> {
  if (checkout === worktree) return env;
  const map = async (entry: string): Promise<string> => {
    if (!isAbsolute(entry)) return entry;
    const path = isInside(entry, checkout) ? entry : await resolveLinks(entry).catch(() => entry);
    return isInside(path, checkout) ? join(worktree, relative(checkout, path)) : entry;
  };
  const mapped = { ...env };
  for (const name of PATH_VARIABLES) {
    const entries = env[name]?.split(delimiter);
    if (entries) mapped[name] = (await Promise.all(entries.map(map))).join(delimiter);
  }
  return mapped;
}
