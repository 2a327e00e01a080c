import { posix } from 'node:path';
import { asObject, asStrings, packageAround, readJson } from './manifests.ts';
import { Options } from './options.ts';
import { followScript, followScripts } from './package-scripts.ts';
import { matcher, moveTo } from './paths.ts';
import { type Follower, partOf, type Trail } from './trail.ts';
import { selectPackages, workspaceAround } from './workspaces.ts';

/** npm-run-all's patterns are globs with `:` in the place of `/`. */
export const followRunAll: Follower = async (args, cwd, trail) => {
  const folder = await packageAround(trail.tree, cwd);
  for (const task of new Options(args, '--max-parallel --npm-path').operands) {
    const matches = matcher((task.split(' ')[0] ?? '').replaceAll(':', '/'));
    await followScripts((name) => matches(name.replaceAll(':', '/')), { folder }, trail);
  }
};

export const followConcurrently: Follower = async (args, cwd, trail) => {
  for (const command of new Options(args, '-n --names -c --prefix-colors -p --prefix -s --success -m').operands) {
    const script = /^(?:npm|pnpm|yarn|bun):([^\s(]+)/.exec(command)?.[1];
    if (script === undefined) await trail.shell(command, { cwd });
    else await followScripts(matcher(script), { folder: await packageAround(trail.tree, cwd) }, trail);
  }
};

export const followLerna: Follower = async (args, cwd, trail) => {
  const options = new Options(args, '--scope --ignore --concurrency');
  const [command, name] = options.operands;
  if (command === 'run' && name)
    await followScript(name, [], { folder: cwd, filters: options.values('--scope') }, trail);
};

export const followTurbo: Follower = async (args, from, trail) => {
  const options = new Options(args, '-F --filter --cwd --concurrency --cache-dir --output-logs --log-order --env-mode');
  const { root } = await workspaceAround(trail.tree, moveTo(from, options.values('--cwd')));
  const tasks = options.operands.slice(options.operands[0] === 'run' ? 1 : 0);
  for (const task of tasks) await followTask(task, root, options.values('-F --filter'), trail);
};

/** A task is `build`, `web#build`, `//#build` for the root's, or `^build` for that of a package's dependencies. */
async function followTask(task: string, root: string, inherited: string[], trail: Trail): Promise<void> {
  const [name = '', owner] = task.replace(/^\^/, '').split('#').reverse();
  const filters = owner !== undefined ? [owner] : task.startsWith('^') ? [] : inherited;
  if (!(await trail.isNew('turbo', name, root, filters))) return;
  const packages = owner === '//' ? { folder: root } : { folder: root, filters };
  await followScript(name, [], packages, trail);

  for (const folder of [root, ...(await selectPackages(trail.tree, root, filters))]) {
    for (const [key, definition] of await noteTask(name, folder, trail)) {
      if (key === `//#${name}`) await followTask(key, root, filters, trail);
      for (const dependency of asStrings(asObject(definition).dependsOn))
        await followTask(dependency, root, filters, trail);
    }
  }
}

/** The entries for a task in one folder's turbo.json. */
async function noteTask(name: string, folder: string, trail: Trail): Promise<[string, unknown][]> {
  const content = await trail.note(['turbo', name, folder], async (tree) => {
    const file = await tree.first(['turbo.json', 'turbo.jsonc'].map((config) => posix.join(folder, config)));
    if (file === undefined) return undefined;
    const { tasks, pipeline } = await readJson(tree, file);
    const entries = Object.entries(asObject(tasks ?? pipeline)).filter(([key]) => key.split('#').at(-1) === name);
    return partOf(
      file,
      `the task "${name}"`,
      entries.length > 0 ? JSON.stringify(Object.fromEntries(entries)) : undefined,
    );
  });
  return Object.entries(JSON.parse(content ?? '{}'));
}
