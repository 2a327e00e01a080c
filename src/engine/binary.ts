import { resolve } from 'node:path';
import { Fault } from '../domain/errors.ts';
import { findOnPath, isProgram } from '../services/process/programs.ts';

export const TEMPORAL_VERSION = '1.7.0';

export interface FindOptions {
  env: NodeJS.ProcessEnv;
  /** The folder that holds downloads. */
  cache: string;
  progress(line: string): void;
}

/** The path of the Temporal CLI, which is installed into the cache if this machine has none. */
export async function findTemporal({ env, cache, progress }: FindOptions): Promise<string> {
  const installed = installedTemporal(env, cache);
  if (installed) return installed;

  const { install } = await import('./install/install.ts');
  const target = cachedPath(cache);
  await install({ version: TEMPORAL_VERSION, target, env, progress });
  return target;
}

/** Looks, and never installs. A PLIMSOLL_TEMPORAL_BIN that names no program is a Fault, not a reason to look further. */
export function installedTemporal(env: NodeJS.ProcessEnv, cache: string): string | undefined {
  const named = env.PLIMSOLL_TEMPORAL_BIN;
  if (named) {
    if (isProgram(named)) return resolve(named);
    throw new Fault(
      `PLIMSOLL_TEMPORAL_BIN is set to ${named}, which is not an executable file. Correct it or unset it.`,
      'unset PLIMSOLL_TEMPORAL_BIN',
    );
  }
  const cached = cachedPath(cache);
  return isProgram(cached) ? cached : findOnPath('temporal', env);
}

function cachedPath(cache: string): string {
  return resolve(cache, `temporal-${TEMPORAL_VERSION}`, 'temporal');
}
