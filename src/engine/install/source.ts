import { oneLine } from '../../domain/text.ts';
import { callerEnvironment } from '../../services/callers.ts';
import { capture } from '../../services/process/capture.ts';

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
  const { code, stdout, stderr } = await capture(program, args, {
    cwd,
    env: callerEnvironment(env),
    timeout: TIME_LIMIT_MS,
  });
  if (code === 0) return;
  if (code === null) throw new Error(`${program} was killed, or took too long`);
  throw new Error(
    oneLine((stderr || stdout.toString()).split('\n').slice(-5).join('\n')) || `${program} exited ${code}`,
  );
}
