/** Each environment is made inside the project's folder, so that a private worktree never imports from the checkout. */
import { posix } from 'node:path';
import { shellWord } from '../../domain/text.ts';
import { upwards } from '../../services/recipes/paths.ts';
import { programsOf } from '../commands/tools.ts';
import { type Data, dig, entriesOf, keysOf, type Project, textsOf } from '../project.ts';

export const PYTHON_LOCKS = ['uv.lock', 'poetry.lock', 'pdm.lock'];
export const PYTHON_MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt'];

/** Hatch would keep its environments in the user's home. */
export const HATCH_HERE = 'HATCH_DATA_DIR="$PWD/.hatch"';

const FOR_DEVELOPMENT = /^(dev|develop(ment)?|tests?|testing|lint(ing)?|typ(es|ing)|ci)$/;
const REQUIREMENTS =
  /^((dev|tests?)[-_]requirements|requirements([-_/](base|dev|tests?|testing|lint|typing|ci))?)\.txt$/;

export interface PythonEnvironment {
  root: string;
  manager: 'uv' | 'poetry' | 'pdm' | 'hatch' | 'pip';
  file: string;
  /** For pip, the packages are added to it. */
  install: string;
  /** What goes before a command to run it in the environment. */
  exec: string;
}

export async function pythonEnvironment(project: Project, folder: string): Promise<PythonEnvironment | undefined> {
  const root = project.nearest(folder, ...PYTHON_LOCKS) ?? project.nearest(folder, ...PYTHON_MANIFESTS);
  if (root === undefined) return undefined;
  const manifest = await project.data(root, 'pyproject.toml');
  const lock = PYTHON_LOCKS.find((name) => project.has(root, name));
  const written = lock ?? PYTHON_MANIFESTS.find((name) => project.has(root, name)) ?? '';
  const place = { root, file: posix.join(root, written) };
  const uses = (name: string) => (lock ? lock === `${name}.lock` : dig(manifest, 'tool', name) !== undefined);
  const extras = optionsFor('--extra', developmentSets(dig(manifest, 'project', 'optional-dependencies')));

  if (uses('uv')) {
    const defaults = textsOf(dig(manifest, 'tool', 'uv', 'default-groups') ?? 'dev');
    const groups = developmentSets(manifest['dependency-groups']).filter((group) => !defaults.includes(group));
    // Without --locked, uv rewrites a lock file that is out of date. A member may not know the root's extras.
    const locked = lock ? ' --locked' : '';
    const options = `${locked}${extras}${optionsFor('--group', groups)}`;
    const members = dig(manifest, 'tool', 'uv', 'workspace') ? ' --all-packages' : '';
    const atRoot = project.nearest(folder, 'pyproject.toml') === root;
    return {
      ...place,
      manager: 'uv',
      install: `uv sync${options}${members}`,
      exec: `uv run${atRoot ? options : locked}`,
    };
  }
  if (uses('poetry')) {
    // Poetry installs into whatever environment is active.
    const here = 'env -u VIRTUAL_ENV -u CONDA_PREFIX POETRY_VIRTUALENVS_IN_PROJECT=true';
    const install = `${here} poetry install${extras && ' --all-extras'}`;
    return { ...place, manager: 'poetry', install, exec: 'poetry run' };
  }
  if (lock === 'pdm.lock' || dig(manifest, 'tool', 'pdm', 'scripts')) {
    const install = `PDM_IGNORE_ACTIVE_VENV=1 PDM_VENV_IN_PROJECT=1 pdm ${lock ? 'sync' : 'install'}`;
    return { ...place, manager: 'pdm', install, exec: 'pdm run' };
  }
  if (dig(manifest, 'tool', 'hatch', 'envs') || project.has(root, 'hatch.toml'))
    return { ...place, manager: 'hatch', install: `${HATCH_HERE} hatch env create`, exec: `${HATCH_HERE} hatch run` };

  // A checkout with no .venv falls back on the environment that its user has active.
  const up = upwards(folder).indexOf(root);
  const exec = `PATH="$PWD/${'../'.repeat(up)}.venv/bin:$PATH"`;
  return { ...place, manager: 'pip', install: 'python3 -m venv .venv && .venv/bin/pip install', exec };
}

/** What pip must be given to install the project and what it is developed with. */
export async function pipArguments(project: Project, root: string): Promise<string[]> {
  const manifest = await project.data(root, 'pyproject.toml');
  const extras = developmentSets(dig(manifest, 'project', 'optional-dependencies'));
  const isPackage = manifest.project || manifest['build-system'] || project.has(root, 'setup.py');
  const groups = manifest['dependency-groups'];
  return [
    ...(isPackage ? ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.'] : []),
    ...requirementFiles(project, root).flatMap((file) => ['-r', file]),
    ...developmentSets(groups).flatMap((group) => textsOf(dig(groups, group))),
  ];
}

/** The packages that a folder's manifest and requirements ask for, in any group. */
export async function pythonPackages(project: Project, folder: string): Promise<Set<string>> {
  const manifest = await project.data(folder, 'pyproject.toml');
  const files = await Promise.all(
    requirementFiles(project, folder).map((file) => project.read(posix.join(folder, file))),
  );
  const requirements = [...declaredIn(manifest), ...files.flatMap((text) => text?.split('\n') ?? [])];
  return new Set(requirements.map(packageName));
}

function declaredIn(manifest: Data): string[] {
  const sets = (...keys: string[]) => entriesOf(dig(manifest, ...keys)).map(([, set]) => set);
  const poetry = ['dependencies', 'dev-dependencies'].map((key) => dig(manifest, 'tool', 'poetry', key));
  const poetryGroups = sets('tool', 'poetry', 'group').map((group) => dig(group, 'dependencies'));
  const lists = [
    dig(manifest, 'project', 'dependencies'),
    dig(manifest, 'tool', 'uv', 'dev-dependencies'),
    dig(manifest, 'tool', 'hatch', 'envs', 'default', 'dependencies'),
    ...sets('project', 'optional-dependencies'),
    ...sets('dependency-groups'),
    ...sets('tool', 'pdm', 'dev-dependencies'),
  ];
  return [...lists.flatMap(textsOf), ...[...poetry, ...poetryGroups].flatMap(keysOf)];
}

function requirementFiles(project: Project, folder: string): string[] {
  const prefix = folder === '.' ? '' : `${folder}/`;
  const inside = project.paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  return inside.filter((path) => REQUIREMENTS.test(path));
}

/** The extras or groups that hold what the checks need. */
function developmentSets(sets: unknown): string[] {
  const tools = programsOf('python');
  const holdsTool = (set: unknown) => textsOf(set).some((requirement) => tools.has(packageName(requirement)));
  return entriesOf(sets).flatMap(([name, set]) => (FOR_DEVELOPMENT.test(name) || holdsTool(set) ? name : []));
}

function optionsFor(option: string, values: string[]): string {
  return values.map((value) => ` ${option} ${shellWord(value)}`).join('');
}

export function packageName(requirement: string): string {
  return /^[\w.-]*/.exec(requirement.trim().toLowerCase())?.[0] ?? '';
}
