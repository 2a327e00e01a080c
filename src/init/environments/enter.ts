import { parseShell, wordText } from '../../domain/shell.ts';
import { shellWord } from '../../domain/text.ts';
import type { Candidate } from '../candidate.ts';
import type { Call } from '../commands/trace.ts';
import { keysOf, type Project } from '../project.ts';
import { nodeEnvironment } from './node.ts';
import { HATCH_HERE, pythonEnvironment, pythonPackages } from './python.ts';

const PYTHON_RUNNERS = ['uv', 'uvx', 'poetry', 'pdm', 'hatch', 'pipx', 'pipenv'];

/** A bare `pytest` is whichever the caller has active, and a bare `eslint` is none. This picks the project's own. */
export async function inEnvironment(project: Project, candidate: Candidate, calls: Call[]): Promise<string> {
  const { files, standsFor } = candidate;
  // What a command stands for, such as a hook, has an environment of its own.
  const own = standsFor === undefined ? calls : calls.slice(0, 1);
  const run = (await inNode(project, candidate, own)) ?? (await inPython(project, candidate, own)) ?? candidate.run;
  if (!files) return run;
  return `git ls-files -z -- ${files.map(shellWord).join(' ')} | xargs -0 ${run.replace(/^(?=\w+=)/, 'env ')}`;
}

export function isPython({ words: [program], tool }: Call): boolean {
  return tool?.language === 'python' || program === 'python' || program === 'coverage';
}

export function isNode({ words: [program], tool }: Call): boolean {
  return program !== 'node' && program !== 'bun' && ['js', 'css', 'browser'].includes(tool?.language ?? '');
}

async function inNode(project: Project, { run, cwd }: Candidate, [first]: Call[]): Promise<string | undefined> {
  const node = await nodeEnvironment(project, cwd);
  const program = soleProgram(run);
  if (!node || !program || first?.words[0] !== program) return undefined;
  const installed = keysOf((await project.data(node.root, 'package.json')).devDependencies);
  const isInstalled = isNode(first) || (installed.includes(program) && program !== node.manager);
  return isInstalled ? `${node.exec} ${run}` : undefined;
}

async function inPython(project: Project, { run, cwd }: Candidate, calls: Call[]): Promise<string | undefined> {
  const program = soleProgram(run);
  if (program === 'hatch') return `${HATCH_HERE} ${run}`;
  const python = await pythonEnvironment(project, cwd);
  if (!python || calls.some(({ words }) => PYTHON_RUNNERS.includes(words[0] ?? ''))) return undefined;
  const packages = await pythonPackages(project, python.root);
  if (!calls.some(isPython) && !(program && packages.has(program))) return undefined;
  if (program) return `${python.exec} ${run}`;
  return python.manager === 'pip'
    ? `export ${python.exec}; ${run}`
    : `${python.exec} bash -eo pipefail -c ${shellWord(run)}`;
}

/** The program of a command that a runner can be put before. */
function soleProgram(run: string): string | undefined {
  const [only, ...others] = parseShell(run);
  const isPlain = only?.kind === 'command' && only.assignments.length + only.keywords.length + others.length === 0;
  return isPlain ? wordText(only.words[0] ?? []) : undefined;
}
