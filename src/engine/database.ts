import { copyFile, mkdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Fault } from '../domain/errors.ts';
import { namesIn, readJson, writeJson } from '../services/disk.ts';
import { capture } from '../services/process/capture.ts';

const NAME = 'temporal.db';

interface Maker {
  /** Tells, without running it, that the binary is the same. */
  file: string;
  version: string;
}

/** The path of the server's database. The server never migrates one, so it is backed up before another version opens it. */
export async function prepareDatabase(dir: string, binary: string): Promise<string> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const marker = join(dir, 'made-by.json');
  const [before, { size, mtimeMs }] = await Promise.all([readJson<Maker>(marker), stat(binary)]);
  const file = `${binary} ${size} ${mtimeMs}`;
  if (before?.file !== file) {
    const version = await versionOf(binary, dir);
    if (before?.version !== version) await backUp(dir);
    await writeJson(marker, { file, version } satisfies Maker, { sync: true });
  }
  return join(dir, NAME);
}

export async function versionOf(binary: string, cwd: string): Promise<string> {
  const { stdout } = await capture(binary, ['--version'], { cwd, env: { PATH: '/usr/bin:/bin' }, timeout: 30_000 });
  const version = stdout.toString().trim();
  if (version.startsWith('temporal version')) return version;
  throw new Fault(`${binary} is not the Temporal CLI. Point PLIMSOLL_TEMPORAL_BIN at one that is.`);
}

async function backUp(dir: string): Promise<void> {
  const backup = join(dir, `backup-${new Date().toISOString().replace(/\W/g, '')}`);
  for (const name of (await namesIn(dir)).filter((file) => file.startsWith(NAME))) {
    await mkdir(backup, { recursive: true });
    await copyFile(join(dir, name), join(backup, name));
  }
}
