import { posix } from 'node:path';
import { manifestIn, readJson } from '../../services/recipes/manifests.ts';
import { selectPackages, workspaceAround } from '../../services/recipes/workspaces.ts';
import type { Candidate, Source } from '../candidate.ts';
import { nodeEnvironment } from '../environments/node.ts';
import { dig, keysOf, type Project, textOf } from '../project.ts';
import { checkTasks } from './task-names.ts';

/** The scripts of each package. Those that the members of a workspace share are run together. */
export const packageScripts: Source = async (project) => {
  const candidates: Candidate[] = [];
  const seen = new Set<string>();
  for (const folder of project.foldersWith('package.json')) {
    if (seen.has(folder)) continue;
    const members = await membersOf(project, folder);
    for (const member of members) seen.add(member);
    for (const script of checkTasks(await scriptsOf(project, folder)))
      candidates.push(await runScript(project, folder, script));
    candidates.push(...(await acrossWorkspace(project, folder, members)));
  }
  return candidates;
};

async function acrossWorkspace(project: Project, root: string, members: string[]): Promise<Candidate[]> {
  const scripts = await Promise.all(members.map((member) => scriptsOf(project, member)));
  const environment = await nodeEnvironment(project, root);
  const turbo = await readJson(project.tree, posix.join(root, 'turbo.json'));
  const candidates: Candidate[] = [];
  for (const script of checkTasks([...new Set(scripts.flat())])) {
    const owners = members.filter((_, index) => scripts[index]?.includes(script));
    const runner = dig(turbo.tasks ?? turbo.pipeline, script)
      ? `${environment?.exec} turbo run`
      : environment?.runInEach;
    const place = `the workspaces' script ${script}`;
    const parts = await Promise.all(owners.map((owner) => runScript(project, owner, script)));
    const together = { run: `${runner} ${script}`, cwd: root, file: manifestIn(root), place, parts };
    candidates.push(...(runner && parts.length > 1 ? [together] : parts));
  }
  return candidates;
}

async function runScript(project: Project, cwd: string, script: string): Promise<Candidate> {
  const manager = (await nodeEnvironment(project, cwd))?.manager;
  const text = textOf(dig(await project.data(manifestIn(cwd)), 'scripts', script));
  // `bun test` is bun's own runner, whatever the script says.
  const run = script === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${script}`;
  // Create React App watches unless it is told that this is CI.
  const env = text.includes('react-scripts test') ? { CI: 'true' } : undefined;
  return { run, cwd, env, file: manifestIn(cwd), place: `script ${script}` };
}

async function membersOf(project: Project, folder: string): Promise<string[]> {
  // Read here too, so that a broken one is reported.
  await project.data(folder, 'pnpm-workspace.yaml');
  project.tree.renewBudget();
  const { root, globs } = await workspaceAround(project.tree, folder);
  if (root !== folder || globs.length === 0) return [];
  const own = new Set(project.foldersWith('package.json'));
  return (await selectPackages(project.tree, root, [])).filter((member) => member !== root && own.has(member));
}

async function scriptsOf(project: Project, folder: string): Promise<string[]> {
  return keysOf((await project.data(manifestIn(folder))).scripts);
}
