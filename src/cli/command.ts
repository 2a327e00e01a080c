import type { Option } from 'commander';
import type * as Client from '../client.ts';

import type { Result } from '../domain/result.ts';
import type { Screen } from './screen.ts';

export interface GlobalOptions {
  base?: string;
  json?: boolean;
}

export interface Invocation<Options = object> {
  args: (string | undefined)[];
  options: Options & GlobalOptions;
  /** Loaded only now, so that `--help` costs little. Command files import it for its types alone. */
  client: typeof Client;
  session: Client.Session;
  screen: Screen;
}

export interface Command<Options = object> {
  /** The name, with its arguments: `verify [issue]`. */
  usage: string;
  summary: string;
  options?: Option[];
  examples: string[];
  run(invocation: Invocation<Options>): Promise<Result>;
}

/** A command that only reads a folder. It needs no state and no client, and starts faster for not loading them. */
export interface LocalCommand<Options = object> extends Omit<Command, 'run'> {
  runLocally(invocation: { cwd: string; env: NodeJS.ProcessEnv; options: Options & GlobalOptions }): Promise<Result>;
}
