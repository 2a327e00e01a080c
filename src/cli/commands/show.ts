import { DECIDE_SIGNAL, type Hold, REASON_PLACEHOLDER } from '../../domain/hold.ts';
import type { Command, Invocation } from '../command.ts';

export const show: Command = {
  usage: 'show [run]',
  summary: 'show a run as it stands, and exit as it did',
  examples: ['show', 'show verify-4f2a9c1-8d3e1b07 --json'],
  async run(invocation) {
    const { client, session, screen, args } = invocation;
    const result = await client.view(session, args[0] ?? (await client.defaultRun(session)));
    if (!result.hold || !screen.canAsk) return result;
    await screen.conclude(result);
    await showSignals(invocation, result.hold);
    return result;
  },
};

/** Only on a terminal: an agent that reads a command's output must not find the means to decide in it. */
export async function showSignals({ client, session, screen }: Invocation, hold: Hold): Promise<void> {
  const signals = screen.canAsk ? await client.signalsFor(session, hold) : [];
  if (signals.length === 0) return;
  screen.say(
    `\nTo answer in the Temporal UI, send the signal "${DECIDE_SIGNAL}" with one of these. Replace ${REASON_PLACEHOLDER} with your reason.`,
  );
  for (const signal of signals) screen.say(signal);
}
