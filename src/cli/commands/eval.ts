import { Option } from 'commander';
import type { TransportName } from '../../domain/agent.ts';
import { launch } from '../attend.ts';
import type { Command } from '../command.ts';
import { agentOption, type Waiting, waitingOptions } from '../options.ts';

export const evaluate: Command<Waiting & { panel?: string; only?: string; agent?: TransportName }> = {
  usage: 'eval [set]',
  summary: "measure your agent as a reviewer, on the labelled diffs that come with Plimsoll or on a folder's",
  options: [
    new Option('--panel <name>', 'the panel to measure'),
    new Option('--only <glob>', 'run just the cases whose names match'),
    agentOption(),
    ...waitingOptions(),
  ],
  examples: ['eval --panel code', "eval --only 'py-*' --agent codex", 'eval ./our-cases'],
  async run(invocation) {
    const { client, session, args } = invocation;
    const { panel, only, agent } = invocation.options;
    return launch(invocation, await client.draftEval(session, { set: args[0], panel, only, agent }));
  },
};
