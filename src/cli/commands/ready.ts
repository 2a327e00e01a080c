import { launch } from '../attend.ts';
import type { Command } from '../command.ts';
import { type Waiting, waitingOptions } from '../options.ts';

export const ready: Command<Waiting> = {
  usage: 'ready',
  summary: "mark this branch's pull request ready for review, if its head is cleared",
  options: waitingOptions(),
  examples: ['ready'],
  async run(invocation) {
    const { client, session, options } = invocation;
    return launch(invocation, await client.draftGate(session, 'ready', {}, { base: options.base, policy: 'readable' }));
  },
};
