import { userInfo } from 'node:os';
import type { Client as Temporal } from '@temporalio/client';
import type { Environment } from '../domain/files.ts';
import { Engine } from '../engine/engine.ts';
import { type Head, headOf } from '../policy/subject.ts';
import { Archive } from '../services/archive.ts';
import { Artifacts } from '../services/artifacts.ts';
import { Callers, callerEnvironment } from '../services/callers.ts';
import { type Checkout, Git, openCheckout } from '../services/git/git.ts';
import { type Home, homeDir, openHome } from '../services/home.ts';

export interface SessionOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Told of slow one-time work, such as installing the server. */
  progress?(line: string): void;
}

/** One caller in one folder. The repository and the engine are opened only when something needs them. */
export class Session {
  readonly env: Environment;
  readonly engine: Engine;
  readonly archive: Archive;
  readonly artifacts: Artifacts;
  readonly callers: Callers;
  #checkout?: Promise<Checkout & { head: Head }>;
  #temporal?: Promise<Temporal>;

  private constructor(
    readonly cwd: string,
    readonly home: Home,
    { env, progress = () => {} }: SessionOptions,
  ) {
    this.env = callerEnvironment(env);
    this.engine = new Engine(home, env, progress);
    this.archive = new Archive(home);
    this.artifacts = new Artifacts(home);
    this.callers = new Callers(home);
  }

  static async open(options: SessionOptions): Promise<Session> {
    return new Session(options.cwd, await openHome(homeDir(options.env)), options);
  }

  checkout(): Promise<Checkout & { head: Head }> {
    this.#checkout ??= openCheckout(this.cwd, this.env).then(async (checkout) => ({
      ...checkout,
      head: await headOf(checkout, this.home),
    }));
    return this.#checkout;
  }

  temporal(): Promise<Temporal> {
    this.#temporal ??= this.#connect().catch((error: unknown) => {
      this.#temporal = undefined;
      throw error;
    });
    return this.#temporal;
  }

  /** The next use finds the engine afresh, and starts it if it has died. */
  async disconnect(): Promise<void> {
    const temporal = this.#temporal;
    this.#temporal = undefined;
    await temporal?.then(({ connection }) => connection.close()).catch(() => {});
  }

  /** Who the caller says they are. */
  async person(): Promise<string> {
    const identity = await new Git(this.cwd, this.env).maybe(['var', 'GIT_COMMITTER_IDENT']);
    return identity?.replace(/>.*/s, '>') ?? userInfo().username;
  }

  async #connect(): Promise<Temporal> {
    const { engine } = this;
    const [{ address }, { connect }] = await Promise.all([engine.ensure(), import('../engine/connect.ts')]);
    const to = (address: string): Promise<Temporal> => connect(address, engine.target, { retries: false });
    // The embedded server can die, or go idle, just after it was found.
    return engine.target.address ? to(address) : to(address).catch(async () => to((await engine.ensure()).address));
  }
}
