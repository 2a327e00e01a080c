import type { Readable } from 'node:stream';
import type { Environment } from '../../domain/files.ts';
import { plain } from '../../domain/text.ts';
import { remove, writeWhole } from '../../services/disk.ts';
import { supervise } from '../../services/process/supervise.ts';
import { createMasker } from '../../services/secrets.ts';
import type { Consultation } from '../transport.ts';
import { timedOut } from './failures.ts';

const HELD_CHARACTERS = 64_000;
const SHOWN_CHARACTERS = 2000;

export interface Program {
  argv: readonly string[];
  cwd: string;
  env: Environment;
  stdin: string;
  read(stdout: Readable): Promise<void>;
}

export interface Exit {
  code: number;
  pid?: number;
  /** Its end only. */
  stderr: string;
}

/** Runs an agent's process to its end, within the agent's time, and leaves nothing of it. */
export async function runProgram(consultation: Consultation, { stdin, read, ...program }: Program): Promise<Exit> {
  const { agent, scratch, signal } = consultation;
  const input = `${scratch}.stdin`;
  await writeWhole(input, stdin);
  let stderr = '';
  const { ending, pid } = await supervise({
    ...program,
    input,
    merge: false,
    killDaemons: true,
    timeoutMs: agent.timeoutMs,
    signal,
    receipt: `${scratch}.exit`,
    async read(stdout, errors) {
      [stderr] = await Promise.all([endOf(errors), read(stdout)]);
    },
  }).finally(() => remove(input));
  if (ending === 'timeout') throw timedOut(consultation);
  // Masked now, because half a secret is no longer recognised once `describeExit` has cut it.
  return { code: ending, pid, stderr: await createMasker(program.env).text(plain(stderr).trim()) };
}

export function describeExit({ code, stderr }: Exit): string {
  return stderr ? `exited ${code}:\n${stderr.slice(-SHOWN_CHARACTERS)}` : `exited ${code}, with nothing on stderr.`;
}

async function endOf(stream: Readable): Promise<string> {
  let end = '';
  for await (const chunk of stream.setEncoding('utf8')) end = (end + chunk).slice(-HELD_CHARACTERS);
  return end;
}
