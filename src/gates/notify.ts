import type { Result } from '../domain/result.ts';
import { clip, oneLine } from '../domain/text.ts';
import { writeJson } from '../services/disk.ts';
import { outputOf } from '../services/process/output.ts';
import { shell } from '../services/process/supervise.ts';
import type { Context } from './context.ts';

const TIMEOUT_MS = 30_000;

/** Runs the policy's `notify` command. It can change no verdict: if it fails, this returns a note that says so. */
export async function notify(context: Context, result: Result): Promise<string | null> {
  const input = `${context.scratch}.input`;
  await writeJson(input, result);
  const { ending, output } = await outputOf({
    argv: shell(context.governing.notify ?? ''),
    cwd: context.checkout,
    env: context.env,
    input,
    timeoutMs: TIMEOUT_MS,
    signal: context.signal,
    receipt: `${context.scratch}.exit`,
  });
  if (ending === 0) return null;
  const said = clip(oneLine(await context.masker.text(output)), 300);
  return `The notify command ${ending === 'timeout' ? 'timed out' : `exited ${ending}`}${said && `: ${said}`}`;
}
