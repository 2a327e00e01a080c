import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../domain/errors.ts';
import { resultOf } from '../../domain/result.ts';
import { renderListing } from '../../reports/terminal.ts';
import { watchSignals } from '../attend.ts';
import type { Command, Invocation } from '../command.ts';
import { showSignals } from './show.ts';

const REFRESH_MS = 1000;

export const ui: Command = {
  usage: 'ui [run]',
  summary: "print the Temporal UI's address; on a terminal, keep the engine up until Ctrl-C",
  examples: ['ui', 'ui verify-4f2a9c1-8d3e1b07'],
  async run(invocation) {
    const { session, screen, args } = invocation;
    const { address, namespace } = session.engine.target;
    if (address)
      throw new Refusal(
        `TEMPORAL_ADDRESS names ${address}, which has its own UI. With docker-compose.yml that is on port 8233.`,
      );
    const { ui: root } = await session.engine.ensure();
    const page = args[0]
      ? `/${encodeURIComponent(args[0])}`
      : `?query=${encodeURIComponent('`WorkflowType`!="record"')}`;
    const url = `${root}/namespaces/${namespace}/workflows${page}`;
    if (!screen.canAsk) return resultOf('ui', { status: 'pass', reason: url, detail: { url } });
    screen.say(`${url}\nThe engine stays up until you press Ctrl-C.`);
    await stayOpen(invocation);
    screen.say('');
    return resultOf('ui', { status: 'pass', reason: '' });
  },
};

/** Shows each hold as it opens, with what to paste to answer it. */
async function stayOpen(invocation: Invocation): Promise<void> {
  const { client, session, screen } = invocation;
  const signal = watchSignals();
  const shown = new Set<string>();
  while (!signal.aborted && !(await session.engine.wasStopped())) {
    await session.engine.ensure();
    for (const run of await client.openRuns(session)) {
      const result = await client.look(session, run).catch(() => undefined);
      if (!result?.hold || shown.has(result.hold.id)) continue;
      shown.add(result.hold.id);
      screen.say(`\n${renderListing(result, screen.paint)}`);
      await showSignals(invocation, result.hold);
    }
    await sleep(REFRESH_MS, undefined, { signal }).catch(() => {});
  }
}
