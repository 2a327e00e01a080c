/** A real terminal: a shell in a tmux server of its own. */

import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, type TestContext } from 'vitest';
import { findProgram, need } from './needs.ts';
import { CLI, type Cli } from './plimsoll.ts';
import { Repo, scratchFolder } from './repo.ts';

export async function openTerminal(context: Pick<TestContext, 'skip' | 'onTestFinished'>, { cwd, env }: Cli) {
  const program = need(context, findProgram('tmux'), 'tmux');
  const dir = await scratchFolder();
  await new Repo(dir).write({ plimsoll: `#!/bin/sh\necho $$ > '${dir}/pid'\nexec node '${CLI}' "$@"\n` });
  const options = { env: { ...env, PATH: `${dir}:${env.PATH}` }, extendEnv: false };
  const tmux = async (...args: string[]) =>
    (await execa(program, ['-S', join(dir, 'socket'), ...args], options)).stdout;
  await tmux('-f', '/dev/null', 'new-session', '-d', '-c', cwd, '-x', '120', '-y', '100', 'bash', '--norc');
  context.onTestFinished(async () => {
    await tmux('kill-server');
    await rm(dir, { recursive: true });
  });

  const screen = (...flags: string[]) => tmux('capture-pane', '-p', '-J', ...flags);
  const type = (line: string) => tmux('send-keys', '-l', `${line}\n`);
  const shows = (text: string | RegExp) => expect.poll(() => screen()).toMatch(text);
  return {
    screen,
    type,
    shows,
    withColours: () => screen('-e'),
    /** Clears the screen and starts a command. When that ends, the screen says `exit N`. */
    async run(command: string) {
      const title = `command ${crypto.randomUUID()}`;
      await type(`printf '\\033c%s\\n' '${title}'; ${command}; echo "exit $?"`);
      await shows(new RegExp(`^${title}`));
    },
    pressCtrlC: () => tmux('send-keys', 'C-c'),
    /** Of the newest plimsoll command. */
    pid: async () => Number(await new Repo(dir).read('pid')),
  };
}
