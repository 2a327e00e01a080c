import { spawn } from 'node:child_process';
import { mkdir, open, rename, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseDuration } from '../domain/duration.ts';
import { Fault, messageOf, Refusal } from '../domain/errors.ts';
import { unlessMissing } from '../services/disk.ts';
import { cacheDir, type Home } from '../services/home.ts';
import { identify, isAlive, isDescendant, type ProcessIdentity, sendSignal } from '../services/process/table.ts';
import { installedTemporal } from './binary.ts';
import { BUILD, builtFile, isNewer } from './build.ts';
import { installDetached } from './install/detached.ts';
import { type Endpoint, EngineState } from './state.ts';
import { type Target, targetOf } from './target.ts';

const START_LIMIT_MS = 90_000;
const LOG_LIMIT_BYTES = 5_000_000;

/** All that the daemon inherits. Steps get their caller's environment, so it has no use for more. */
const INHERITED =
  /^(PATH|HOME|TMPDIR|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|TEMPORAL_(ADDRESS|NAMESPACE)|PLIMSOLL_IDLE)$/;

export interface EngineStatus extends Partial<Endpoint> {
  worker?: ProcessIdentity;
  version?: string;
}

/** The background worker and its server, as a command sees them. */
export class Engine {
  readonly target: Target;
  readonly state: EngineState;

  constructor(
    private readonly home: Home,
    private readonly env: NodeJS.ProcessEnv,
    private readonly progress: (line: string) => void,
  ) {
    this.target = targetOf(home, env);
    this.state = new EngineState(this.target);
  }

  async status(): Promise<EngineStatus> {
    const [worker, endpoint] = await Promise.all([this.state.read('worker'), this.state.read('endpoint')]);
    if (!isAlive(worker)) return {};
    const mine = endpoint?.worker === worker.pid ? endpoint : undefined;
    const server = isAlive(mine?.server) ? mine.server : undefined;
    return { worker, version: worker.build.version, address: mine?.address, ui: mine?.ui, server };
  }

  /** The Temporal CLI that it would run, if one is installed. */
  get binary(): string | undefined {
    try {
      return this.target.address ? undefined : installedTemporal(this.env, cacheDir(this.env));
    } catch {
      // A wrong PLIMSOLL_TEMPORAL_BIN is explained when the engine has to start.
      return undefined;
    }
  }

  /** Finds the engine, or starts it. Of any number of commands that race here, one does. */
  async ensure(): Promise<Endpoint> {
    await this.state.touch();
    await this.#startUnlessRunning();
    const deadline = Date.now() + START_LIMIT_MS;
    let restarts = 0;
    while (Date.now() < deadline) {
      const [worker, endpoint] = await Promise.all([this.state.read('worker'), this.state.read('endpoint')]);
      if (!isAlive(worker)) {
        const failure = await this.state.read('failure');
        if (worker && failure?.worker === (worker as ProcessIdentity).pid)
          throw new Fault(failure.message, 'plimsoll doctor');
        if (++restarts > 2) break;
        await this.#startUnlessRunning();
      } else if (endpoint?.worker === worker.pid && endpoint.ready && (!endpoint.server || isAlive(endpoint.server))) {
        return endpoint;
      }
      await sleep(20);
    }
    throw new Fault(`The engine did not start. Its log is ${this.state.log}.`, 'plimsoll engine stop');
  }

  /** Open runs lose nothing: they go on when the engine next starts. Returns whether it was running. */
  stop(): Promise<boolean> {
    return this.#locked(async () => {
      await this.state.write('stopped', true);
      return this.#stop();
    });
  }

  /** Whether someone stopped it, as opposed to a crash, idleness or its replacement by a newer one. */
  async wasStopped(): Promise<boolean> {
    return (await this.state.read('stopped')) === true;
  }

  /** Whether this process is, however indirectly, one that the engine started. */
  async startedThisProcess(): Promise<boolean> {
    const { worker } = await this.status();
    return this.env.PLIMSOLL_ENGINE === this.home.id || (worker !== undefined && isDescendant(process.pid, worker.pid));
  }

  async #startUnlessRunning(): Promise<void> {
    const serves = async (): Promise<boolean> => {
      const worker = await this.state.read('worker');
      // A command that runs as a check must not pull the engine from under itself.
      return isAlive(worker) && (!isNewer(BUILD, worker.build) || (await this.startedThisProcess()));
    };
    if (await serves()) return;
    const { env, progress } = this;
    if (env.PLIMSOLL_IDLE && !parseDuration(env.PLIMSOLL_IDLE)) {
      throw new Refusal('PLIMSOLL_IDLE must be a duration with its unit, such as 30m.');
    }
    const cache = cacheDir(env);
    const binary = this.target.address
      ? []
      : [installedTemporal(env, cache) ?? (await installDetached({ env, cache, progress }))];
    await this.#locked(async () => {
      if (await serves()) return;
      await this.#stop();
      await this.state.remove('stopped');
      await this.#spawn(binary);
    });
  }

  async #spawn(args: string[]): Promise<void> {
    const { log } = this.state;
    if (((await unlessMissing(stat(log)))?.size ?? 0) > LOG_LIMIT_BYTES) await rename(log, `${log}.1`);
    const output = await open(log, 'a', 0o600);
    const daemon = spawn(process.execPath, [builtFile('daemon.js'), this.home.dir, ...args], {
      cwd: this.home.dir,
      env: Object.fromEntries(Object.entries(this.env).filter(([name]) => INHERITED.test(name))),
      detached: true,
      stdio: ['ignore', output.fd, output.fd],
    });
    daemon.on('error', () => {}).unref();
    const identity = daemon.pid && identify(daemon.pid);
    if (identity) await this.state.write('worker', { ...identity, build: BUILD });
    await output.close();
  }

  async #stop(): Promise<boolean> {
    const [worker, endpoint] = await Promise.all([this.state.read('worker'), this.state.read('endpoint')]);
    await this.state.remove('worker');
    const running = isAlive(worker);
    // The engine is built to survive a kill at any moment, so that is also how it stops.
    for (const process of [worker, endpoint?.server]) {
      if (isAlive(process)) sendSignal(process.pid, 'SIGKILL');
      for (let waited = 0; isAlive(process) && waited < 10_000; waited += 10) await sleep(10);
    }
    await Promise.all([this.state.remove('endpoint'), this.state.remove('failure')]);
    return running;
  }

  async #locked<T>(work: () => Promise<T>): Promise<T> {
    const { default: lockfile } = await import('proper-lockfile');
    await mkdir(this.target.dir, { recursive: true });
    const retries = { retries: 1500, factor: 1, minTimeout: 20, maxTimeout: 40, randomize: true };
    const release = await lockfile
      .lock(this.target.dir, { stale: 5000, retries, onCompromised: () => {} })
      .catch((error: unknown) => {
        const cure = `If no other plimsoll command is running, remove ${this.target.dir}.lock.`;
        throw new Fault(`Cannot lock the engine: ${messageOf(error)}. ${cure}`);
      });
    try {
      return await work();
    } finally {
      await release().catch(() => {});
    }
  }
}
