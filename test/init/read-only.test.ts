import { expect, test } from 'vitest';
import { CI, manifest, propose, runsFor, workflow } from './proposal.ts';

test("prefers the project's own read-only script, and warns of the one that writes", async () => {
  const { runs, warnings, text } = await propose({
    'package.json': manifest({ format: 'prettier --write .', 'format:check': 'prettier --check src' }),
  });
  expect(runs).toEqual(['npm run format:check']);
  expect(warnings).toEqual([
    '`npm run format` (package.json, script format) is not a check: it changes files (prettier --write .).',
  ]);
  expect(text).not.toContain('--write');
});

test.each([
  ['eslint --fix "src/**/*.ts"', "npx --no-install eslint 'src/**/*.ts'"],
  ['prettier -w .', 'npx --no-install prettier --check .'],
  ['prettier .', 'npx --no-install prettier --check .'],
  ['biome check --write --unsafe', 'npx --no-install biome check'],
  ['jest --watchAll', 'npx --no-install jest'],
  ['vitest watch', 'npx --no-install vitest'],
  ['tsc -w --noEmit', 'npx --no-install tsc --noEmit'],
  ['ruff format src', 'ruff format --check src'],
  ['python -m black', 'black --check .'],
  ['cargo fmt --all', 'cargo fmt --check --all'],
  ['gofmt -s -w .', 'gofmt -l -s . | (! grep .)'],
  ['gofmt -l .', 'gofmt -l . | (! grep .)'],
])('with no such script, %s behind make, npm and a file becomes %s', async (command, readOnly) => {
  const { runs, warnings, checks } = await propose({
    Makefile: 'lint:\n\tnpm run inner\n',
    'package.json': manifest({ inner: 'sh run.sh' }),
    'run.sh': command,
  });
  expect(runs).toEqual([readOnly]);
  expect(checks[0]?.source).toBe('Makefile, target lint, made read-only');
  expect(warnings).toEqual([expect.stringContaining('`make lint` (Makefile, target lint) is not a check')]);
});

test.each(['vitest', 'jest --watchAll=false', 'cargo fmt -- --check', 'test -z "$(gofmt -l .)"', 'go test -v'])(
  '%s is fit as it is',
  async (command) => {
    expect(await propose({ 'package.json': manifest({ test: command }) })).toMatchObject({
      runs: ['npm test'],
      warnings: [],
    });
  },
);

test.each([
  ['--write', 'web$ npx --no-install prettier --check .'],
  ['--check', 'npm run format'],
])('sees the %s that turbo hands to each package', async (option, run) => {
  const runs = await runsFor({
    'package-lock.json': '{}',
    'package.json': manifest({ format: `turbo run format -- ${option}` }, { workspaces: ['web'] }),
    'web/package.json': manifest({ format: 'prettier .' }),
  });
  expect(runs).toEqual([run]);
});

test('a bare ruff check writes when its settings say so', async () => {
  const runs = await runsFor({
    'uv.lock': '',
    'pyproject.toml': '[tool.ruff]\nfix = true',
    [CI]: workflow(['uv run ruff check']),
  });
  expect(runs).toEqual(['uv run --locked ruff check --no-fix']);
});

test('looks into a tox environment', async () => {
  const { warnings } = await propose({
    'tox.ini': '[testenv]\ncommands = pytest\n[testenv:style]\ndeps = black\ncommands =\n  black {posargs:src}\n',
    [CI]: workflow(['tox -e style']),
  });
  expect(warnings).toContainEqual(expect.stringContaining('changes files (black src)'));
});

test('runs the pre-commit hooks that only read, also where CI runs them all', async () => {
  const { policy, warnings } = await propose({
    'uv.lock': '',
    'pyproject.toml': '[dependency-groups]\ndev = ["ruff", "pre-commit"]',
    [CI]: workflow(['uv run pre-commit run --all-files']),
    '.pre-commit-config.yaml': `repos:
  - repo: hosted
    hooks:
      - id: check-yaml
      - id: end-of-file-fixer
      - id: no-commit-to-branch
      - id: typos
      - id: ruff-format
      - id: ruff
      - { id: black, args: [--check] }
      - { id: isort, stages: [manual] }
  - repo: local
    hooks: [{ id: tidy-up, entry: ./tidy.sh }]`,
    'tidy.sh': 'eslint --fix',
  });
  expect(policy?.checks[0]).toMatchObject({
    run: 'uv run --locked pre-commit run --all-files',
    env: { SKIP: 'end-of-file-fixer,typos,ruff-format,tidy-up,no-commit-to-branch' },
  });
  expect(warnings[0]).toContain('not run: end-of-file-fixer, typos, ruff-format, tidy-up.');
});

test('pre-commit is no check when every hook would be skipped', async () => {
  const config = 'repos: [{repo: hosted, hooks: [{id: trailing-whitespace}]}]';
  expect(await runsFor({ '.pre-commit-config.yaml': config })).toEqual([]);
});

test('runs lefthook commands over all the files that their glob names', async () => {
  const runs = await runsFor({
    'package.json': '{}',
    'lefthook.yml': `
pre-commit:
  commands:
    format: { glob: "*.{js,ts}", run: "prettier --write {staged_files}" }
pre-push:
  jobs: [{ group: { jobs: [{ run: go test ./... }] } }]
commit-msg:
  commands: { lint: { run: "commitlint --edit {1}" } }`,
  });
  expect(runs).toEqual([
    'go test ./...',
    "git ls-files -z -- '*.js' '*.ts' | xargs -0 npx --no-install prettier --check",
  ]);
});

test('a Quarto site that is rendered into the tree is commented out', async () => {
  const { runs, text } = await propose({ '_quarto.yml': 'project: {output-dir: docs}', 'docs/index.html': '' });
  expect(runs).toEqual([]);
  expect(text).toContain('it changes files (quarto render)');
});

test('warns of what a Quarto render would add to .gitignore or freeze', async () => {
  const book = { '_quarto.yml': 'execute: {freeze: auto}' };
  expect((await propose({ ...book, '.gitignore': '/.quarto/\n**/*.quarto_ipynb\n' })).warnings).toEqual([]);
  expect(await propose({ ...book, '.gitignore': '/.quarto/\n', '_freeze/a.json': '' })).toMatchObject({
    runs: ['quarto render'],
    warnings: [
      expect.stringContaining('adds **/*.quarto_ipynb to .gitignore'),
      expect.stringContaining('rewrites _freeze'),
    ],
  });
});
