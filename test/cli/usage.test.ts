import { expect } from 'vitest';
import { COMMANDS } from '../../src/cli/commands/index.ts';
import { test } from '../support/plimsoll.ts';

const NAMES = Object.values(COMMANDS)
  .flat()
  .map(({ usage }) => String(usage.split(' ')[0]));

test('--help lists every command, and each has an example that uses only its own options', async ({ machine }) => {
  const overview = await machine.spawn('--help');
  expect(overview.exitCode).toBe(0);
  for (const name of NAMES) {
    expect(overview.stdout).toMatch(new RegExp(`^  ${name} `, 'm'));
    const [options, examples = ''] = (await machine.spawn(name, '--help')).stdout.split('\nExamples:\n');
    expect(examples).toContain(`  plimsoll ${name}`);
    for (const option of examples.match(/--[a-z-]+/g) ?? []) expect(options).toContain(option);
  }
});

test.for([
  [[], 'Name a command', 'plimsoll --help'],
  [['verfy'], 'Did you mean verify', 'plimsoll --help'],
  [['verify', '--teir', 'quick'], 'Did you mean --tier', 'plimsoll verify --help'],
  [['verify', '--tier', 'huge'], 'quick, standard, heavy', 'plimsoll verify --help'],
  [['verify', '--wait', '90'], 'with its unit', 'plimsoll verify --help'],
  [['verify', 'one', 'two'], 'Too many arguments', 'plimsoll verify --help'],
  [['runs', '--limit', '0'], 'above 0', 'plimsoll runs --help'],
  [['engine', 'restart'], 'status and stop', 'plimsoll engine status'],
] as const)('wrong usage is refused, as one object with --json: %j', async ([args, cause, next], { machine }) => {
  expect(await machine(...args)).toMatchObject({ status: 'refused', reason: expect.stringContaining(cause), next });
});

test('without --json a refusal goes to stderr, and starts no engine', async ({ machine }) => {
  const stderr = expect.stringContaining('git');
  expect(await machine.spawn('verify')).toMatchObject({ exitCode: 2, stdout: '', stderr });
  expect((await machine('engine', 'status')).detail.running).toBe(false);
});
