import { InvalidArgumentError, Option } from 'commander';
import { type Result, resultOf } from '../../domain/result.ts';
import { count, oneLine } from '../../domain/text.ts';
import { renderListing } from '../../reports/terminal.ts';
import type { Command, Invocation } from '../command.ts';

export const runs: Command<{ limit: number; flaky?: boolean }> = {
  usage: 'runs',
  summary: "list this repository's runs, newest first",
  options: [
    new Option('--limit <n>', 'how many to list').default(20).argParser(positive),
    new Option('--flaky', 'count, for each check, the commits at which it failed and then passed'),
  ],
  examples: ['runs', 'runs --flaky'],
  async run(invocation) {
    const { client, session, screen, options } = invocation;
    if (options.flaky) return flaky(invocation);
    const listed: Partial<Result>[] = [];
    for await (const result of client.runsOf(session)) {
      const { run, gate, status, reason, branch, issue, commit, startedAt } = result;
      if (!screen.json) screen.say(renderListing(result, screen.paint));
      if (listed.push({ run, gate, status, reason, branch, issue, commit, startedAt }) >= options.limit) break;
    }
    return resultOf('runs', { status: 'pass', reason: count(listed.length, 'run'), detail: { runs: listed } });
  },
};

async function flaky({ client, session, screen }: Invocation): Promise<Result> {
  const flaky = await client.flakyChecks(session);
  const checks = Object.entries(flaky);
  if (!screen.json) for (const [name, times] of checks) screen.say(`${String(times).padStart(5)}  ${oneLine(name)}`);
  return resultOf('runs', { status: 'pass', reason: count(checks.length, 'flaky check'), detail: { flaky } });
}

function positive(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number above 0.');
}
