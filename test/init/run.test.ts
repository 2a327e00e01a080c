import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { failOnListed } from '../../src/init/commands/read-only.ts';
import { proposePolicy } from '../../src/init/propose.ts';
import { shell } from '../../src/services/process/supervise.ts';
import { filesOf } from '../services/recipes/branch.ts';
import { findProgram, need } from '../support/needs.ts';
import { Repo, scratchFolder } from '../support/repo.ts';
import { manifest } from './proposal.ts';

/** A repository, and a way to run a command in it as a check is run. */
async function start(files: Record<string, string>, programs = dirname(process.execPath)) {
  const home = await scratchFolder();
  onTestFinished(() => rm(home, { recursive: true }));
  const repo = await Repo.create(join(home, 'repo'), files);
  const env = { ...repo.env, PATH: `${programs}:${repo.env.PATH}`, npm_config_update_notifier: 'false' };
  const exitOf = async (command = '') => {
    const [program = '', ...args] = shell(command);
    return (await execa(program, args, { cwd: repo.dir, env, extendEnv: false, stdin: 'ignore', reject: false }))
      .exitCode;
  };
  const { checks } = await proposePolicy(filesOf(files), { reports: true });
  return { repo, exitOf, run: checks[0]?.run };
}

test('a make target runs though a folder has its name', async (context) => {
  const make = need(context, findProgram('make'), 'make');
  const { exitOf, run } = await start({ Makefile: 'test:\n\tnode test/a.js\n', 'test/a.js': 'throw 1' }, dirname(make));
  expect(await exitOf('make test')).toBe(0);
  expect(await exitOf(run)).toBe(2);
});

test('the check for a workspace fails when any one package does', async () => {
  const { repo, exitOf, run } = await start({
    'package.json': manifest({}, { workspaces: ['a', 'b', 'c'] }),
    'a/package.json': manifest({ test: 'node check.js' }, { name: 'a' }),
    'b/package.json': manifest({ test: 'node check.js' }, { name: 'b' }),
    'c/package.json': manifest({}, { name: 'c' }),
    'a/check.js': '',
    'b/check.js': '',
  });
  expect(await exitOf(run)).toBe(0);
  await repo.write({ 'b/check.js': 'throw 1' });
  expect(await exitOf(run)).toBe(1);
});

test('the read-only form of a linter that fixes fails, and changes nothing', async () => {
  const files = { 'package.json': manifest({ lint: 'biome format --write a.js' }), 'a.js': 'a  =  1' };
  const { repo, exitOf, run } = await start(files);
  await exitOf(`ln -s "${join(import.meta.dirname, '../../node_modules')}" node_modules`);
  expect(await exitOf(run)).toBe(1);
  expect(await repo.read('a.js')).toBe('a  =  1');
  await repo.write({ 'a.js': 'a = 1;\n' });
  expect(await exitOf(run)).toBe(0);
});

test('a command that lists bad files fails on a list, and when it cannot run', async () => {
  const { exitOf } = await start({ 'a.go': '' });
  expect(await exitOf(failOnListed('git ls-files --others'))).toBe(0);
  expect(await exitOf(failOnListed('git ls-files'))).toBe(1);
  expect(await exitOf(failOnListed('no-such-formatter -l .'))).toBe(127);
});
