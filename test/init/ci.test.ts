// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are GitHub's expressions
import { expect, test } from 'vitest';
import { CI, manifest, propose, runsFor, workflow } from './proposal.ts';

test('takes the checks from CI, and leaves out installs, messages, uploads and deploys', async () => {
  const { checks, text } = await propose({
    'package.json': manifest({ lint: 'eslint .', deploy: 'node ship.js', postinstall: 'tsc' }),
    [CI]: workflow([
      'npm ci',
      'sudo apt-get install -y jq',
      'echo "node $(node -v)"',
      'npm run lint',
      'npx codecov',
      'npm run deploy',
      'npm publish',
    ]),
  });
  expect(checks).toEqual([{ name: 'lint', run: 'npm run lint', source: `${CI}, job ci` }]);
  expect(text).not.toMatch(/codecov|deploy|publish|apt-get|echo/);
});

test('does not list the work of CI again under another spelling, but adds what CI lacks', async () => {
  const runs = await runsFor({
    'package.json': manifest({
      lint: 'eslint .',
      test: 'jest',
      'test:ci': 'jest --ci',
      typecheck: 'tsc',
      build: 'tsup',
    }),
    Makefile: 'test:\n\tnpx jest\n',
    [CI]: workflow(['npx eslint . --max-warnings 0', 'npm run test:ci']),
  });
  expect(runs).toEqual(['npx eslint . --max-warnings 0', 'npm run test:ci', 'npm run typecheck']);
});

test.each([
  [{ push: { tags: ['v*'] } }, []],
  [{ pull_request: { types: ['closed'] } }, []],
  ['schedule', []],
  [['push'], ['go test ./...']],
  [{ push: { branches: ['main'] } }, ['go test ./...']],
])('a workflow on %j gives %j', async (on, runs) => {
  expect(await runsFor({ [CI]: workflow(['go test ./...'], {}, { on }) })).toEqual(runs);
});

test.each([
  ["github.event_name == 'push'", false],
  ["${{ always() && github.ref == 'refs/heads/main' }}", false],
  ["runner.os == 'Windows'", false],
  ['failure()', false],
  ["github.event_name == 'push' || github.event_name == 'pull_request'", true],
  ["needs.changes.outputs.go == 'true'", true],
])('a step with if: %s is taken: %s', async (condition, taken) => {
  expect(await runsFor({ [CI]: workflow([{ run: 'go test', if: condition }]) })).toHaveLength(taken ? 1 : 0);
});

test('follows composite actions and reusable workflows with their inputs, and survives a cycle', async () => {
  const runs = await runsFor({
    [CI]: 'on: pull_request\njobs: {a: {uses: ./.github/workflows/go.yml, with: {tags: slow}}}',
    '.github/workflows/go.yml': workflow(
      [{ uses: './tools/go', with: { tags: '${{ inputs.tags }}' } }],
      {},
      { on: 'workflow_call' },
    ),
    'tools/go/action.yaml': `inputs: {packages: {default: ./...}}
runs:
  steps:
    - run: go test -tags \${{ inputs.tags }} \${{ inputs.packages }}
    - uses: ./tools/go`,
  });
  expect(runs).toEqual(['go test -tags slow ./...']);
});

test('expands a matrix of folders, and never passes off one shard as the suite', async () => {
  const { runs, warnings } = await propose({
    'a/x': '',
    'b/x': '',
    [CI]: workflow(
      [{ run: 'go vet', 'working-directory': '${{ matrix.dir }}' }, 'jest --shard=${{ matrix.shard }}/2'],
      {
        strategy: { matrix: { dir: ['a', 'b'], shard: [1, 2], os: ['ubuntu-latest', 'macos-latest'] } },
      },
    ),
  });
  expect(runs).toEqual(['a$ go vet', 'b$ go vet']);
  expect(warnings).toEqual([expect.stringMatching(/jest --shard.*only CI has/)]);
});

