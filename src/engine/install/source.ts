import { execa } from 'execa';
import { oneLine } from '../../domain/text.ts';

/** One way to get the Temporal CLI. */
export interface Source {
  /** Completes "Installing Temporal CLI from …". */
  name: string;
  /** What a person can do when it fails. */
  cure: string;
  /** Puts the program somewhere in an empty folder, and returns its path. */
  fetchInto(folder: string): Promise<string>;
}

export const TIME_LIMIT_MS = 15 * 60_000;

/** Runs a program, and throws its last words if it fails. */
export async function run(program: string, args: string[], env: NodeJS.ProcessEnv, cwd: string): Promise<void> {
  const result = await execa(program, args, {
    cwd,
    env,
    extendEnv: false,
    stdin: 'ignore',
    timeout: TIME_LIMIT_MS,
    reject: false,
  });
  if (!result.failed) return;
  const lastWords = oneLine((result.stderr || result.stdout || '').split('\n').slice(-5).join('\n'));
  throw new Error((!result.timedOut && lastWords) || oneLine(result.shortMessage ?? `${program} failed`));
}
