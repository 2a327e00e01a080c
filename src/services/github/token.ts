import { Blocked } from '../../domain/errors.ts';
import type { Environment } from '../../domain/files.ts';
import { shellWord } from '../../domain/text.ts';
import { capture } from '../process/capture.ts';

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
  const asking = capture('gh', ['auth', 'token', '--hostname', site], { cwd: '/', env, timeout: 30_000 });
  const answer = await asking.catch(() => undefined);
  return answer?.code === 0 ? answer.stdout.toString().trim() : undefined;
}
