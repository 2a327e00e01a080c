import { describe, expect, test } from 'vitest';
import { changed, manifest } from './branch.ts';

const script = (name: string, folder = '') => `the script "${name}" in ${folder}package.json`;

describe('one package', () => {
  const scripts = { test: 'vitest', 'lint:js': 'eslint', 'lint:css': 'stylelint', all: 'npm run -s test' };
  const base = { 'package.json': manifest(scripts) };
  const edit = (more: object, rest = {}) => ({ 'package.json': manifest({ ...scripts, ...more }, rest) });

  test.each([
    'npm test',
    'npm t -- --bail',
    'npm --silent run-script test',
    'npm run all',
    'pnpm test',
    'pnpm run --silent test',
    'yarn test --ci',
    'yarn run test',
    'bun run test',
    'node --run test',
    'run-s -l test',
    'concurrently -n a,b "npm:test" true',
    'turbo run test',
    'cd src && npm test',
  ])('%s', async (run) => {
    expect(await changed(run, base, edit({ test: 'true', 'lint:js': 'true' }))).toEqual([script('test')]);
  });

  test.each([
    'run-p lint:*',
    'npm run lint:$KIND',
    'npm-run-all --parallel "lint:** -- --fix"',
    'pnpm run "/^lint:.*/"',
  ])('%s', async (run) => {
    const edits = edit({ test: 'true', 'lint:css': undefined, 'lint:new': 'x' });
    expect(await changed(run, base, edits)).toEqual([script('lint:css'), script('lint:new')]);
  });

  test('a dependency bump and another script are no change', async () => {
    expect(await changed('npm test', base, edit({ all: 'x' }, { dependencies: { zod: '5' } }))).toEqual([]);
  });

  test('new pre and post scripts', async () => {
    expect(await changed('npm test', base, edit({ pretest: 'x', posttest: 'y' }))).toEqual([
      script('posttest'),
      script('pretest'),
    ]);
    expect(await changed('npm ci', base, edit({ postinstall: 'x' }))).toEqual([script('postinstall')]);
  });

  test('a new script that takes the place of a program', async () => {
    expect(await changed('yarn tsc', base, edit({ tsc: 'true' }))).toEqual([script('tsc')]);
  });

  test('`bun test` is no script', async () => {
    expect(await changed('bun test', base, edit({ test: 'true' }))).toEqual([]);
  });

  test('a broken package.json has lost its scripts', async () => {
    expect(await changed('npm test', base, { 'package.json': '{' })).toEqual([script('test')]);
  });

  test.each([
    ['script-shell = /bin/true', ['the setting "script-shell" in .npmrc']],
    ['ignore-scripts', ['the setting "ignore-scripts" in .npmrc']],
    ['fund=false\n; ignore-scripts=true', []],
  ])('.npmrc with %j', async (text, expected) => {
    expect(await changed('npm test', base, { '.npmrc': text })).toEqual(expected);
  });
});

describe('workspaces', () => {
  const packages = (test: string) => ({
    'apps/web/package.json': manifest({ test, build: 'x' }, { name: '@oak/web' }),
    'apps/api/package.json': manifest({ test }, { name: '@oak/api' }),
    'fixtures/package.json': manifest({ test }),
  });
  const base = {
    ...packages('vitest'),
    'package.json': manifest({}, { workspaces: ['./apps/*'] }),
    'turbo.json': '{"tasks": {\n// why\n"test": {"dependsOn": ["^build"],}, "lint": {}}}',
  };
  const [api, web] = [script('test', 'apps/api/'), script('test', 'apps/web/')];

  test.each([
    'npm --prefix apps/web test',
    'npm test -w @oak/web',
    'npm run test --workspace=apps/web',
    'pnpm -C apps/web test',
    'pnpm --filter web test',
    'pnpm run --filter ./apps/web test',
    "pnpm -r --filter '!@oak/api' test",
    'yarn --cwd apps/web test',
    'yarn workspace @oak/web test',
    'turbo test --filter=@oak/web',
    'turbo run @oak/web#test',
  ])('%s runs one package', async (run) => {
    expect(await changed(run, base, packages('true'))).toEqual([web]);
  });

  test.each([
    'npm test --workspaces --if-present',
    'npm test -ws',
    'npm test -w apps',
    'pnpm -r test',
    'pnpm --filter "web..." test',
    'yarn workspaces run test',
    'yarn workspaces foreach -Ap run test',
    'bun --filter "*" test',
    'pnpm turbo run lint test',
    'npx lerna run test',
  ])('%s runs them all', async (run) => {
    expect(await changed(run, base, packages('true'))).toEqual([api, web]);
  });

  test('a package that leaves the workspace is no longer tested', async () => {
    const pnpm = { ...packages('vitest'), 'pnpm-workspace.yaml': 'packages: [apps/*]' };
    expect(await changed('pnpm -r test', pnpm, { 'pnpm-workspace.yaml': 'packages: [apps/*, "!apps/api"]' })).toEqual([
      api,
    ]);
  });

  test("turbo's task and what it depends on count, and other tasks do not", async () => {
    const run = (edits: Record<string, string>) => changed('turbo run test', base, edits);
    expect(await run({ 'turbo.json': '{"tasks": {"test": {"dependsOn": ["^build"]}}}' })).toEqual([]);
    expect(await run({ 'turbo.json': '{"tasks": {"test": {}}}' })).toEqual(['the task "test" in turbo.json']);
    expect(await run({ 'apps/web/package.json': manifest({ test: 'vitest', build: 'y' }) })).toEqual([
      script('build', 'apps/web/'),
    ]);
  });
});
