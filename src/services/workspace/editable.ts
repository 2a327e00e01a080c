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

/** A file that makes one of the workspace's Pythons import from another of these working trees, if there is one. */
export async function editableInstall(
  trees: readonly string[],
  workspace: string,
  env: Environment,
): Promise<{ pointer: string; tree: string } | undefined> {
  // One working tree can lie inside another.
  const innermostFirst = [workspace, ...trees].sort((a, b) => b.length - a.length);
  for (const python of interpreters(workspace, env)) {
    const answer = await capture(python, ['-E', '-c', LIST_SITES], { cwd: workspace, env, timeout: 20_000 });
    for (const site of answer.stdout.toString().split('\n').filter(Boolean)) {
      for (const name of (await namesIn(site)).filter((file) => POINTER.test(file))) {
        const owners = (await targetsOf(site, name)).map((target) =>
          innermostFirst.find((tree) => isInside(target, tree)),
        );
        const tree = owners.find((owner) => owner !== undefined && owner !== workspace);
        if (tree) return { pointer: join(site, name), tree };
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

/** The folders outside `site` that a pointer names. */
async function targetsOf(site: string, name: string): Promise<string[]> {
  const text = await readFile(join(site, name), 'utf8').catch(() => '');
  const quoted = [...text.matchAll(/(['"])(\/.*?)\1/g)].map((match) => match[2] ?? '');
  const bare = name.endsWith('.py') ? [] : text.split(/\r?\n/).filter((line) => line && !/^(#|import\s)/.test(line));
  const targets = await Promise.all(
    [...quoted, ...bare].map((path) => resolveLinks(resolve(site, path)).catch(() => path)),
  );
  return targets.filter((target) => !isInside(target, site));
}
