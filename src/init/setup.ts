import { posix } from 'node:path';
import { shellWord } from '../domain/text.ts';
import { programsOf } from './commands/tools.ts';
import { isNode, isPython } from './environments/enter.ts';
import { nodeEnvironment } from './environments/node.ts';
import { packageName, pipArguments, pythonEnvironment, pythonPackages } from './environments/python.ts';
import type { Examined } from './examine.ts';
import type { Project } from './project.ts';

export interface Install {
  run: string;
  /** The lock file or manifest that calls for it. */
  file: string;
}

/** Go and Cargo are absent because they fetch what they need as they build. */
const OTHER_LOCKS = {
  'Gemfile.lock': 'bundle install',
  'composer.lock': 'composer install --no-interaction',
  'renv.lock': "Rscript -e 'renv::restore(prompt = FALSE)'",
};

/** One install for each lock file at the root, and for each other project that a check runs in. */
export async function proposeSetup(project: Project, checks: readonly Examined[]): Promise<Install[]> {
  const calls = checks.flatMap((check) => check.calls);
  const installs = new Map<string, string>();
  const add = (file: string, run: string): void => {
    const folder = posix.dirname(file);
    installs.set(file, folder === '.' ? run : `cd ${shellWord(folder.replace(/^-/, './-'))} && ${run}`);
  };

  for (const folder of new Set(['.', ...calls.map(({ cwd }) => cwd)])) {
    const here = calls.filter(({ cwd }) => cwd === folder);
    const node = await nodeEnvironment(project, folder);
    const usesNode = here.some((call) => isNode(call) || /^(node|npm|npx|pnpm|yarn|bunx?)$/.test(call.words[0] ?? ''));
    if (node?.install && (usesNode || !node.file.endsWith('package.json'))) add(node.file, node.install);

    const python = await pythonEnvironment(project, folder);
    const usesPython =
      here.some(isPython) || checks.some(({ cwd, run }) => cwd === folder && python && run.includes(python.exec));
    if (python && (usesPython || python.file.endsWith('.lock'))) {
      const packages = python.manager === 'pip' ? await pipPackages(project, python.root, checks) : undefined;
      if (packages?.length === 0) add(python.file, 'python3 -m venv .venv');
      else add(python.file, [python.install, ...(packages ?? []).map(shellWord)].join(' '));
    }

    for (const [lock, run] of Object.entries(OTHER_LOCKS)) {
      const root = project.nearest(folder, lock);
      if (root !== undefined) add(posix.join(root, lock), run);
    }
  }
  return [...installs].map(([file, run]) => ({ file, run }));
}

/** The project's own, then those that only CI names, then any tool that a check runs and nothing names. */
async function pipPackages(project: Project, root: string, checks: readonly Examined[]): Promise<string[]> {
  const own = await pipArguments(project, root);
  const known = new Set(['pip', 'unittest', ...(await pythonPackages(project, root))]);
  const here = checks.filter(({ cwd }) => root === '.' || `${cwd}/`.startsWith(`${root}/`));
  const tools = programsOf('python');
  const fromCi = here.flatMap(({ pipInstalls = [] }) => pipInstalls.flat());
  const called = here.flatMap(({ calls }) =>
    calls.flatMap(({ words: [program = ''] }) => (tools.has(program) ? program : [])),
  );
  const wanted = [...fromCi, ...called.map((program) => program.replace('sphinx-build', 'sphinx'))];
  return [...own, ...wanted.filter((name) => known.size < known.add(packageName(name)).size)];
}
