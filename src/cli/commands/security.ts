import type { TransportName } from '../../domain/agent.ts';
import { launch } from '../attend.ts';
import type { Command } from '../command.ts';
import { agentOption, type Waiting, waitingOptions } from '../options.ts';

export const security: Command<Waiting & { agent?: TransportName }> = {
  usage: 'security [issue]',
  summary: "the security gate alone: classify this commit's diff, and review what matches",
  options: [agentOption(), ...waitingOptions()],
  examples: ['security', 'security --agent claude'],
  async run(invocation) {
    const { client, session, args, options } = invocation;
    const asked = { issue: args[0], base: options.base, agent: options.agent, optional: { policy: true } };
    return launch(invocation, await client.draftGate(session, 'security', {}, asked));
  },
};
