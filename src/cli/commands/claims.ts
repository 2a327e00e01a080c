import { Option } from 'commander';
import type { TransportName } from '../../domain/agent.ts';
import { launch } from '../attend.ts';
import type { Command } from '../command.ts';
import { agentOption, type Waiting, waitingOptions } from '../options.ts';

export const claims: Command<Waiting & { agent?: TransportName; fix?: string; model?: boolean }> = {
  usage: 'claims [documents...]',
  summary: 'check what documents say against the code',
  options: [
    new Option('--fix <run>', 'repair the moved paths, counts and versions that a run found'),
    new Option('--no-model', 'use the detectors alone, even if an agent is configured').conflicts('agent'),
    agentOption(),
    ...waitingOptions(),
  ],
  examples: ['claims', 'claims docs plan.md', 'claims --fix RUN'],
  async run(invocation) {
    const { client, session, args, options } = invocation;
    const wanted = {
      documents: args.flatMap((arg) => arg ?? []),
      fix: options.fix,
      withoutAgent: options.model === false,
    };
    return launch(invocation, await client.draftClaims(session, wanted, { base: options.base, agent: options.agent }));
  },
};
