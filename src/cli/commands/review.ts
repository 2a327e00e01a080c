import { Option } from 'commander';
import type { TransportName } from '../../domain/agent.ts';
import { Refusal } from '../../domain/errors.ts';
import { launch } from '../attend.ts';
import type { Command } from '../command.ts';
import { agentOption, type Waiting, waitingOptions } from '../options.ts';

export const review: Command<Waiting & { panel?: string; post?: boolean; local?: boolean; agent?: TransportName }> = {
  usage: 'review [pr]',
  summary: 'have a panel of lenses review a pull request or your work, and write one comment',
  options: [
    new Option('--panel <name>', "formal, code, or one of the policy's"),
    new Option('--post', 'post the comment without asking'),
    new Option('--no-post', 'print the comment, and ask nothing'),
    new Option('--local', 'review the checkout, even if its branch has a pull request'),
    agentOption(),
    ...waitingOptions(),
  ],
  examples: ['review', 'review 57 --panel code --post', 'review --local --agent claude'],
  async run(invocation) {
    const { client, session, args } = invocation;
    const { panel, post, local, base, agent } = invocation.options;
    if (local && args[0] !== undefined) throw new Refusal('Give a pull request or --local, and not both.');
    return launch(invocation, await client.draftReview(session, { pull: args[0], panel, post, local, base, agent }));
  },
};
