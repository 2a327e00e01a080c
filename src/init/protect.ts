import { posix } from 'node:path';
import { plain, some } from '../domain/text.ts';
import { programsOf } from './commands/tools.ts';
import { keysOf, type Project } from './project.ts';

const CI = ['.github/workflows', '.github/actions', '.github/scripts', 'ci', '.gitlab-ci.yml'];

/** The names of files that decide what a linter, a type checker or a test runner reports. */
const SETTINGS: [pattern: RegExp, glob: string][] = [
  '.pre-commit-config.yaml lefthook.y*ml .lefthook.y*ml lefthook.toml turbo.json nx.json',
  'eslint.config.* .eslintrc* .eslintignore .oxlintrc.json .oxfmtrc.json biome.json* .stylelintrc* stylelint.config.*',
  'prettier.config.* .prettierrc* .prettierignore tsconfig*.json',
  'vitest.config.* vitest.workspace.* jest.config.* playwright.config.* .mocharc.* .nycrc* .c8rc*',
  'ruff.toml .ruff.toml .flake8 .pylintrc mypy.ini .mypy.ini pyrightconfig.json ty.toml',
  'pytest.ini conftest.py tox.ini noxfile.py .coveragerc',
  '.golangci.* rustfmt.toml .rustfmt.toml clippy.toml .clippy.toml .rubocop.yml .lintr',
]
  .flatMap((line) => line.split(' '))
  .map((glob) => [new RegExp(`^${glob.replaceAll('.', '\\.').replaceAll('*', '.*')}$`), glob]);

const SHARED_SETTINGS =
  /^(tooling|(eslint|prettier|typescript|jest|vitest|biome)-config.*|config-(eslint|typescript)|tsconfig)$/;
const MANIFESTS = ['package.json', 'pyproject.toml', 'go.mod', 'Cargo.toml'];

/** Globs for the files with which a branch could weaken a check and leave its command alone. */
export function proposeProtect(project: Project): string[] {
  const projects = new Set(['.', ...project.foldersWith(...MANIFESTS)]);
  const scripts = [...projects].map((folder) => posix.join(folder, 'scripts'));
  const shared = project.foldersWith('package.json').flatMap((folder) => {
    const parts = folder.split('/');
    const at = parts.findIndex((part) => SHARED_SETTINGS.test(part));
    return at < 0 ? [] : parts.slice(0, at + 1).join('/');
  });
  const places = [...new Set([...CI, ...shared, ...scripts])].filter((path) => project.has(path));
  const isWithin = (path: string) => places.some((place) => path.startsWith(`${place}/`));
  const whole = places.filter((place) => !isWithin(place));

  // A test suite's own settings count, though its folder holds no project.
  const paths = [...project.ownPaths(), ...project.paths.filter((path) => /(^|\/)tests?\/conftest\.py$/.test(path))];
  const names = [...new Set(paths.filter((path) => !isWithin(path)).map((path) => posix.basename(path)))];
  // At any depth, since a new file in a subfolder overrides the one above it.
  const settings = SETTINGS.flatMap(([pattern, glob]) =>
    names.some((name) => pattern.test(name)) ? `**/${glob}` : [],
  );
  const globs = whole.map((place) => (project.paths.includes(place) ? literal(place) : `${literal(place)}/**`));
  return [...globs, ...settings];
}

/** `protect` takes whole files, and this one also changes with every dependency. */
export async function warnOfUnprotected(project: Project): Promise<void> {
  for (const folder of project.foldersWith('pyproject.toml')) {
    const file = posix.join(folder, 'pyproject.toml');
    const tools = keysOf((await project.data(file)).tool).filter(
      (name) => programsOf('python').has(name) && name !== 'hatch',
    );
    if (tools.length === 0) continue;
    project.warn(
      `${file} holds the settings of ${some(tools)}. It is not under \`protect\`, where each change to a dependency would raise a flag.`,
    );
  }
}

function literal(path: string): string {
  return [...path].map((char) => (char !== plain(char) || /[\n*?[\]{}()!\\]/.test(char) ? '?' : char)).join('');
}
