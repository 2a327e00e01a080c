import { createWriteStream, existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { formatDuration } from '../domain/duration.ts';
import type { Environment } from '../domain/files.ts';
import { isGenerated } from '../domain/generated.ts';
import type { Outcome } from '../domain/result.ts';
import { clip, plain, short, some } from '../domain/text.ts';
import type { Workspace } from '../domain/workspace.ts';
import { reportFolders } from '../policy/paths.ts';
import { remove } from '../services/disk.ts';
import { statusOf } from '../services/git/status.ts';
import { liveLog } from '../services/home.ts';
import { type Ending, endingIn, shell, supervise } from '../services/process/supervise.ts';
import { createMasker } from '../services/secrets.ts';
import { mapEnvironment } from '../services/workspace/environment.ts';
import type { Context } from './context.ts';

const TAIL_LINES = 30;

export interface Command {
  /** The step's place in its run, which names its live log. */
  step: number;
  workspace: Workspace;
  run: string;
  timeoutMs: number;
  cwd?: string;
  env?: Environment;
}

/** Runs one of the project's commands, which may read the commit and must not change it. */
export async function runCommand(context: Context, command: Command): Promise<Outcome> {
  const { workspace } = command;
  const cwd = join(workspace.dir, command.cwd ?? '.');
  if (!existsSync(cwd)) return { status: 'error', reason: `could not run: there is no folder ${command.cwd}` };

  const file = liveLog(context.home, context.run, command.step);
  const { ending, ms } = (await earlierEnding(context, file)) ?? (await launch(context, command, cwd, file));
  const log = await context.artifacts.adopt(file);
  const exitCode = ending === 'timeout' ? null : ending;
  const change = workspace.kind === 'working-tree' ? undefined : await changeIn(context, workspace);
  const verdict = change ? ({ status: 'error', reason: change } as const) : judge(ending, command);
  if (verdict.status === 'pass') return { ...verdict, exitCode, ms, log };
  const { text } = await context.artifacts.ending(log, 64 * 1024);
  const lines = text.trimEnd().split('\n').slice(-TAIL_LINES);
  return { ...verdict, exitCode, ms, log, tail: lines.map((line) => clip(line, 500)).join('\n') };
}

function judge(ending: Ending, { timeoutMs, workspace }: Command): Pick<Outcome, 'status' | 'reason'> {
  if (ending === 0) return { status: 'pass' };
  if (ending === 'timeout') return { status: 'error', reason: `timed out after ${formatDuration(timeoutMs)}` };
  if (ending !== 126 && ending !== 127) return { status: 'fail', reason: `exited ${ending}` };
  const cause = ending === 127 ? 'a command was not found' : 'a file is not executable';
  const hint = workspace.kind === 'worktree' ? "; a private worktree has only what the policy's `setup` installs" : '';
  return { status: 'error', reason: `exited ${ending}: ${cause}${hint}` };
}

/** A command that finished just as the worker died does not run again. */
async function earlierEnding(context: Context, log: string): Promise<{ ending: Ending; ms: number } | undefined> {
  const receipt = `${context.scratch}.exit`;
  const ending = await endingIn(receipt);
  if (ending === undefined || !existsSync(log)) return undefined;
  const [start, end] = await Promise.all([stat(log), stat(receipt)]);
  return { ending, ms: Math.max(0, Math.round(end.mtimeMs - (start.birthtimeMs || start.mtimeMs))) };
}

async function launch(
  context: Context,
  command: Command,
  cwd: string,
  log: string,
): Promise<{ ending: Ending; ms: number }> {
  const env = { ...(await mapEnvironment(context.env, context.checkout, command.workspace.dir)), ...command.env };
  // A check's own value can hide one of the caller's under the same name, and both are secret.
  const hidden = Object.keys(command.env ?? {}).filter((name) => name in context.env);
  const masker = createMasker({
    ...env,
    ...Object.fromEntries(hidden.map((name) => [`_${name}`, `${context.env[name]}`])),
  });
  await remove(log);
  return supervise({
    argv: shell(command.run),
    cwd,
    env,
    merge: true,
    timeoutMs: command.timeoutMs,
    signal: context.signal,
    receipt: `${context.scratch}.exit`,
    read(output, unused) {
      unused.resume();
      return pipeline(masker.stream(withoutEscapes(output)), createWriteStream(log, { mode: 0o600 }));
    },
  });
}

/** Escapes go before masking: a colour code in the middle of a secret would hide it from the mask. */
async function* withoutEscapes(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const decoder = new TextDecoder();
  let held = '';
  for await (const chunk of chunks) {
    const text = held + decoder.decode(chunk, { stream: true });
    // biome-ignore lint/suspicious/noControlCharactersInRegex: an escape or a CRLF that the chunk ends inside
    held = /\r$|\u001b(\[[0-?]*)?$/.exec(text.slice(-64))?.[0] ?? '';
    yield Buffer.from(plain(text.slice(0, text.length - held.length)));
  }
  yield Buffer.from(plain(held + decoder.decode()));
}

async function changeIn(context: Context, workspace: Workspace): Promise<string | undefined> {
  const { head, changed } = await statusOf(context.git.in(workspace.dir), { untracked: false });
  if (head !== context.subject.commit)
    return `ran while HEAD moved from ${short(context.subject.commit)} to ${short(head)}`;
  const files = changed.filter((path) => !isGenerated(path, reportFolders(context.policy)));
  if (files.length === 0) return undefined;
  return `ran while tracked files differed from the commit: ${some(files, 10)}. It must only read; to edit during a run, use --detach`;
}
