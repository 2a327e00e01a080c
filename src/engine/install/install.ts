import { mkdir, mkdtemp, open, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { formatDuration } from '../../domain/duration.ts';
import { codeOf, Fault, messageOf } from '../../domain/errors.ts';
import { isProgram } from '../../services/process/programs.ts';
import { condaSources } from './conda.ts';
import { releaseSource } from './release.ts';
import { run, type Source } from './source.ts';

export interface Installation {
  version: string;
  /** Where the program goes. Its folder belongs to the installation. */
  target: string;
  env: NodeJS.ProcessEnv;
  progress(line: string): void;
}

const STAGING = 'staging-';
const PROGRESS_EVERY_MS = 3000;

/** Installs the Temporal CLI, or waits for the process that is doing so. */
export async function install(installation: Installation): Promise<void> {
  const { target, progress } = installation;
  const started = Date.now();
  const ticker = setInterval(
    () => progress(`Still installing Temporal CLI (${formatDuration(Date.now() - started)})`),
    PROGRESS_EVERY_MS,
  );
  try {
    const unlock = await lock(target);
    try {
      if (!isProgram(target)) await trySources(installation);
    } finally {
      await unlock();
    }
  } finally {
    clearInterval(ticker);
  }
}

/** The wait ends: a live holder has time limits, and the lock of a dead one goes stale. */
async function lock(target: string): Promise<() => Promise<void>> {
  for (;;) {
    try {
      await mkdir(dirname(target), { recursive: true });
      // Losing the lock, as after a laptop's sleep, costs only a second download: the last step is an atomic rename.
      const release = await lockfile.lock(target, { realpath: false, stale: 10_000, onCompromised() {} });
      return () => release().catch(() => {});
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') {
        throw new Fault(`Cannot install Temporal CLI: ${messageOf(error)}. Set PLIMSOLL_CACHE to a writable folder.`);
      }
      await sleep(200);
    }
  }
}

async function trySources(installation: Installation): Promise<void> {
  const { version, target, env, progress } = installation;
  const conda = condaSources(version, env);
  const failures = conda.length > 0 ? [] : ['conda-forge: no micromamba, mamba or conda is on PATH. Install one.'];

  await removeStaging(dirname(target));
  for (const source of [...conda, releaseSource(version, env)]) {
    progress(`Installing Temporal CLI ${version} from ${source.name}`);
    try {
      return await installFrom(source, installation);
    } catch (error) {
      failures.push(`${source.name}: ${messageOf(error).replace(/\.$/, '')}. ${source.cure}`);
    }
  }
  throw new Fault(
    [
      'Plimsoll needs the Temporal CLI, and could neither find nor install it. It tried:',
      'PLIMSOLL_TEMPORAL_BIN: not set. Set it to the path of a temporal binary.',
      `the cache: there is no ${target}. Copy one there.`,
      'PATH: no temporal is on it. Install it as https://docs.temporal.io/cli describes.',
      ...failures,
    ].join('\n  - '),
  );
}

/** Only a whole program that has run here gets the target's name. */
async function installFrom(source: Source, { target, env }: Installation): Promise<void> {
  const staging = await mkdtemp(join(dirname(target), STAGING));
  try {
    const program = await source.fetchInto(staging);
    await run(program, ['--version'], env, staging);
    const file = await open(program);
    await file.sync().finally(() => file.close());
    await rename(program, target);
  } finally {
    await discard(staging);
  }
}

/** Clears away what killed installs left. */
async function removeStaging(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (name.startsWith(STAGING)) await discard(join(folder, name));
  }
}

/** An orphaned installer may still be writing there, and litter is no reason to fail. */
function discard(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true }).catch(() => {});
}
