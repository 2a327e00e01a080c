import { Option } from 'commander';
import { Refusal } from '../../domain/errors.ts';
import type { Bypass } from '../../domain/request.ts';
import { launch } from '../attend.ts';
import type { Command } from '../command.ts';
import { type Waiting, waitingOptions } from '../options.ts';

interface Options extends Waiting {
  ready?: boolean;
  skipVerify?: boolean;
  force?: boolean;
  forceSecgate?: boolean;
  reason?: string;
}

export const ship: Command<Options> = {
  usage: 'ship',
  summary: 'push a cleared commit, and open or update its draft pull request',
  options: [
    new Option('--ready', 'open the pull request ready for review, not as a draft'),
    new Option('--skip-verify', 'ship without a passing verify, on the record'),
    new Option('--force', 'the same as --skip-verify'),
    new Option('--force-secgate', 'ship without a passing security gate, on the record'),
    new Option('--reason <text>', 'why a gate is bypassed'),
    ...waitingOptions(),
  ],
  examples: ['ship', 'ship --base parent', 'ship --skip-verify --reason "the test runner is down"'],
  async run(invocation) {
    const { client, session, options } = invocation;
    const flag = (options.skipVerify && '--skip-verify') || (options.force && '--force');
    const bypasses = [
      ...bypass('verify', flag, 'PK_VERIFY_BYPASS', options.reason, session.env),
      ...bypass(
        'security',
        options.forceSecgate && '--force-secgate',
        'PK_SECGATE_BYPASS',
        options.reason,
        session.env,
      ),
    ];
    return launch(
      invocation,
      await client.draftShip(session, { ready: options.ready, bypasses }, { base: options.base }),
    );
  },
};

function bypass(
  gate: string,
  flag: string | false | undefined,
  variable: string,
  reason: string | undefined,
  env: NodeJS.ProcessEnv,
): Omit<Bypass, 'by'>[] {
  if (env[variable] === '1') return [{ gate, via: `${variable}=1`, reason: reason?.trim() || 'no reason given' }];
  if (!flag) return [];
  if (reason?.trim()) return [{ gate, via: flag, reason: reason.trim() }];
  throw new Refusal(
    `${flag} needs a reason, which goes into the record and the pull request.`,
    `plimsoll ship ${flag} --reason TEXT`,
  );
}
