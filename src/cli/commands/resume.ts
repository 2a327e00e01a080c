import { attend } from '../attend.ts';
import type { Command } from '../command.ts';
import { type Waiting, waitOption } from '../options.ts';

export const resume: Command<Waiting> = {
  usage: 'resume [run]',
  summary: 'follow an open run, retry a blocked one, or continue one that ended in an error',
  options: [waitOption()],
  examples: ['resume', 'resume ship-4f2a9c1-8d3e1b07'],
  async run(invocation) {
    const { client, session, args } = invocation;
    const run = args[0] ?? (await client.defaultRun(session, (result) => result.status !== 'refused'));
    return attend(invocation, await client.resume(session, run));
  },
};
