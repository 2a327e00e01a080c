import { parseShell, wordText } from '../../domain/shell.ts';
import { shellWord } from '../../domain/text.ts';
import type { Candidate } from '../candidate.ts';
import { runsHooks } from '../commands/hazards.ts';
import type { Call } from '../commands/trace.ts';
import { keysOf, type Project } from '../project.ts';
import { nodeEnvironment } from './node.ts';
import { HATCH_HERE, pythonEnvironment, pythonPackages } from './python.ts';

const PYTHON_RUNNERS = ['uv', 'uvx', 'poetry', 'pdm', 'pipx', 'pipenv'];

/** A bare `pytest` is whichever the caller has active, and a bare `eslint` is none. This picks the project's own. */
export async function inEnvironment(project: Project, candidate: Candidate, calls: readonly Call[]): Promise<string> {
  const run = await withRunner(project, candidate, calls);
  return candidate.files ? `git ls-files -z -- ${candidate.files.map(shellWord).join(' ')} | xargs -0 ${run}` : run;
}

export function isPython({ words: [program], tool }: Call): boolean {
  return tool?.language === 'python' || program === 'python' || program === 'coverage';
}

export function isNode({ words: [program], tool }: Call): boolean {
  return program !== 'node' && program !== 'bun' && ['js', 'css', 'browser'].includes(tool?.language ?? '');
}

async function withRunner(project: Project, candidate: Candidate, calls: readonly Call[]): Promise<string> {
  const { run, cwd } = candidate;
  const script = parseShell(run);
  const [only] = script;
  const isSimple =
    script.length === 1 && only?.kind === 'command' && only.assignments.length + only.keywords.length === 0;
  const program = isSimple ? wordText(only.words[0] ?? []) : '';
  if (program === 'hatch') return `${HATCH_HERE} ${run}`;

  const node = await nodeEnvironment(project, cwd);
  const [first] = calls;
  if (node && first?.words[0] === program) {
    const installed = keysOf((await project.data(node.root, 'package.json')).devDependencies);
    if (isNode(first) || installed.includes(program)) return `${node.exec} ${run}`;
  }

  const python = await pythonEnvironment(project, cwd);
  if (!python) return run;
  const own = candidate.standsFor === undefined ? calls : calls.slice(0, 1);
  if (own.some(({ words }) => PYTHON_RUNNERS.includes(words[0] ?? ''))) return run;
  const packages = await pythonPackages(project, python.root);
  if (
    !own.some(
      (call) => isPython(call) || (runsHooks(call) && packages.has(call.words[0] ?? '')) || packages.has(program),
    )
  )
    return run;
  if (python.manager === 'pip')
    return isSimple && !candidate.files ? `${python.exec} ${run}` : withExport(python.exec, candidate);
  return isSimple ? `${python.exec} ${run}` : `${python.exec} bash -eo pipefail -c ${shellWord(run)}`;
}

function withExport(assignment: string, { run, files }: Candidate): string {
  return files ? `env ${assignment} ${run}` : `export ${assignment}; ${run}`;
}
