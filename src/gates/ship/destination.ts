import { Refusal } from '../../domain/errors.ts';
import type { Subject } from '../../domain/subject.ts';
import { shellWord, short } from '../../domain/text.ts';
import type { Git } from '../../services/git/git.ts';
import { Refs } from '../../services/git/refs.ts';
import type { GitHubRepo } from '../../services/github/remote.ts';
import { gitHubRepoOf } from '../../services/github/repo.ts';

export interface Destination {
  branch: string;
  remote: string;
  /** Absent with any remote but GitHub. The pull request opens in `repo`, from `owner`'s branch. */
  github?: { repo: GitHubRepo; owner: string; fork: boolean };
}

/** Where a subject would ship to. Refuses one that has nowhere to go. */
export async function destinationOf(git: Git, subject: Subject): Promise<Destination> {
  const { branch, base, trunk, commit } = subject;
  const cannot = `Cannot ship ${short(commit)}`;
  if (branch === null)
    throw new Refusal(`${cannot}: HEAD is detached, so there is no branch to push.`, 'git switch -c BRANCH');
  const refs = await Refs.read(git);
  if ([base, trunk, refs.defaultBranch].includes(branch)) {
    throw new Refusal(`${cannot}: it is on ${branch} itself. Move the work to a branch.`, 'git switch -c BRANCH');
  }
  const remote = refs.pushRemote(branch);
  if (!remote) throw new Refusal(`${cannot}: this repository has no remote.`, 'git remote add origin URL');
  if (base !== trunk) await requirePushedBase(git, refs, subject, remote);

  const [repo, from] = await Promise.all([
    gitHubRepoOf(git, refs, refs.trunkRemote ?? remote),
    gitHubRepoOf(git, refs, remote),
  ]);
  if (!repo || !from) return { branch, remote };
  const fork = `${repo.owner}/${repo.repo}`.toLowerCase() !== `${from.owner}/${from.repo}`.toLowerCase();
  return { branch, remote, github: { repo, owner: from.owner, fork } };
}

/** Otherwise the push would carry the parent's commits, which this verdict does not cover. */
async function requirePushedBase(git: Git, refs: Refs, subject: Subject, remote: string): Promise<void> {
  const { base, mergeBase, commit } = subject;
  for (const tip of [refs.tracking(base), refs.tracking(base, remote)]) {
    if (tip && (await git.isAncestor(mergeBase, tip))) return;
  }
  const cannot = `Cannot ship ${short(commit)}: its base, ${base},`;
  if (!refs.local(base))
    throw new Refusal(`${cannot} is not a branch on ${remote}. Verify against one.`, 'plimsoll verify');
  throw new Refusal(
    `${cannot} has commits that are not on ${remote}. Ship ${base} first.`,
    `git switch ${shellWord(base)} && plimsoll verify --auto-ship`,
  );
}
