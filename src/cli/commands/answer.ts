import { Option } from 'commander';
import { Refusal } from '../../domain/errors.ts';
import { attend } from '../attend.ts';
import type { Command } from '../command.ts';
import { type Waiting, waitOption } from '../options.ts';

export const answer: Command<Waiting & { file: string }> = {
  usage: 'answer [run]',
  summary: 'hand in the reply to a handoff, and follow the run on',
  options: [new Option('--file <reply>', 'the reply, as JSON; - reads stdin').makeOptionMandatory(), waitOption()],
  examples: ['answer --file reply.json'],
  async run(invocation) {
    const { client, session, screen, args, options } = invocation;
    const run = args[0] ?? (await client.defaultRun(session, ({ hold }) => hold?.handoff !== undefined));
    const { hold } = await client.look(session, run);
    if (!hold?.handoff) throw new Refusal(`Run ${run} is not waiting for a reply.`, `plimsoll show ${run}`);
    const reply = await client.storeInput(session, options.file, '--file');
    await client.decide(session, hold, { option: 'answer', reply, via: screen.isTerminal ? 'terminal' : undefined });
    return attend(invocation, { run, joined: true, answered: hold.id });
  },
};
