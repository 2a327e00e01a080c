import { launch } from '../attend.ts';
import type { Command } from '../command.ts';
import { type Waiting, waitingOptions } from '../options.ts';

export const check: Command<Waiting> = {
  usage: 'check',
  summary: "run the checks on the working tree as it is, with the checkout's policy; clears nothing",
  options: waitingOptions(),
  examples: ['check', 'check --json'],
  async run(invocation) {
    return launch(invocation, await invocation.client.draftCheck(invocation.session, invocation.options));
  },
};
