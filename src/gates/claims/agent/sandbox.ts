/** Runs an agent's script under bubblewrap: no network, no environment, and nothing to see but one read-only folder. */
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import * as z from 'zod';
import { clip, oneLine } from '../../../domain/text.ts';
import { remove, writeWhole } from '../../../services/disk.ts';
import { supervise } from '../../../services/process/supervise.ts';
import type { Context } from '../../context.ts';
import { jsonOf } from '../detectors/manifests.ts';
import type { Script } from './role.ts';

const TIME_LIMIT_MS = 20_000;
const OUTPUT_KEPT = 10_000;
const LIBRARIES = ['/usr/lib', '/usr/lib64', '/usr/share/nodejs', '/lib', '/lib64', '/nix/store'];

const answer = z.object({ holds: z.boolean(), evidence: z.string().min(1) });

export type Host = Pick<Context, 'env' | 'scratch' | 'signal'>;
export type Answer = z.output<typeof answer> | { problem: string };

export async function runScript({ env, scratch, signal }: Host, source: string, dir: string): Promise<Answer> {
  const file = `${scratch}.script.mjs`;
  await writeWhole(file, source);
  const argv = [
    ...['bwrap', '--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL', '--clearenv'],
    ...LIBRARIES.flatMap((folder) => ['--ro-bind-try', folder, folder]),
    ...['--ro-bind', process.execPath, '/node', '--ro-bind', file, '/check.mjs', '--ro-bind', dir, '/files'],
    ...['--dev', '/dev', '--remount-ro', '/dev', '--remount-ro', '/', '--chdir', '/files'],
    ...['/node', '--max-old-space-size=512', '/check.mjs'],
  ];
  let [output, errors] = ['', ''];
  const { ending } = await supervise({
    argv,
    cwd: dir,
    env: { PATH: env.PATH ?? '' },
    merge: false,
    timeoutMs: TIME_LIMIT_MS,
    signal,
    receipt: `${scratch}.script.exit`,
    async read(stdout, stderr) {
      [output, errors] = await Promise.all([endOf(stdout), endOf(stderr)]);
    },
  });
  signal.throwIfAborted();
  if (ending === 'timeout') return { problem: `it ran for over ${TIME_LIMIT_MS / 1000} seconds` };
  if (ending !== 0) return { problem: `it exited ${ending}: ${clip(oneLine(errors), 400)}` };
  const { data } = answer.safeParse(jsonOf(output.trimEnd().split('\n').at(-1) ?? ''));
  return data ?? { problem: 'its last line was not {"holds": …, "evidence": …}' };
}

async function endOf(stream: Readable): Promise<string> {
  let text = '';
  for await (const chunk of stream.setEncoding('utf8')) text = (text + chunk).slice(-OUTPUT_KEPT);
  return text;
}

async function runOn(host: Host, source: string, files: Script['good']): Promise<Answer> {
  const dir = `${host.scratch}.fixture`;
  try {
    for (const { path, content } of files) {
      const failure = await writeWhole(join(dir, path), content).catch(() => `its file ${path} cannot be written`);
      if (failure) return { problem: failure };
    }
    return await runScript(host, source, dir);
  } finally {
    await remove(dir);
  }
}

/** Why there is no sandbox here, if there is none. */
export async function sandboxProblem(host: Host): Promise<string | undefined> {
  const source = `console.log('{"holds": true, "evidence": "it ran"}')`;
  const result = await runOn(host, source, [{ path: 'empty', content: '' }]);
  return 'problem' in result ? result.problem : undefined;
}

/** Why a script does not count. Undefined if it tells its good fixture from its bad one. */
export async function faultOf(
  host: Host,
  script: Script,
  exists: (path: string) => boolean,
): Promise<string | undefined> {
  const { source, good, bad } = script;
  // A script could tell the two apart by a file that the commit lacks, and say anything of the commit.
  if (!good.some(({ path }) => exists(path) && bad.some((other) => other.path === path)))
    return 'its fixtures have no path in common with each other and the commit';
  for (const [name, files, holds] of [['good', good, true] as const, ['bad', bad, false] as const]) {
    const result = await runOn(host, source, files);
    if ('problem' in result) return `on its ${name} fixture, ${result.problem}`;
    if (result.holds !== holds) return `it said ${result.holds} of its ${name} fixture`;
  }
  return undefined;
}
