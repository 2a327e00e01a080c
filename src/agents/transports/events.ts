import { delimiter, isAbsolute } from 'node:path';
import { Fault } from '../../domain/errors.ts';
import type { Consultation } from '../transport.ts';
import { nameOf } from './failures.ts';
import { type Exit, type Program, runProgram } from './program.ts';
import { bounded, MAX_STREAM_BYTES } from './reply.ts';

const NOT_FOUND = 127;

export interface EventProgram<Event> extends Omit<Program, 'read'> {
  /** The npm package that has it. */
  packageName: string;
  onEvent(event: Event): void;
}

/** Runs a vendor's program that reports in JSON, one event a line. */
export async function followEvents<Event>(
  consultation: Consultation,
  { packageName, onEvent, ...program }: EventProgram<Event>,
): Promise<Exit> {
  // A relative entry would be looked up in the reviewed repository.
  const PATH = (program.env.PATH ?? '').split(delimiter).filter(isAbsolute).join(delimiter);
  const exit = await runProgram(consultation, {
    ...program,
    env: { ...program.env, PATH },
    async read(stdout) {
      for await (const line of linesOf(bounded(stdout, MAX_STREAM_BYTES))) {
        const event = eventIn(line);
        if (event) onEvent(event as Event);
      }
    },
  });
  if (exit.code !== NOT_FOUND) return exit;
  const message = `${nameOf(consultation)} could not start: ${program.argv[0]}, or a program that it needs, is not on PATH.`;
  throw new Fault(message, `npm install --global ${packageName}`);
}

/** Version managers and wrappers print lines of their own. */
function eventIn(line: string): object | undefined {
  try {
    return line.startsWith('{') ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

async function* linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let open = '';
  for await (const chunk of chunks) {
    const lines = decoder.decode(chunk, { stream: true }).split('\n');
    lines[0] = open + lines[0];
    open = lines.pop() ?? '';
    yield* lines;
  }
  yield open;
}
