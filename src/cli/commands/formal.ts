import { Option } from 'commander';
import type { TransportName } from '../../domain/agent.ts';
import { launch } from '../attend.ts';
import type { Command } from '../command.ts';
import { agentOption, type Waiting, waitingOptions } from '../options.ts';

export const formal: Command<Waiting & { agent?: TransportName; downgrade?: string }> = {
  usage: 'formal [slug]',
  summary: 'check a Rocq or Quint spec, and award an evidence tier; with no slug, every decided spec',
  options: [
    new Option('--downgrade <reason>', 'go on with no formal evidence, at tier E1, on the record'),
    agentOption(),
    ...waitingOptions(),
  ],
  examples: ['formal rate-limit', 'formal rate-limit --downgrade "the proof follows in OAK-14"'],
  async run(invocation) {
    const { client, session, args, options } = invocation;
    const { base, agent, detach, downgrade } = options;
    return launch(invocation, await client.draftFormal(session, { slug: args[0], downgrade }, { base, agent, detach }));
  },
};
