import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../domain/errors.ts';
import { findOnPath } from '../../services/process/programs.ts';
import { run, type Source, TIME_LIMIT_MS } from './source.ts';

const RELEASES = 'https://github.com/temporalio/cli/releases/download';
const CHECKSUMS = 'checksums.txt';

/** The official release archive, checked against the SHA-256 list published beside it. */
export function releaseSource(version: string, env: NodeJS.ProcessEnv): Source {
  const base = `${(env.PLIMSOLL_TEMPORAL_MIRROR || RELEASES).replace(/\/+$/, '')}/v${version}`;
  const archive = `temporal_cli_${version}_${process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}.tar.gz`;
  return {
    name: `${base}/${archive}`,
    cure: 'Check the network, or set PLIMSOLL_TEMPORAL_MIRROR to a mirror of the releases.',
    async fetchInto(folder) {
      const tar = findOnPath('tar', env);
      if (!tar) throw new Error('tar, which unpacks it, is not on PATH');

      const published = checksumOf(archive, await readFile(await download(base, CHECKSUMS, folder), 'utf8'));
      if (!published) throw new Error(`${CHECKSUMS} does not list it`);
      const actual = await sha256(await download(base, archive, folder));
      if (actual !== published) throw new Error(`its SHA-256 is ${actual}, but ${CHECKSUMS} says ${published}`);

      await run(tar, ['-xzf', archive, 'temporal'], env, folder);
      return join(folder, 'temporal');
    },
  };
}

async function download(base: string, name: string, folder: string): Promise<string> {
  const path = join(folder, name);
  try {
    const response = await fetch(`${base}/${name}`, { signal: AbortSignal.timeout(TIME_LIMIT_MS) });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Error(`HTTP ${response.status}`);
    }
    await writeFile(path, response.body);
    return path;
  } catch (error) {
    // fetch says only "fetch failed"; the reason is in the cause.
    throw new Error(`could not download ${name}: ${messageOf((error as Error).cause ?? error) || messageOf(error)}`);
  }
}

function checksumOf(name: string, list: string): string | undefined {
  return list
    .split('\n')
    .map((line) => line.trim().split(/\s+\*?/))
    .find(([, listed]) => listed === name)?.[0];
}

async function sha256(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}
