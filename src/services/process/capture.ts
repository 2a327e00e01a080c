import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { codeOf, Fault, messageOf } from '../../domain/errors.ts';
import type { Environment } from '../../domain/files.ts';

export interface Captured {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

/** Runs a short, trusted program to its end, with exactly this environment. A project's commands go to `supervise`. */
export function capture(
  program: string,
  args: readonly string[],
  options: { cwd: string; env: Environment; input?: string | Uint8Array; timeout?: number },
): Promise<Captured> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, options);
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    // A program that exits without reading its input is judged by its exit code.
    child.stdin.on('error', () => {}).end(options.input);
    child.on('error', (error) => reject(cannotStart(program, options.cwd, error)));
    child.on('close', (code) =>
      resolve({ code, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() }),
    );
  });
}

export function cannotStart(program: string, cwd: string, error: unknown): Fault {
  if (!existsSync(cwd)) return new Fault(`Cannot run ${program} in ${cwd}: there is no such folder.`);
  if (codeOf(error) === 'ENOENT') return new Fault(`${program} is not on PATH. Install it, or add it to PATH.`);
  return new Fault(`Cannot run ${program}: ${messageOf(error)}`);
}
