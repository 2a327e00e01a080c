import { randomBytes } from 'node:crypto';
import { chmod, link, mkdir, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { codeOf, Fault, messageOf, Refusal } from '../domain/errors.ts';
import { readJson, remove, writeJson } from './disk.ts';

const FORMAT = 1;

/** The state folder. Only its owner can enter it: the server's database has no other protection. */
export interface Home {
  dir: string;
  /** Random, and kept for life. It tells this installation from others on a shared server. */
  id: string;
}

export function homeDir(env: NodeJS.ProcessEnv): string {
  return resolve(env.PLIMSOLL_HOME || join(xdg(env, 'XDG_STATE_HOME', '.local/state'), 'plimsoll'));
}

export function cacheDir(env: NodeJS.ProcessEnv): string {
  return resolve(env.PLIMSOLL_CACHE || join(xdg(env, 'XDG_CACHE_HOME', '.cache'), 'plimsoll'));
}

export function xdg(env: NodeJS.ProcessEnv, variable: string, fallback: string): string {
  return env[variable] || join(env.HOME || homedir(), fallback);
}

export async function openHome(dir: string): Promise<Home> {
  const marker = join(dir, 'format.json');
  const read = (): Promise<{ format?: number; id?: string } | undefined> => readJson(marker);
  const unusable = (error: unknown): never => {
    throw new Fault(`Cannot use ${dir} for state: ${messageOf(error)}. Set PLIMSOLL_HOME to a folder of your own.`);
  };
  const stamp = await read()
    .then((found) => found ?? create(dir, marker).then(read))
    .catch(unusable);
  if (Number(stamp?.format) > FORMAT) {
    throw new Refusal(`${dir} has format ${stamp?.format}, and this release reads format ${FORMAT}. Upgrade Plimsoll.`);
  }
  if (stamp?.format !== FORMAT || typeof stamp.id !== 'string') {
    throw new Fault(`${marker} is damaged. Restore it, or remove it and verify your open branches again.`);
  }
  // Every time, since a copy or a restored backup comes with wider permissions.
  await chmod(dir, 0o700).catch(unusable);
  return { dir: await realpath(dir), id: stamp.id };
}

async function create(dir: string, marker: string): Promise<void> {
  await mkdir(dir, { recursive: true });
  const id = randomBytes(6).toString('hex');
  const draft = join(dir, `.${id}`);
  await writeJson(draft, { format: FORMAT, id }, { sync: true });
  // Unlike a rename, a link fails if another command got there first.
  await link(draft, marker).catch((error: unknown) => {
    if (codeOf(error) !== 'EEXIST') throw error;
  });
  await remove(draft);
}

/** Scratch space of an open run: live logs, and the results of finished activities. */
export function scratchDir(home: Home, run: string): string {
  return join(home.dir, 'scratch', run);
}

export function liveLog(home: Home, run: string, step: number): string {
  return join(scratchDir(home, run), `step-${step}.log`);
}
