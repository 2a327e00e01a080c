import { posix } from 'node:path';
import { shellWord } from '../../domain/text.ts';
import type { Candidate, Source } from '../candidate.ts';
import { ruffFixes } from '../commands/hazards.ts';
import { PYTHON_MANIFESTS, pythonEnvironment, pythonPackages } from '../environments/python.ts';
import { dig, entriesOf, keysOf, type Project } from '../project.ts';
import { checkTasks } from './task-names.ts';

/** The scripts that Hatch, PDM and Poe run. */
export const pythonScripts: Source = async (project) => {
  const candidates: Candidate[] = [];
  for (const cwd of project.foldersWith('pyproject.toml')) {
    const file = posix.join(cwd, 'pyproject.toml');
    const { tool } = await project.data(file);
    const add = (tasks: unknown, runner: string): void => {
      for (const task of checkTasks(keysOf(tasks)))
        candidates.push({ run: runner + task, cwd, file, place: `script ${task}` });
    };
    add(dig(tool, 'pdm', 'scripts'), 'pdm run ');
    add(dig(tool, 'poe', 'tasks'), 'poe ');
    const hatch = project.has(cwd, 'hatch.toml') ? await project.data(cwd, 'hatch.toml') : dig(tool, 'hatch');
    for (const [name, environment] of entriesOf(dig(hatch, 'envs')))
      add(dig(environment, 'scripts'), name === 'default' ? 'hatch run ' : `hatch run ${shellWord(name)}:`);
  }
  return candidates;
};

/** The tools that a project both installs and has a use for. */
export const pythonTools: Source = async (project) => {
  const candidates: Candidate[] = [];
  for (const cwd of project.foldersWith(...PYTHON_MANIFESTS)) candidates.push(...(await toolsIn(project, cwd)));
  return candidates;
};

async function toolsIn(project: Project, cwd: string): Promise<Candidate[]> {
  const file = posix.join(cwd, PYTHON_MANIFESTS.find((name) => project.has(cwd, name)) ?? '');
  const { tool } = await project.data(cwd, 'pyproject.toml');
  const environment = await pythonEnvironment(project, cwd);
  const packages = new Set([
    ...(await pythonPackages(project, cwd)),
    ...(await pythonPackages(project, environment?.root ?? cwd)),
  ]);
  const configures = (name: string, ...files: string[]) =>
    dig(tool, name) !== undefined || files.some((one) => project.has(cwd, one));
  // With pip, `setup` can add a tool that is configured and not listed.
  const uses = (name: string, ...files: string[]) =>
    configures(name, ...files) && (packages.has(name) || environment?.manager === 'pip');
  const inside = project.paths.filter((path) => cwd === '.' || path.startsWith(`${cwd}/`));
  const hasTests = inside.some((path) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(path));
  const isWorkspace = dig(tool, 'uv', 'workspace') !== undefined && !configures('pytest');
  const mypyTarget =
    dig(tool, 'mypy', 'files') || dig(tool, 'mypy', 'packages') ? '' : project.has(cwd, 'src') ? ' src' : ' .';

  const commands = [
    // Format differs between versions, so this takes the version that the project lists.
    packages.has('ruff') && dig(tool, 'ruff', 'format') !== undefined && 'ruff format --check',
    (uses('black') || packages.has('black')) && 'black --check .',
    (uses('ruff', 'ruff.toml', '.ruff.toml') || packages.has('ruff')) &&
      `ruff check${(await ruffFixes(project, cwd)) ? ' --no-fix' : ''}`,
    uses('flake8', '.flake8') && 'flake8 --extend-exclude .venv',
    uses('mypy', 'mypy.ini', '.mypy.ini') && `mypy${mypyTarget}`,
    uses('pyright', 'pyrightconfig.json') && 'pyright',
    uses('ty', 'ty.toml') && 'ty check',
    hasTests && !isWorkspace && (uses('pytest', 'pytest.ini', 'conftest.py') || packages.has('pytest')) && 'pytest',
  ];
  return commands.flatMap((run) => (run ? { run, cwd, file, place: `which uses ${run.split(' ')[0]}` } : []));
}
