import type { Git } from '../git/git.ts';
import type { Refs } from '../git/refs.ts';
import { type GitHubRepo, parseGitHubRemote } from './remote.ts';

/** `url.<base>.insteadOf` can turn an alias into GitHub's address, or GitHub's address into a mirror's. */
export async function gitHubRepoOf(git: Git, refs: Refs, remote: string): Promise<GitHubRepo | undefined> {
  return (
    parseGitHubRemote(refs.setting(`remote.${remote}.url`) ?? '', git.env) ??
    parseGitHubRemote(await git.text(['remote', 'get-url', '--', remote]), git.env)
  );
}
