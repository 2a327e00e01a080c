import { Option } from 'commander';
import type { AdherenceAsked } from '../../client.ts';
import type { TransportName } from '../../domain/agent.ts';
import { Refusal } from '../../domain/errors.ts';
import { type Result, resultOf } from '../../domain/result.ts';
import { clip, count, oneLine } from '../../domain/text.ts';
import { launch } from '../attend.ts';
import type { Command, Invocation } from '../command.ts';
import { agentOption, choice, type Waiting, waitingOptions } from '../options.ts';

type Options = Waiting &
  AdherenceAsked & { agent?: TransportName; format?: 'yaml'; ratchet?: boolean; reuse?: boolean };

export const adherence: Command<Options> = {
  usage: 'adherence [branch]',
  summary: "check a branch against the project's own rules, mechanical ones first",
  options: [
    new Option('--worktree <dir>', 'the checkout to work in, which is the one that the traced agent was given'),
    new Option('--trace <file>', "scan this transcript of an agent's work for forbidden paths"),
    new Option('--semantic', 'have an agent review the rules, whatever the diff is'),
    new Option('--file-tickets', 'file a follow-up for each rule that the agent found broken'),
    new Option('--label', 'keep the label verify:adherence-passed on the pull request'),
    new Option('--reuse', 'take over the runner and the review where they passed at this very commit'),
    choice('--format <format>', 'print only the verdict', ['yaml']),
    new Option('--ratchet', 'list the rules that still need a model, from past runs').conflicts([
      'trace',
      'semantic',
      'fileTickets',
      'format',
      'worktree',
    ]),
    agentOption(),
    ...waitingOptions(),
  ],
  examples: ['adherence', 'adherence oak-1-fares --trace session.jsonl --format yaml', 'adherence --ratchet'],
  async run(invocation) {
    const { client, session, screen, args, options } = invocation;
    if (options.ratchet) return ratchet(invocation);
    if (options.format) {
      if (options.json) throw new Refusal('Choose one of --json and --format yaml.');
      screen.reserveStdout((await import('../../gates/adherence/report.ts')).verdictAsYaml);
    }
    const { base, agent, detach, reuse } = options;
    const draft = await client.draftAdherence(session, { ...options, branch: args[0] }, { base, agent, detach, reuse });
    if (args[0] === undefined) screen.say(`Checking ${oneLine(draft.subject.branch ?? 'the detached HEAD')}.`);
    return launch(invocation, draft);
  },
};

async function ratchet({ client, session, screen }: Invocation): Promise<Result> {
  const rules = await client.rulesNeedingModel(session);
  for (const { rule, broken, reviewed, suggested_test } of screen.json ? [] : rules) {
    screen.say(`${oneLine(rule)}  broken in ${broken} of ${count(reviewed, 'reviewed commit')}`);
    if (suggested_test) screen.say(screen.paint('dim', `  suggested test: ${clip(oneLine(suggested_test), 200)}`));
  }
  const reason = `${count(rules.length, 'rule still needs', 'rules still need')} a model`;
  return resultOf('adherence', { status: 'pass', reason, detail: { ratchet: rules } });
}
