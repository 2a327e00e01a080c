import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Option } from 'commander';
import { Refusal } from '../../domain/errors.ts';
import { resultOf } from '../../domain/result.ts';
import { count, oneLine, plain } from '../../domain/text.ts';
import { launch } from '../attend.ts';
import type { Command } from '../command.ts';

const FILE = 'plimsoll.yaml';

export const init: Command<{ yes?: boolean; reports: boolean }> = {
  usage: 'init',
  summary: 'propose a policy from what the project already runs',
  options: [
    new Option('-y, --yes', 'ask nothing, and write the proposal'),
    new Option('--no-reports', 'keep reports out of the tree'),
  ],
  examples: ['init', 'init --yes --no-reports'],
  async run(invocation) {
    const { client, session, screen, options } = invocation;
    const asks = screen.canAsk && !options.yes;
    const agrees = async (question: string): Promise<boolean> => !/^n/i.test(await screen.ask(`${question} [Y/n] `));
    const wantsReports = async (): Promise<boolean> =>
      options.reports && (!asks || agrees('Keep reports in the tree, under Logs/Verify, to commit as an audit trail?'));

    const { text, checks, setup, warnings, root, trunk } = await client.proposeFor(session, options.base, wantsReports);
    if (!screen.json) screen.say(`${plain(text)}`);
    if (checks.length === 0) {
      const cure = `Write ${FILE} yourself; this is enough: checks: [your test command]`;
      throw new Refusal(
        [...warnings.map(oneLine), `Found no command to propose, and init never guesses one. ${cure}`].join('\n'),
      );
    }
    const installed = client.installedAgents(session);
    const agents = installed[0]
      ? `Installed agents: ${installed.join(', ')}. None is used until you name it, as in: agents: { default: { use: ${installed[0]} } }`
      : 'Neither claude nor codex is installed. Checks need no agent.';
    const found = {
      notes: [...warnings, agents],
      detail: { file: FILE, policy: text, checks, setup, warnings, installedAgents: installed },
    };
    await screen.progress(resultOf('init', { status: 'running', reason: '', ...found }));
    if (asks && !(await agrees(`\nWrite this to ${FILE}?`)))
      return resultOf('init', { status: 'pass', reason: 'Nothing was written.' });

    await writeFile(join(root, FILE), text, { flag: 'wx' });
    const reason = `Wrote ${FILE}, with ${count(checks.length, 'check')}. Commit it, merge it into ${trunk} and push that: verify reads the policy there, and flags each run until then.`;
    if (!asks || !(await agrees(`${reason}\nRun the checks now?`))) {
      return resultOf('init', { status: 'pass', reason: asks ? '' : reason, next: 'plimsoll check', ...found });
    }
    return launch({ ...invocation, options: {} }, await client.draftCheck(session, {}));
  },
};
