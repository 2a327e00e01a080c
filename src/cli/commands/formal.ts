import { Option } from 'commander';
import type { TransportName } from '../../domain/agent.ts';
import { launch } from '../attend.ts';
import type { Command } from '../command.ts';
import { agentOption, type Waiting, waitingOptions } from '../options.ts';

export const formal: Command<Waiting & { agent?: TransportName; downgrade?: string; approved?: string }> = {
  usage: 'formal [slug]',
  summary: 'check a Rocq or Quint spec, and award an evidence tier; with no slug, every decided spec',
  options: [
    new Option('--downgrade <reason>', 'go on with no formal evidence, at tier E1, on the record'),
    new Option('--approved <commit>', 'also flag each statement that differs from its version in this commit'),
    agentOption(),
    ...waitingOptions(),
  ],
  examples: ['formal rate-limit', 'formal rate-limit --downgrade "the proof follows in OAK-14"'],
  async run(invocation) {
    const { client, session, args, options } = invocation;
    const { base, agent, detach, downgrade, approved } = options;
    return launch(
      invocation,
      await client.draftFormal(session, { slug: args[0], downgrade, approved }, { base, agent, detach }),
    );
  },
};
