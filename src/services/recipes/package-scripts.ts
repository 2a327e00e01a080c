import { posix } from 'node:path';
import { shellWord } from '../../domain/text.ts';
import { manifestIn, scriptsIn } from './manifests.ts';
import { upwards } from './paths.ts';
import { partOf, type Trail } from './trail.ts';
import type { Tree } from './tree.ts';
import { selectPackages } from './workspaces.ts';

/** Settings that decide how a script runs, or whether it does, by the file that holds them. */
const SETTINGS = {
  '.npmrc': ['script-shell', 'ignore-scripts', 'enable-pre-post-scripts'],
  'pnpm-workspace.yaml': ['scriptShell', 'ignoreScripts', 'enablePrePostScripts'],
};

/** One package, or the workspace packages that some filters select from there. */
export interface Packages {
  folder: string;
  filters?: string[];
}

export async function foldersOf(tree: Tree, { folder, filters }: Packages): Promise<string[]> {
  return filters ? selectPackages(tree, folder, filters) : [folder];
}

/** Follows a script with its pre and post scripts, and says whether any of the packages has it. */
export async function followScript(name: string, args: string[], packages: Packages, trail: Trail): Promise<boolean> {
  let found = false;
  for (const folder of await foldersOf(trail.tree, packages)) {
    const script = await noteScript(name, folder, packages, trail);
    if (script === undefined) continue;
    found = true;
    await noteSettings(folder, trail);
    await trail.shell([script, ...args.map(shellWord)].join(' '), { cwd: folder });
    for (const hook of [`pre${name}`, `post${name}`]) {
      await trail.shell((await noteScript(hook, folder, packages, trail)) ?? '', { cwd: folder });
    }
  }
  return found;
}

/** Follows every script whose name passes the test. */
export async function followScripts(matches: (name: string) => boolean, packages: Packages, trail: Trail) {
  for (const folder of await foldersOf(trail.tree, packages)) {
    for (const name of Object.keys(await scriptsIn(trail.tree, folder)).filter(matches)) {
      if (await trail.isNew('script', name, packages)) await followScript(name, [], packages, trail);
    }
  }
}

/** To the check, a package that has left the workspace has lost its scripts, though its file is the same. */
function noteScript(name: string, folder: string, packages: Packages, trail: Trail): Promise<string | undefined> {
  return trail.note(['script', name, folder, packages], async (tree) => {
    const script = (await foldersOf(tree, packages)).includes(folder) && (await scriptsIn(tree, folder))[name];
    return partOf(manifestIn(folder), `the script "${name}"`, typeof script === 'string' ? script : undefined);
  });
}

async function noteSettings(folder: string, trail: Trail): Promise<void> {
  for (const above of upwards(folder)) {
    if (!(await trail.isNew('settings', above))) return;
    for (const [name, keys] of Object.entries(SETTINGS)) {
      const file = posix.join(above, name);
      for (const key of keys) {
        const value = await trail.note(['setting', file, key], async (tree) =>
          partOf(file, `the setting "${key}"`, settingIn((await tree.read(file)) ?? '', key)),
        );
        if (value?.includes('/')) await trail.run([value], above);
      }
    }
  }
}

function settingIn(text: string, key: string): string | undefined {
  const settings = text.split('\n').map((line) => line.replace(/["']/g, '').split(/[=:](.*)/, 2));
  const setting = settings.findLast(([name]) => name?.trim() === key);
  return setting && (setting[1]?.trim() ?? 'true');
}
