import { posix } from 'node:path';
import { parse } from 'yaml';
import { asObject, asStrings, manifestIn, readJson } from './manifests.ts';
import { matcher, resolvePath, UNKNOWN, upwards } from './paths.ts';
import type { Tree } from './tree.ts';

/** The folders of the workspace packages that these filters select. With no filter, that is all but the root. */
export function selectPackages(tree: Tree, cwd: string, filters: string[]): Promise<string[]> {
  return tree.remember(JSON.stringify(['packages', cwd, filters]), async () => {
    const { root, globs } = await workspaceAround(tree, cwd);
    const members = await membersOf(tree, root, globs);
    const wanted = filters.filter((filter) => !filter.startsWith('!'));
    // A filter that cannot be worked out here is read so as to select more, never less.
    const unwanted = filters.flatMap((filter) => (filter.startsWith('!') && !isOpaque(filter) ? filter.slice(1) : []));
    const selected: string[] = [];
    for (const folder of wanted.length > 0 ? new Set([root, ...members]) : members) {
      const name = filters.length > 0 ? String((await readJson(tree, manifestIn(folder))).name ?? '') : '';
      const selects = (filter: string) => (isOpaque(filter) ? folder !== root : names(filter, name, folder, cwd));
      if ((wanted.length === 0 || wanted.some(selects)) && !unwanted.some(selects)) selected.push(folder);
    }
    return selected;
  });
}

export async function workspaceAround(tree: Tree, cwd: string): Promise<{ root: string; globs: string[] }> {
  for (const root of upwards(cwd)) {
    const { workspaces } = await readJson(tree, manifestIn(root));
    const globs = [
      ...asStrings((await pnpmSettings(tree, root)).packages),
      ...asStrings(Array.isArray(workspaces) ? workspaces : asObject(workspaces).packages),
    ];
    if (globs.length > 0) return { root, globs };
  }
  return { root: cwd, globs: [] };
}

function pnpmSettings(tree: Tree, folder: string): Promise<Record<string, unknown>> {
  return tree.remember(`pnpm ${folder}`, async () => {
    const text = (await tree.read(posix.join(folder, 'pnpm-workspace.yaml'))) ?? '';
    try {
      return asObject(parse(text, { logLevel: 'error', uniqueKeys: false }));
    } catch {
      return {};
    }
  });
}

async function membersOf(tree: Tree, root: string, globs: string[]): Promise<string[]> {
  // With no workspace, pnpm and turbo run the one package.
  if (globs.length === 0) return [root];
  const matchers = (negated: boolean) =>
    globs
      .filter((glob) => glob.startsWith('!') === negated)
      .map((glob) => matcher(resolvePath(root, glob.replace(/^!/, '')) ?? ''));
  const [included, excluded] = [matchers(false), matchers(true)];
  return (await tree.list())
    .filter((file) => posix.basename(file) === 'package.json' && !file.includes('node_modules/'))
    .map((file) => posix.dirname(file))
    .filter((folder) => included.some((matches) => matches(folder)) && !excluded.some((matches) => matches(folder)));
}

/** `web...` and `[main]` depend on the dependency graph and on git. */
function isOpaque(filter: string): boolean {
  return filter.includes('...') || filter.includes('[') || filter.includes(UNKNOWN);
}

function names(filter: string, name: string, folder: string, cwd: string): boolean {
  const unscoped = name.replace(/^@[^/]*\//, '');
  const path = resolvePath(cwd, filter.replace(/^\{(.*)\}$/, '$1')) ?? '';
  return [name, unscoped].some(matcher(filter)) || [folder, posix.dirname(folder)].some(matcher(path));
}
