import { Blocked, Transient } from '../../domain/errors.ts';
import type { Outcome } from '../../domain/result.ts';
import { short } from '../../domain/text.ts';
import { Refs } from '../../services/git/refs.ts';
import { connectGitHub } from '../../services/github/client.ts';
import { gitHubRepoOf } from '../../services/github/repo.ts';
import type { Context } from '../context.ts';
import { briefly } from '../ticket.ts';

const LABEL = 'verify:adherence-passed';

/** The label is for people. Nothing here reads it, and a forge that is down changes no verdict. */
export async function labelAdherence(context: Context, { passed }: { passed: boolean }): Promise<Outcome> {
  const { git, env, subject, masker } = context;
  const { branch, commit } = subject;
  const refs = await Refs.read(git);
  const remotes = [refs.trunkRemote, refs.pushRemote(branch ?? '')];
  const [repo, fork] = await Promise.all(remotes.map((remote) => remote && gitHubRepoOf(git, refs, remote)));
  if (!repo || !fork || !branch) return { status: 'skipped', reason: 'there is no branch on GitHub' };
  try {
    const github = await connectGitHub(env, { timeoutMs: 10_000 });
    const pull = await briefly(() => github.findPull(repo, { owner: fork.owner, branch }));
    if (!pull) return { status: 'skipped', reason: `${branch} has no open pull request` };
    if (pull.headCommit !== commit)
      return { status: 'skipped', reason: `the pull request is at ${short(pull.headCommit)}, not ${short(commit)}` };
    await briefly(() => github.setLabel(repo, pull.number, LABEL, passed));
    return { status: 'pass', reason: `${LABEL} is ${passed ? 'on' : 'off'} ${pull.url}` };
  } catch (error) {
    if (!(error instanceof Blocked || error instanceof Transient)) throw error;
    return { status: 'skipped', reason: await masker.text(error.message) };
  }
}
