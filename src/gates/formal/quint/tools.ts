import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../../domain/files.ts';
import { namesIn } from '../../../services/disk.ts';
import { findOnPath, isProgram } from '../../../services/process/programs.ts';

export interface QuintTools {
  quint: string;
  /** The version of the Apalache that Quint would start, if it and Java are there. */
  apalache?: string;
}

/** `quint verify` downloads an Apalache that it does not find, so this looks just where Quint will. */
export async function findQuint(env: Environment): Promise<QuintTools | undefined> {
  const quint = findOnPath('quint', env);
  if (!quint) return undefined;
  const home = env.QUINT_HOME ?? join(env.HOME ?? homedir(), '.quint');
  // Quint runs in another folder, where a relative path would find nothing.
  if (!home.startsWith('/') || !findOnPath('java', env)) return { quint };
  const versions = (await namesIn(home))
    .filter((name) => isProgram(join(home, name, 'apalache/bin/apalache-mc')))
    .flatMap((name) => /^apalache-dist-(\d[\w.-]*)$/.exec(name)?.[1] ?? []);
  return { quint, apalache: versions.sort((one, other) => one.localeCompare(other, 'en', { numeric: true })).at(-1) };
}
