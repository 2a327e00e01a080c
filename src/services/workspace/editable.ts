import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { delimiter, join, resolve } from 'node:path';
import type { Environment } from '../../domain/files.ts';
import { isInside, namesIn, resolveLinks } from '../disk.ts';
import { capture } from '../process/capture.ts';

const LIST_SITES = `import site
print(*site.getsitepackages(), site.getusersitepackages() if site.ENABLE_USER_SITE else "", sep="\\n")`;

/** How pip, setuptools, uv, Poetry, Hatch and PDM record where an editable project lives. */
const POINTER = /\.pth$|\.egg-link$|^_+editable.*\.py$/;

/** A file that makes one of the worktree's Pythons import from the checkout, if there is one. */
export async function editableInstall(
  checkout: string,
  worktree: string,
  env: Environment,
): Promise<string | undefined> {
  for (const python of interpreters(worktree, env)) {
    const answer = await capture(python, ['-E', '-c', LIST_SITES], { cwd: worktree, env, timeout: 20_000 });
    for (const site of answer.stdout.toString().split('\n').filter(Boolean)) {
      for (const name of await namesIn(site)) {
        if (POINTER.test(name) && (await pointsInto(checkout, site, name))) return join(site, name);
      }
    }
  }
  return undefined;
}

function interpreters(worktree: string, env: Environment): Set<string> {
  const folders = (env.PATH ?? '').split(delimiter).map((folder) => resolve(worktree, folder));
  const onPath = ['python', 'python3'].map((name) => folders.map((folder) => join(folder, name)).find(existsSync));
  const venvs = [env.VIRTUAL_ENV, '.venv', 'venv'].map((venv) => venv && resolve(worktree, venv, 'bin/python'));
  return new Set([...onPath, ...venvs].filter((path): path is string => !!path && existsSync(path)));
}

async function pointsInto(checkout: string, site: string, name: string): Promise<boolean> {
  const text = await readFile(join(site, name), 'utf8').catch(() => '');
  const quoted = [...text.matchAll(/(['"])(\/.*?)\1/g)].map((match) => match[2] ?? '');
  const bare = name.endsWith('.py') ? [] : text.split(/\r?\n/).filter((line) => line && !/^(#|import\s)/.test(line));
  for (const path of [...quoted, ...bare]) {
    if (isInside(await resolveLinks(resolve(site, path)).catch(() => path), checkout)) return true;
  }
  return false;
}
