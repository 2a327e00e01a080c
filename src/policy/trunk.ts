import { Refusal } from '../domain/errors.ts';
import { shellWord } from '../domain/text.ts';
import type { Git } from '../services/git/git.ts';
import type { Refs } from '../services/git/refs.ts';
import { type Found, policyAt, policyInCheckout } from './sources.ts';

export interface Trunk {
  name: string;
  /** The policy at its tip; else the checkout's, whose source names no commit. */
  found: Found | undefined;
}

/** The trunk is the branch that the default branch's policy names, else the default branch itself. */
export async function findTrunk(git: Git, refs: Refs): Promise<Trunk> {
  const at = (branch: string): Promise<Found | undefined> => {
    const tip = refs.tip(branch);
    if (!tip) throw unknownBase(branch, refs);
    return policyAt(git, tip);
  };
  const { defaultBranch } = refs;
  const first = defaultBranch === undefined ? undefined : await at(defaultBranch);
  if (first) {
    const name = baseNamedBy(first, refs) ?? String(defaultBranch);
    return { name, found: name === defaultBranch ? first : ((await at(name)) ?? (await policyInCheckout(git))) };
  }
  const local = await policyInCheckout(git);
  const name = (local && baseNamedBy(local, refs)) ?? defaultBranch;
  if (name === undefined) {
    if (local?.policy instanceof Refusal) throw local.policy;
    throw new Refusal(
      'Cannot tell which branch is the trunk: there is no main, no master and no remote HEAD. Name it with `base:` in plimsoll.yaml, or fetch it.',
      refs.trunkRemote && `git remote set-head ${shellWord(refs.trunkRemote)} --auto`,
    );
  }
  // With a default branch to go by, a branch cannot pick the trunk that it is judged by without a flag.
  return { name, found: defaultBranch === undefined ? ((await at(name)) ?? local) : local };
}

function baseNamedBy({ source, policy }: Found, refs: Refs): string | undefined {
  if (policy instanceof Refusal) return undefined;
  if (policy.base) return refs.branchNamed(policy.base);
  return /\.md$/i.test(source.file) && refs.tip('dev') ? 'dev' : undefined;
}

export function unknownBase(base: string, refs: Refs): Refusal {
  const remote = refs.trunkRemote;
  const fetch =
    remote && `git fetch ${shellWord(remote)} ${shellWord(`refs/heads/${base}:refs/remotes/${remote}/${base}`)}`;
  const cure = `${remote ? 'Fetch' : 'Create'} it, or name another with --base or the policy's \`base\`.`;
  return new Refusal(`The base "${base}" is unknown here. ${cure}`, fetch);
}
