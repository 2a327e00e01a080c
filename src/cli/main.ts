#!/usr/bin/env node
import { resolve } from 'node:path';
import { CommanderError, Command as Program } from 'commander';
import { messageOf, Refusal, Stop } from '../domain/errors.ts';
import { EXIT_CODES, type Result, resultOf } from '../domain/result.ts';
import { shellWord } from '../domain/text.ts';
import { BUILD } from '../engine/build.ts';

import { atAge } from './attend.ts';
import type { Command, LocalCommand } from './command.ts';
import { COMMANDS } from './commands/index.ts';
import { Screen } from './screen.ts';

const EXIT_HELP = `
Exit codes: 0 pass, 1 fail, 2 refused, 3 held for a person, 4 error, 5 still running.
A run is this branch's newest unless you name one.`;

/** Enough for a cold start, so that even the shortest `--wait` leaves a run going. */
const WAIT_GRACE_MS = 5000;

const argv = process.argv.slice(2);
// Known before parsing, so that wrong usage is JSON too.
const screen = new Screen(argv.includes('--json'), process.env);
let gate = 'plimsoll';

/** Undefined after `--help` and `--version`. */
async function main(): Promise<Result | undefined> {
  let result: Result | undefined;
  const program = new Program('plimsoll')
    .description('Nothing ships until evidence, bound to the exact commit, says it may.')
    .version(BUILD.version)
    .option('-C <dir>', 'run as if started in this folder')
    .option('--base <ref>', 'take the diff against this branch, and not the trunk')
    .option('--json', 'print one JSON object; progress goes to stderr')
    .commandsGroup('Setting up:')
    .helpCommand('help [command]', "show a command's options and examples")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', EXIT_HELP)
    .hook('preSubcommand', (_, command) => {
      gate = command.name();
    })
    .exitOverride();
  for (const [group, commands] of Object.entries(COMMANDS)) {
    for (const command of commands) {
      const examples = command.examples.map((example) => `  plimsoll ${example}`).join('\n');
      const parser = program.command(command.usage).description(command.summary).helpGroup(group);
      for (const option of command.options ?? []) parser.addOption(option);
      parser.addHelpText('after', `\nExamples:\n${examples}`).action(async () => {
        result = await invoke(command, parser);
      });
    }
  }
  await program.parseAsync(argv, { from: 'user' }).catch((error: unknown) => {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return;
    const cause =
      error.code === 'commander.help'
        ? 'Name a command.'
        : error.message.replace(/^error: (.)/, (_, first) => first.toUpperCase());
    throw new Refusal(cause, gate === 'plimsoll' ? 'plimsoll --help' : `plimsoll ${gate} --help`);
  });
  return result;
}

async function invoke(command: Command | LocalCommand, parser: Program): Promise<Result> {
  const options = parser.optsWithGlobals();
  const cwd = resolve(options.C ?? '.');
  if ('runLocally' in command) return command.runLocally({ cwd, env: process.env, options });
  const client = await import('../client.ts');
  const progress = (line: string): void => void process.stderr.write(`${line}\n`);
  const session = await client.Session.open({ cwd, env: process.env, progress });
  const running = command
    .run({ args: parser.processedArgs, options, client, session, screen })
    .then((result) => client.withRequest(session, result));
  return options.wait === undefined ? running : Promise.race([running, overdue(options.wait)]);
}

/** For a command whose `--wait` runs out before it has a run to follow, as during the first install. */
async function overdue(wait: number): Promise<Result> {
  await atAge(wait + WAIT_GRACE_MS);
  return resultOf(gate, {
    status: 'running',
    reason: 'The time ran out before the engine had taken the request. It goes on starting, so ask again.',
    next: ['plimsoll', ...argv].map(shellWord).join(' '),
  });
}

function resultOfError(error: unknown): Result {
  const known = error instanceof Stop;
  const reason = known
    ? error.message
    : `Something unexpected went wrong: ${(error as Error).stack ?? messageOf(error)}`;
  return resultOf(gate, {
    status: error instanceof Refusal ? 'refused' : 'error',
    reason,
    next: known ? error.next : undefined,
  });
}

// A reader that has gone, such as `head` or a closed terminal, is no reason to crash.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

// Node's own exit code for a crash is 1, which would read as a failed check.
const crashed = new Promise<never>((_, reject) => process.on('uncaughtException', reject));

const result = await Promise.race([main(), crashed]).catch(resultOfError);
if (result) await screen.conclude(result);
// Long polls are still open, so the process is ended, once its output has drained.
process.stdout.write('', () => process.stderr.write('', () => process.exit(result ? EXIT_CODES[result.status] : 0)));
