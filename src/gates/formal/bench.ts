import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { formatDuration } from '../../domain/duration.ts';
import { Fault, Refusal } from '../../domain/errors.ts';
import type { Environment, Files } from '../../domain/files.ts';
import { plain, shellWord } from '../../domain/text.ts';
import { remove, unlessMissing } from '../../services/disk.ts';
import { outputOf } from '../../services/process/output.ts';
import type { Invocation } from './spec.ts';

const LARGEST_SOURCE = 2 * 1024 * 1024;

export interface Setting {
  dir: string;
  env: Environment;
  signal: AbortSignal;
  timeoutMs: number;
}

/** An empty folder in which checkers run on copies of committed files, and the log of what ran there. */
export class Bench {
  readonly invocations: Invocation[] = [];

  private constructor(readonly setting: Setting) {}

  static async use<T>(setting: Setting, work: (bench: Bench) => Promise<T>): Promise<T> {
    await remove(setting.dir);
    await mkdir(setting.dir, { recursive: true });
    return work(new Bench(setting)).finally(() => remove(setting.dir));
  }

  async write(path: string, text: string): Promise<void> {
    const file = join(this.setting.dir, path);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text);
  }

  read(path: string): Promise<string | undefined> {
    return unlessMissing(readFile(join(this.setting.dir, path), 'utf8'));
  }

  /** A checker that does not come to its own end has said nothing about the spec, so that is a fault. */
  async run(purpose: string, argv: readonly string[]): Promise<{ exitCode: number; output: string }> {
    const { dir, env, signal, timeoutMs } = this.setting;
    const [program = '', ...args] = argv;
    const name = basename(program);
    const launch = { argv, cwd: dir, env, signal, timeoutMs, receipt: `${dir}.exit`, killDaemons: true };
    const { ending, output } = await outputOf(launch);
    if (ending === 'timeout') {
      const cure = "The policy's formal.timeout sets the limit.";
      throw new Fault(`${name} timed out after ${formatDuration(timeoutMs)} (${purpose}). ${cure}`);
    }
    if (ending >= 126) throw new Fault(`${name} crashed or could not start (exit ${ending}): ${output.slice(-500)}`);
    this.invocations.push({ command: [name, ...args].map(shellWord).join(' '), exitCode: ending, purpose });
    return { exitCode: ending, output: plain(output).replaceAll(`${dir}/`, '').trim() };
  }
}

export async function readSource(files: Files, path: string): Promise<string | undefined> {
  const text = await files.read(path);
  if (text !== undefined && text.length > LARGEST_SOURCE)
    throw new Refusal(`${path} is over the formal gate's limit of 2 MB for one file. Split it.`);
  return text;
}
