import { execa } from 'execa';
import { Blocked } from '../../domain/errors.ts';
import type { Environment } from '../../domain/files.ts';
import { shellWord } from '../../domain/text.ts';

/** The caller's token for one GitHub site. */
export async function findToken(site: string, env: Environment): Promise<string> {
  const token = env.GITHUB_TOKEN?.trim() || env.GH_TOKEN?.trim() || (await askGh(site, env));
  if (!token) {
    throw new Blocked(
      `There is no token for ${site}. Set GITHUB_TOKEN or GH_TOKEN, or log in with the GitHub CLI.`,
      `gh auth login --hostname ${shellWord(site)}`,
    );
  }
  // fetch would refuse it too, but with the token in its message.
  if (/[^!-~]/.test(token)) {
    throw new Blocked(
      `The token for ${site} has a space or another character that no token has. Set GITHUB_TOKEN anew.`,
    );
  }
  return token;
}

async function askGh(site: string, env: Environment): Promise<string | undefined> {
  const { failed, stdout } = await execa('gh', ['auth', 'token', '--hostname', site], {
    env,
    extendEnv: false,
    stdin: 'ignore',
    timeout: 30_000,
    reject: false,
  });
  return failed ? undefined : stdout.trim();
}
