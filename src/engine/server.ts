import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fault } from '../domain/errors.ts';
import { SEARCH_ATTRIBUTES } from '../domain/search.ts';
import { readJson, writeJson } from '../services/disk.ts';
import type { Home } from '../services/home.ts';
import { freePorts, isListening } from '../services/ports.ts';
import { identify, sendSignal } from '../services/process/table.ts';
import { prepareDatabase } from './database.ts';
import type { Endpoint } from './state.ts';

const START_LIMIT_MS = 60_000;

/** The server's defaults suit a cluster. These cut the wait between two steps to a quarter, and lose no durability. */
const DYNAMIC_CONFIG = {
  'history.transferProcessorMaxPollRPS': 1000,
  'history.timerProcessorMaxPollRPS': 1000,
  'history.visibilityProcessorMaxPollRPS': 1000,
  'history.timerProcessorMaxTimeShift': '10ms',
  'matching.numTaskqueueReadPartitions': 1,
  'matching.numTaskqueueWritePartitions': 1,
  'frontend.enableCancelWorkerPollsOnShutdown': true,
  'frontend.enableServerVersionCheck': false,
};

/** Kills the server when its stdin closes, so that it never outlives the worker, however that ends. */
const LEASH = 'exec 3<&0; { read -r _ <&3; kill -KILL 0; } & exec "$@" </dev/null 3<&-';

export interface Server {
  endpoint: Endpoint;
  exited: Promise<unknown>;
  kill(): Promise<unknown>;
}

/** Starts the embedded server: on the ports that it had before if they are free, so that the UI keeps its address. */
export async function startServer(home: Home, binary: string): Promise<Server> {
  const dir = join(home.dir, 'server');
  const database = await prepareDatabase(dir, binary);
  const remembered = join(dir, 'ports.json');
  let complaint = '';
  const before = await readJson<unknown>(remembered);
  for (const wanted of [Array.isArray(before) ? before.filter(Number.isInteger) : [], [], []]) {
    const [port = 0, uiPort = 0] = await freePorts(2, wanted);
    const started = await launch(binary, argumentsFor(database, port, uiPort, home), port, uiPort);
    if (typeof started !== 'string') {
      await writeJson(remembered, [port, uiPort]);
      return started;
    }
    complaint = started;
  }
  const cure = existsSync(database)
    ? ` If the cause is its database, move ${database} aside: closed runs stay readable.`
    : '';
  throw new Fault(`The Temporal server (${binary}) did not start: ${complaint}${cure}`);
}

function argumentsFor(database: string, port: number, uiPort: number, home: Home): string[] {
  // The HTTP API would take posts from any web page. Allowing it one host name that nobody knows closes it.
  const config = { ...DYNAMIC_CONFIG, 'frontend.httpAllowedHosts': [`${home.id}.invalid`] };
  return [
    ...['server', 'start-dev', '--ip', '127.0.0.1', '--port', `${port}`, '--ui-port', `${uiPort}`],
    ...['--db-filename', database, '--sqlite-pragma', 'journal_mode=wal', '--sqlite-pragma', 'synchronous=2'],
    ...['--log-level', 'error', '--disable-config-file', '--disable-config-env'],
    ...SEARCH_ATTRIBUTES.flatMap((name) => ['--search-attribute', `${name}=Keyword`]),
    ...Object.entries(config).flatMap(([key, value]) => ['--dynamic-config-value', `${key}=${JSON.stringify(value)}`]),
  ];
}

/** The running server, or its last words. */
async function launch(binary: string, args: string[], port: number, uiPort: number): Promise<Server | string> {
  const child = spawn('/bin/sh', ['-c', LEASH, 'plimsoll', binary, ...args], { detached: true });
  const exited = once(child, 'exit').finally(() => child.stdin.destroy());
  const kill = (): Promise<unknown> => {
    sendSignal(-Number(child.pid), 'SIGKILL');
    return exited;
  };
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk: Buffer) => {
      output = (output + chunk).slice(-2000);
      process.stderr.write(chunk);
    });
  }
  for (const deadline = Date.now() + START_LIMIT_MS; Date.now() < deadline; await sleep(15)) {
    const server = identify(Number(child.pid));
    if (!server) break;
    // It prints its addresses once it has bound them and set up the namespace, so what listens there is ours.
    if (output.includes(`:${uiPort}`) && (await isListening(port)) && (await isListening(uiPort))) {
      return { endpoint: { address: `127.0.0.1:${port}`, ui: `http://127.0.0.1:${uiPort}`, server }, exited, kill };
    }
  }
  await Promise.all([kill(), sleep(100)]);
  return output.trim().split('\n').slice(-3).join(' ') || 'it said nothing.';
}
