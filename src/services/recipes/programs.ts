import { posix } from 'node:path';
import { followJust } from './just.ts';
import { followMake } from './make.ts';
import { followBun, followNpm, followPnpm, followYarn } from './package-managers.ts';
import { followBash, followExecutable, followNode, followPython, interpreter } from './script-files.ts';
import { followConcurrently, followLerna, followRunAll, followTurbo } from './task-runners.ts';
import type { Follower } from './trail.ts';
import { WRAPPER_FOLLOWERS } from './wrappers.ts';

const each = (names: string, follower: Follower) => names.split(' ').map((name) => [name, follower] as const);

/** The programs that run something from the repository. What any other is given is the code or data under test. */
const FOLLOWERS = new Map<string, Follower>([
  ...WRAPPER_FOLLOWERS,
  ...each('sh bash dash ksh zsh', followBash),
  ...each('node tsx ts-node zx', followNode),
  ...each('python pypy', followPython),
  ...each('make gmake', followMake),
  ...each('run-s run-p npm-run-all', followRunAll),
  ['ruby', interpreter('-I -r', '-e -c')],
  ['perl', interpreter('-I -M -m', '-e -E -c')],
  ['php', interpreter('-d -c', '-r -l')],
  ['npm', followNpm],
  ['pnpm', followPnpm],
  ['yarn', followYarn],
  ['bun', followBun],
  ['turbo', followTurbo],
  ['lerna', followLerna],
  ['concurrently', followConcurrently],
  ['just', followJust],
]);

export const followProgram: Follower = async (words, cwd, trail) => {
  const [program = '', ...args] = words;
  if (program.includes('/') && (await followExecutable(words, cwd, trail))) return;
  // `.venv/bin/python3.12` and `turbo@2` are python and turbo.
  const name = posix.basename(program).replace(/@.*|[\d.]{1,8}$/s, '');
  await (FOLLOWERS.get(program) ?? FOLLOWERS.get(name))?.(args, cwd, trail);
};
