/** The background process: `daemon.js HOME [TEMPORAL_BINARY]`. It runs the worker, and the server if it is ours. */
import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseDuration } from '../domain/duration.ts';
import { Fault, messageOf } from '../domain/errors.ts';
import { unlessMissing } from '../services/disk.ts';
import { openHome } from '../services/home.ts';
import { builtFile } from './build.ts';
import { type Server, startServer } from './server.ts';
import { type Endpoint, EngineState } from './state.ts';
import { targetOf } from './target.ts';

const SWEEP_MS = 1000;
const IDLE_MS = parseDuration(process.env.PLIMSOLL_IDLE ?? '') ?? 30 * 60_000;

const [dir = '', binary] = process.argv.slice(2);
const home = await openHome(dir);
const target = targetOf(home, process.env);
const state = new EngineState(target);

async function main(): Promise<void> {
  for (let waited = 0; !(await isChosen()); waited += 10) {
    if (waited > 5000) return;
    await sleep(10);
  }
  // The server starts while the SDK loads.
  const [server, { createWorker }, { createServices }, { connect }, { registerSearchAttributes }, { sweep }] =
    await Promise.all([
      binary === undefined ? undefined : ownServer(binary),
      import('../worker.ts'),
      import('../activities/services.ts'),
      import('./connect.ts'),
      import('./namespace.ts'),
      import('./janitor.ts'),
    ]);
  const endpoint = server?.endpoint ?? { address: String(target.address) };
  const client = await connect(endpoint.address, target);
  if (!server) await registerSearchAttributes(client);
  const services = createServices(home, client, { taskQueue: target.taskQueue, embedded: server !== undefined });
  const worker = await createWorker(services, {
    ...target,
    address: endpoint.address,
    workflows: builtFile('workflows.js'),
  });
  await publish(endpoint, true);

  const busy = (): Promise<boolean> => sweep(services, client, target.key).catch(() => false);
  await Promise.race([worker.run(), untilIdle(busy), ...(server && binary ? [keepServerUp(server, binary)] : [])]);
}

/** The command that started this process names it in `worker.json`. A daemon that is not named there has no place. */
async function isChosen(): Promise<boolean> {
  return (await state.read('worker'))?.pid === process.pid;
}

function publish(endpoint: Endpoint, ready: boolean): Promise<void> {
  return state.write('endpoint', { ...endpoint, worker: process.pid, ready });
}

async function ownServer(binary: string): Promise<Server> {
  let server = await startServer(home, binary);
  const [{ connect }, { keepHistories }] = await Promise.all([import('./connect.ts'), import('./namespace.ts')]);
  const client = await connect(server.endpoint.address, target);
  const changed = await keepHistories(client);
  await client.connection.close();
  if (changed) {
    // A running server takes seconds to notice, and a run that closed meanwhile would still expire.
    await server.kill();
    server = await startServer(home, binary);
  }
  await publish(server.endpoint, false);
  return server;
}

/** Checks go on while the server is away, and report once it is back. Returns if it came back at another address. */
async function keepServerUp(first: Server, binary: string): Promise<void> {
  for (let server = first; server.endpoint.address === first.endpoint.address; await publish(server.endpoint, true)) {
    await server.exited;
    if (!(await isChosen())) return;
    server = await startServer(home, binary);
  }
}

async function untilIdle(busy: () => Promise<boolean>): Promise<void> {
  let lastBusy = Date.now();
  while (await isChosen()) {
    if (await busy()) lastBusy = Date.now();
    const lastUsed = (await unlessMissing(stat(state.lastUsed)))?.mtimeMs ?? 0;
    if (Date.now() - Math.max(lastBusy, lastUsed) > IDLE_MS) return state.remove('worker');
    await sleep(SWEEP_MS);
  }
}

try {
  await main();
} catch (error) {
  console.error(error);
  const message =
    error instanceof Fault ? error.message : `The engine failed: ${messageOf(error)} Its log is ${state.log}.`;
  await state.write('failure', { worker: process.pid, message });
}
// Every child is on a leash, and goes with this process.
process.exit();