test('splits a script into checks, with its cd and export as settings', async () => {
  const { policy } = await propose({
    'api/x': '',
    [CI]: workflow(['cd api\nexport CGO_ENABLED=0\n# both\ngo vet \\\n  ./... && go test ./...'], {
      env: { TZ: 'UTC', FORCE_COLOR: 1, SHA: '${{ github.sha }}' },
    }),
  });
  const place = { cwd: 'api', env: { TZ: 'UTC', CGO_ENABLED: '0' } };
  expect(policy?.checks.map(({ run, cwd, env }) => ({ run, cwd, env }))).toEqual([
    { run: 'go vet ./...', ...place },
    { run: 'go test ./...', ...place },
  ]);
});

test.each([
  'for dir in a b\ndo\n  go test "./$dir"\ndone',
  'out=$(gofmt -l .)\ntest -z "$out"',
  'go test -run "a && b"',
  'go test || {\n  echo failed\n  exit 1\n}',
])('keeps %j whole', async (script) => {
  expect(await runsFor({ [CI]: workflow([script]) })).toEqual([script]);
});

test('a line of several commands stops at the first failure, as in CI', async () => {
  expect(await runsFor({ [CI]: workflow(['go vet; go test']) })).toEqual(['set -e; go vet; go test']);
});

test.each([
  ['a service (postgres)', [], { services: { postgres: { image: 'postgres' } } }],
  ['the secret API_KEY', [], { env: { KEY: '${{ secrets.API_KEY }}' } }],
  ['the services that its job starts with Docker', ['docker compose up -d db'], {}],
])('comments out tests that need %s, under every name, and keeps the linter', async (need, before, job) => {
  const { runs, text } = await propose({
    'package.json': manifest({ test: 'jest' }),
    [CI]: workflow([...before, 'npx eslint .', 'npx jest --ci'], job),
  });
  expect(runs).toEqual(['npx eslint .']);
  expect(text).toContain(`Not run: it needs ${need}.\n  # - name: jest\n  #   run: npx jest --ci\n`);
});

test('a script that is run only if present is no check when it is absent', async () => {
  const steps = ['npm --prefix . ci', 'npm run build --if-present', 'npm run lint --if-present'];
  const { runs, warnings } = await propose({ 'package.json': manifest({ lint: 'eslint .' }), [CI]: workflow(steps) });
  expect(runs).toEqual(['npm run lint --if-present']);
  expect(warnings).toEqual([]);
});

test('a token for a cache holds nothing back', async () => {
  const env = { TURBO_TOKEN: '${{ secrets.TURBO_TOKEN }}' };
  expect(await runsFor({ [CI]: workflow(['go test'], { env }) })).toEqual(['go test']);
});

test.each([
  ['./tools/sync', 'is not known to be a check'],
  ['docker run image make test', 'needs Docker'],
  [{ run: 'go vet', 'continue-on-error': true }, 'is allowed to fail in CI'],
  ['go vet || true', 'exits 0 whatever it finds'],
  ['flake8 --exit-zero', 'exits 0 whatever it finds'],
])('comments out %j', async (step, reason) => {
  const { runs, text } = await propose({ [CI]: workflow([step]) });
  expect(runs).toEqual([]);
  expect(text).toContain(`Not run: it ${reason}`);
});

test('knows the command behind a well-known action', async () => {
  const step = { uses: 'golangci/golangci-lint-action@v8', with: { args: '--timeout 5m' } };
  expect(await runsFor({ [CI]: workflow([step]) })).toEqual(['golangci-lint run --timeout 5m']);
});

test('reads GitLab jobs with what they extend and refer to', async () => {
  const { runs, text } = await propose({
    'api/x': '',
    '.gitlab-ci.yml': `
.api: { before_script: [cd api], checks: [go vet] }
vet: { extends: .api, script: [!reference [.api, checks]] }
db: { services: [postgres], script: go test }
nightly: { only: [schedules], script: staticcheck }
ship: { stage: deploy, script: go build }`,
  });
  expect(runs).toEqual(['api$ go vet']);
  expect(text).toContain('job db. Not run: it needs a service (postgres).');
});
