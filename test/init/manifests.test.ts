import { expect, test } from 'vitest';
import { matcher } from '../../src/policy/paths.ts';
import { CI, manifest, propose, runsFor, workflow } from './proposal.ts';

test.each([
  [['package-lock.json'], 'npm ci', 'npm test'],
  [['pnpm-lock.yaml'], 'pnpm install --frozen-lockfile', 'pnpm test'],
  [['yarn.lock'], 'yarn install --frozen-lockfile', 'yarn test'],
  [['yarn.lock', '.yarnrc.yml'], 'yarn install --immutable', 'yarn test'],
  [['bun.lock'], 'bun install --frozen-lockfile', 'bun run test'],
  [[], 'npm install --no-package-lock', 'npm test'],
])('%j means %s and %s', async (files, install, run) => {
  const proposal = await propose({
    ...Object.fromEntries(files.map((file) => [file, ''])),
    'package.json': manifest({ test: 'jest' }, { devDependencies: { jest: '1' } }),
  });
  expect(proposal).toMatchObject({ setup: [install], runs: [run] });
});

test.each(['echo "Error: no test specified" && exit 1', 'echo ok'])('invents nothing from %j', async (script) => {
  const { checks, warnings } = await propose({ 'package.json': manifest({ test: script, dev: 'vite' }) });
  expect(checks).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining('No command was found')]);
});

test('a script that runs the others takes their place', async () => {
  const scripts = { lint: 'eslint .', 'test:unit': 'jest', test: 'npm run lint && npm run test:unit' };
  expect(await runsFor({ 'package.json': manifest(scripts) })).toEqual(['npm test']);
});

test('runs a script that workspaces share once, unless one of them is unfit', async () => {
  const runs = await runsFor({
    'pnpm-lock.yaml': '',
    'pnpm-workspace.yaml': 'packages: [apps/*]',
    'package.json': '{}',
    'apps/a/package.json': manifest({ lint: 'eslint .', test: 'jest', typecheck: 'tsc' }),
    'apps/b/package.json': manifest({ lint: 'eslint .', test: 'playwright test' }),
  });
  expect(runs).toEqual(['pnpm --recursive run lint', 'apps/a$ pnpm run typecheck', 'apps/a$ pnpm test']);
});

test('finds projects in subfolders, but not samples', async () => {
  const { runs, setup } = await propose({
    'my web/package.json': manifest({ test: 'jest' }),
    'my web/package-lock.json': '{}',
    'examples/demo/package.json': manifest({ test: 'jest' }),
    'api/go.mod': '',
    'api/a_test.go': '',
    'api/tool/go.mod': '',
    'api/tool/main.go': '',
    'book/_quarto.yml': 'project: {type: book}',
    'book/sample/_quarto.yml': 'project: {type: book}',
  });
  expect(runs).toEqual([
    'my web$ npm test',
    'api$ gofmt -l . | (! grep .)',
    'api$ go vet ./...',
    'api$ go test ./...',
    'api/tool$ gofmt -l . | (! grep .)',
    'api/tool$ go vet ./...',
    'book$ quarto render',
  ]);
  expect(setup).toEqual(["cd 'my web' && npm ci"]);
});

test('a Cargo workspace is checked once, with the tools that it configures', async () => {
  const runs = await runsFor({
    'Cargo.toml': '[workspace]\nmembers = ["core"]',
    'Cargo.lock': '',
    'rustfmt.toml': '',
    'core/Cargo.toml': '[package]\nname = "core"',
  });
  expect(runs).toEqual(['cargo fmt --all --check', 'cargo test --workspace --locked']);
});

const PROJECT = '[project]\nname = "a"\n[project.optional-dependencies]\ntest = ["pytest>=8"]\ngpu = ["torch"]\n';

test.each([
  ['uv.lock', 'uv sync --locked --extra test', 'uv run --locked --extra test pytest'],
  ['poetry.lock', expect.stringContaining('IN_PROJECT=true poetry install --all-extras'), 'poetry run pytest'],
  ['pdm.lock', expect.stringContaining('PDM_VENV_IN_PROJECT=1 pdm sync'), 'pdm run pytest'],
  ['hatch.toml', 'HATCH_DATA_DIR="$PWD/.hatch" hatch env create', 'HATCH_DATA_DIR="$PWD/.hatch" hatch run pytest'],
  ['README', "python3 -m venv .venv && .venv/bin/pip install -e '.[test]'", 'PATH="$PWD/.venv/bin:$PATH" pytest'],
])('with %s, Python runs in an environment inside the worktree', async (file, install, run) => {
  const proposal = await propose({ [file]: '', 'pyproject.toml': PROJECT, 'tests/test_a.py': '' });
  expect(proposal).toMatchObject({ setup: [install], runs: [run] });
});

test('a target that calls a Python tool runs in the environment, which gets what CI installs', async () => {
  const proposal = await propose({
    'requirements.txt': 'flask',
    Makefile: 'test:\n\tpytest --cov\n',
    [CI]: workflow(['python -m pip install -U pip pytest-cov -r requirements.txt', 'make test']),
  });
  expect(proposal).toMatchObject({
    setup: ['python3 -m venv .venv && .venv/bin/pip install -r requirements.txt pytest-cov pytest'],
    runs: ['PATH="$PWD/.venv/bin:$PATH" make test'],
  });
});

test('reads the scripts of PDM', async () => {
  const scripts = '[tool.pdm.scripts]\nlint = {composite = ["sort"]}\nsort = "isort src"\ntest = {cmd = ["pytest"]}';
  expect(await runsFor({ 'pdm.lock': '', 'pyproject.toml': scripts })).toEqual([
    'pdm run test',
    'pdm run isort --check-only src',
  ]);
});

test.each([
  [{ '.gitignore': '.env*\n!.env.example' }, ['api/.env']],
  [{ 'api/.gitignore': '/.env' }, ['api/.env']],
  [{ '.gitignore': '/.env' }, []],
  [{ '.gitignore': '.env', 'api/.env': 'committed' }, []],
])('with %j, copies %j', async (files, copy) => {
  const { policy } = await propose({ ...files, 'api/.env.example': '', [CI]: workflow(['go test']) });
  expect(policy?.copy).toEqual(copy);
});

test('protects settings, scripts and CI, and neither source nor manifests', async () => {
  const guarded = [CI, 'scripts/a.sh', 'web/scripts/b.js', 'web/eslint.config.mjs', 'tooling/eslint/package.json'];
  const free = ['package.json', 'web/package.json', 'web/src/scripts/menu.ts', 'web/src/a.test.ts'];
  const files = Object.fromEntries([...guarded, ...free].map((path) => [path, '{}']));
  const { policy } = await propose({ ...files, [CI]: workflow(['go test']) });
  expect(policy?.protect).toHaveLength(5);
  expect([...guarded, ...free, 'new/eslint.config.js'].filter(matcher(policy?.protect ?? []))).toEqual([
    ...guarded,
    'new/eslint.config.js',
  ]);
});

test('writes base and reports only when asked', async () => {
  const files = { [CI]: workflow(['go test']) };
  expect((await propose(files)).text).not.toMatch(/^(base|reports):/m);
  expect((await propose(files, { base: '1.0', reports: false })).policy).toMatchObject({ base: '1.0', reports: null });
});

test('format is checked only with a Ruff that the project lists', async () => {
  const files = { 'pyproject.toml': '[tool.ruff.format]' };
  expect((await runsFor(files)).join()).not.toContain('ruff format');
  expect((await runsFor({ ...files, 'requirements.txt': 'ruff==0.9' })).join()).toContain('ruff format --check');
});
