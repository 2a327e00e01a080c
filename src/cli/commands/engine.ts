import { Refusal } from '../../domain/errors.ts';
import { resultOf } from '../../domain/result.ts';
import { count } from '../../domain/text.ts';
import type { Command } from '../command.ts';

export const engine: Command = {
  usage: 'engine <status|stop>',
  summary: 'show or stop the background server and worker; open runs go on at the next start',
  examples: ['engine status --json', 'engine stop'],
  async run({ client, session, args: [action] }) {
    if (action !== 'status' && action !== 'stop')
      throw new Refusal('The engine has two commands: status and stop.', 'plimsoll engine status');
    const stopped = action === 'stop' && (await session.engine.stop());
    const { worker, server, address = null, ui = null, version = null } = await session.engine.status();
    const openRuns = await client.openRuns(session);
    const state = worker
      ? `running: worker ${worker.pid}, ${server ? `server ${server.pid} at` : 'against'} ${address}`
      : stopped
        ? 'stopped'
        : 'not running';
    return resultOf('engine', {
      status: 'pass',
      reason: `The engine is ${state}.${openRuns.length > 0 ? ` It has ${count(openRuns.length, 'open run')}.` : ''}`,
      detail: {
        running: !!worker,
        workerPid: worker?.pid ?? null,
        serverPid: server?.pid ?? null,
        address,
        ui,
        version,
        openRuns,
        binary: session.engine.binary ?? null,
        home: session.home.dir,
        log: session.engine.state.log,
      },
    });
  },
};
