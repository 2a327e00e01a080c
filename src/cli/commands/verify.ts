import { Option } from 'commander';
import type { TransportName } from '../../domain/agent.ts';
import type { VerifyOptions } from '../../domain/request.ts';
import { TIERS } from '../../domain/tier.ts';
import { launch } from '../attend.ts';
import type { Command } from '../command.ts';
import { agentOption, choice, type Waiting, waitingOptions } from '../options.ts';

export const verify: Command<
  VerifyOptions & Waiting & { failed?: boolean; policy?: 'trunk' | 'head'; agent?: TransportName }
> = {
  usage: 'verify [issue]',
  summary: 'judge this commit: checks, reviews, flags, and the gates that the policy requires',
  options: [
    choice('--tier <tier>', 'how much evidence and review', TIERS),
    new Option('--qa', "review against the ticket's acceptance criteria"),
    new Option('--review', 'ask for the antagonistic review'),
    new Option('--spec <file>', 'take the ticket from this file'),
    agentOption(),
    new Option('--failed', 'run only what has not passed at this commit'),
    choice('--policy <whose>', "head runs the branch's own policy, which a person must then accept", ['trunk', 'head']),
    new Option('--auto-ship', 'ship on a pass; with flags, hold first'),
    ...waitingOptions(),
  ],
  examples: ['verify', 'verify OAK-12 --tier heavy --auto-ship', 'verify --wait 90s --json'],
  async run(invocation) {
    const { tier, qa, review, spec, autoShip, agent, base, policy, detach, failed } = invocation.options;
    const asked = { issue: invocation.args[0], base, policy, detach, agent, reuse: failed };
    return launch(
      invocation,
      await invocation.client.draftVerify(invocation.session, { tier, qa, review, spec, autoShip }, asked),
    );
  },
};
