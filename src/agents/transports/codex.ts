import { mkdir } from 'node:fs/promises';
import { Fault } from '../../domain/errors.ts';
import { remove, writeJson } from '../../services/disk.ts';
import type { Consultation } from '../transport.ts';
import { commandLine } from './codex/command-line.ts';
import { failure } from './codex/failure.ts';
import { strictSchema } from './codex/strict-schema.ts';
import type { Answer, Driver, Seen } from './driver.ts';
import { followEvents } from './events.ts';
import { nameOf } from './failures.ts';
import { describeExit } from './program.ts';
import { parseReply } from './reply.ts';

/** Codex's events never name a model, and its session files name the one that was asked for. Only its log tells. */
const LOG_FILTER = 'codex_core::session=info';
const REPORTED_MODEL = /codex_core::session: server reported model (\S+)/g;

type Event =
  | { type: 'item.completed'; item: { type: string; text?: string } }
  | { type: 'turn.completed'; usage: { input_tokens: number; output_tokens: number } }
  | { type: 'turn.failed'; error: { message: string } };

interface Turn {
  message?: string;
  completed?: boolean;
  error?: string;
}

/** Codex. It starts in an empty folder, since it takes configuration, skills and instructions from where it starts. */
export const codex: Driver = async (consultation, seen) => {
  const folder = `${consultation.scratch}.empty`;
  const schemaFile = `${consultation.scratch}.schema.json`;
  try {
    await mkdir(folder, { recursive: true });
    await writeJson(schemaFile, strictSchema(consultation.schema));
    return await converse(consultation, seen, folder, schemaFile);
  } finally {
    await Promise.all([remove(folder), remove(schemaFile)]);
  }
};

async function converse(consultation: Consultation, seen: Seen, cwd: string, schemaFile: string): Promise<Answer> {
  const { workdir, prompt, env } = consultation;
  const turn: Turn = {};
  const exit = await followEvents<Event>(consultation, {
    packageName: '@openai/codex',
    argv: commandLine(consultation, schemaFile),
    cwd,
    // It prints the end of a usage limit in local time, without the zone.
    env: { ...env, TZ: 'UTC', RUST_LOG: LOG_FILTER },
    stdin: `The repository is in the folder ${JSON.stringify(workdir)}. All paths below are relative to it.\n\n${prompt}`,
    onEvent: (event) => note(event, turn, seen),
  });
  seen.id = exit.pid?.toString();
  seen.model = [...exit.stderr.matchAll(REPORTED_MODEL)].at(-1)?.[1];

  if (turn.error !== undefined) return failure(consultation, turn.error);
  if (!turn.completed || exit.code !== 0) throw new Fault(`${nameOf(consultation)} ${describeExit(exit)}`);
  return parseReply(turn.message ?? '');
}

function note(event: Event, turn: Turn, seen: Seen): void {
  if (event.type === 'item.completed') {
    if (event.item.type === 'agent_message') turn.message = event.item.text;
    // Remarks along the way fit the schema too. What was said before more work is not the reply.
    if (event.item.type === 'command_execution') turn.message = undefined;
  } else if (event.type === 'turn.completed') {
    turn.completed = true;
    // Codex counts zero where the server did not count.
    const { input_tokens: input, output_tokens: output } = event.usage;
    if (input > 0) seen.tokens = { input, output };
  } else if (event.type === 'turn.failed') {
    turn.error = event.error.message;
  }
}
