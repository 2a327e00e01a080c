import { Option } from 'commander';
import { Refusal } from '../../domain/errors.ts';
import { CLASSES, type Hold } from '../../domain/hold.ts';
import type { Result } from '../../domain/result.ts';
import { attend } from '../attend.ts';
import { askClasses, readClasses } from '../classify.ts';
import type { Command, Invocation } from '../command.ts';
import { type Waiting, waitOption } from '../options.ts';

interface Options extends Waiting {
  reason?: string;
  unattended?: boolean;
  option?: string;
  classify?: string[];
}

const shared = (): Option[] => [
  new Option('--reason <text>', 'why; it goes into the record and the pull request'),
  new Option('--unattended', 'decide with no terminal, on the record'),
  waitOption(),
];

export const approve: Command<Options> = {
  usage: 'approve [run]',
  summary: 'say yes to what a run is held for, and follow it on',
  options: [
    new Option('--option <name>', "one of the hold's options; default: the one that says yes"),
    new Option('--classify <n=class...>', `a class for finding n, or for all: ${CLASSES.join(', ')}`),
    ...shared(),
  ],
  examples: [
    'approve --reason "the new lint script is intended"',
    'approve --classify 1=noise 2=actionable --reason "the second is real"',
  ],
  run: (invocation) =>
    answerHold(
      invocation,
      (hold) =>
        invocation.options.option ??
        hold.options.find(({ name }) => name === 'waive')?.name ??
        hold.options[0]?.name ??
        '',
    ),
};

export const reject: Command<Options> = {
  usage: 'reject [run]',
  summary: 'say no to what a run is held for, which ends it',
  options: shared(),
  examples: ['reject --reason "the migration needs a backfill"'],
  run: (invocation) => answerHold(invocation, () => 'reject'),
};

async function answerHold(invocation: Invocation<Options>, optionOf: (hold: Hold) => string): Promise<Result> {
  const { client, session, screen, args, options } = invocation;
  const run = args[0] ?? (await client.defaultRun(session, ({ hold }) => hold !== null));
  const { hold, status, flags } = await client.look(session, run);
  if (!hold) {
    const flagged = status === 'pass' && flags.some((flag) => !flag.accepted);
    const cure = flagged ? ' Flags are accepted when you ship.' : '';
    throw new Refusal(
      `Run ${run} is not waiting for a decision: its status is ${status}.${cure}`,
      flagged ? 'plimsoll ship' : `plimsoll show ${run}`,
    );
  }
  const option = optionOf(hold);
  const via = options.unattended ? 'unattended' : screen.isTerminal ? 'terminal' : undefined;
  const mustAsk = screen.canAsk && hold.options.some(({ name, needsReason }) => name === option && needsReason);
  const reason = options.reason ?? (mustAsk ? await screen.ask('Why? ') : undefined);
  const classes = options.classify
    ? readClasses(options.classify, hold)
    : option === 'approve'
      ? await askClasses(screen, hold)
      : undefined;
  await client.decide(session, hold, { option, reason, via, classes });
  return attend(invocation, { run, joined: true, answered: hold.id });
}
