import { basename, dirname } from 'node:path';
import { Refusal } from '../domain/errors.ts';
import { isGenerated } from '../domain/generated.ts';
import type { Subject } from '../domain/subject.ts';
import { shellWord, short } from '../domain/text.ts';
import { keyOf } from '../services/digest.ts';
import type { Checkout, Git } from '../services/git/git.ts';
import { Refs } from '../services/git/refs.ts';
import type { Home } from '../services/home.ts';
import { commitWorkingTree } from '../services/workspace/snapshot.ts';
import { reportFolders } from './paths.ts';
import type { Policy } from './policy.ts';
import { defaultPolicy, type Found, policyAt, policyInCheckout, usable } from './sources.ts';
import { findTrunk, unknownBase } from './trunk.ts';

export type Head = Pick<Subject, 'repository' | 'commit' | 'branch'>;

export interface Scope {
  base?: string;
  /** Which policy runs: the trunk's, the branch's own, or its own only if the trunk's cannot be read. */
  policy?: 'trunk' | 'head' | 'readable';
  /** For a gate that runs with no policy, with no commits ahead, or with no base to compare with. */
  optional?: { policy?: boolean; commits?: boolean; base?: boolean };
}

export interface Resolved {
  subject: Subject;
  policy: Policy;
  refs: Refs;
}

/** The commit is empty in a repository that has none yet. */
export async function headOf({ git, commonDir }: Checkout, home: Home): Promise<Head> {
  const [commit = '', ref] = await Promise.all([git.commitOf('HEAD'), git.maybe(['symbolic-ref', '--quiet', 'HEAD'])]);
  const name = basename(basename(commonDir) === '.git' ? dirname(commonDir) : commonDir);
  const repository = { id: keyOf(home.id, commonDir).slice(0, 12), name };
  return { repository, commit, branch: ref?.replace(/^refs\/heads\//, '') ?? null };
}

/** What a verdict on this commit would be about today. Refuses, with the cure, where there is nothing to judge. */
export async function resolveSubject(git: Git, head: Head, scope: Scope = {}): Promise<Resolved> {
  const { repository, commit, branch } = head;
  if (!commit)
    throw new Refusal('This branch has no commits yet. Commit your work, or try `plimsoll check`.', 'git commit');
  const refs = await Refs.read(git);
  const baseless = scope.optional?.base && scope.base === undefined;
  const { name: trunk, found } =
    baseless && refs.defaultBranch === undefined
      ? { name: branch ?? 'HEAD', found: await policyInCheckout(git) }
      : await findTrunk(git, refs);
  const base = scope.base === undefined ? trunk : refs.branchNamed(scope.base);
  const distance = await measure(git, refs, commit, base, trunk).catch((error: unknown) => {
    if (baseless && error instanceof Refusal) return { mergeBase: commit, commitsAhead: 0 };
    throw error;
  });
  if (distance.commitsAhead === 0 && !scope.optional?.commits) {
    throw new Refusal(
      `${branch ?? short(commit)} has no commits ahead of ${base}, so there is nothing to judge. Commit your work on a branch; to try the working tree as it is, use check.`,
      'plimsoll check',
    );
  }
  const subject = {
    repository,
    commit,
    branch,
    trunk,
    trunkCommit: refs.tip(trunk) ?? commit,
    base,
    ...distance,
    policy: found?.source ?? null,
  };
  if (!found && scope.optional?.policy) return { subject, policy: defaultPolicy(), refs };
  if (!found) throw noPolicy();
  const own = await ownPolicy(git, commit, found, scope);
  const policy = scope.optional?.policy ? usable(own ?? found) : withChecks(own ?? found);
  return { subject: own ? { ...subject, ownPolicy: own.source } : subject, policy, refs };
}

/** The same for the working tree, pinned as a commit. Plimsoll's own reports are no part of it. */
export async function resolveSnapshot(git: Git, head: Head, scope: Scope): Promise<Resolved> {
  const { policy } = await resolveSubject(git, head, { ...scope, optional: { ...scope.optional, commits: true } });
  const commit = await commitWorkingTree(git, head.commit, (path) => isGenerated(path, reportFolders(policy)));
  const resolved = await resolveSubject(git, { ...head, commit: commit ?? head.commit }, scope);
  return commit ? { ...resolved, subject: { ...resolved.subject, snapshotOf: head.commit } } : resolved;
}

/** The working tree under the checkout's own policy. It has a base only if one can be found. */
export async function resolveWorkingTree(git: Git, head: Head, base?: string): Promise<Omit<Resolved, 'refs'>> {
  const found = await policyInCheckout(git);
  if (!found) throw noPolicy();
  const policy = withChecks(found);
  const refs = await Refs.read(git);
  const trunk = refs.branchNamed(policy.base ?? refs.defaultBranch ?? 'main');
  const against = base === undefined ? trunk : refs.branchNamed(base);
  const distance = await measure(git, refs, head.commit, against, trunk).catch((error: unknown) => {
    if (base !== undefined) throw error;
    return { mergeBase: '', commitsAhead: 0 };
  });
  return {
    subject: { ...head, trunk, trunkCommit: refs.tip(trunk) ?? '', base: against, ...distance, policy: found.source },
    policy,
  };
}

async function measure(
  git: Git,
  refs: Refs,
  commit: string,
  base: string,
  trunk: string,
): Promise<Pick<Subject, 'mergeBase' | 'commitsAhead'>> {
  // The parent in a stack is the one being worked on here; the trunk is the one that the team shares.
  const tip =
    base === trunk
      ? refs.tip(base)
      : (refs.local(base) ?? refs.tracking(base) ?? refs.tracking(base, 'origin') ?? (await git.commitOf(base)));
  if (!tip) throw unknownBase(base, refs);
  const [mergeBase, ahead] = await Promise.all([
    git.maybe(['merge-base', tip, commit]),
    git.text(['rev-list', '--count', `${tip}..${commit}`]),
  ]);
  if (mergeBase) return { mergeBase, commitsAhead: Number(ahead) };
  if ((await git.text(['rev-parse', '--is-shallow-repository'])) === 'true') {
    const fetch = `git fetch --unshallow ${shellWord(refs.trunkRemote ?? 'origin')}`;
    throw new Refusal(`This clone is shallow, and its history does not reach the merge base with ${base}.`, fetch);
  }
  throw new Refusal(
    `${short(commit)} shares no history with ${base}. Rebase onto it, or name another base with --base.`,
  );
}

async function ownPolicy(git: Git, commit: string, trunk: Found, scope: Scope): Promise<Found | undefined> {
  const broken = trunk.policy instanceof Refusal && trunk.source.commit !== null ? trunk.policy : undefined;
  if (scope.policy !== 'head' && !(broken && scope.policy === 'readable')) {
    if (!broken) return undefined;
    const cure = 'That is the policy on the trunk. To verify a branch that repairs it, add --policy head.';
    throw new Refusal(`${broken.message} ${cure}`, 'plimsoll verify --policy head');
  }
  if (trunk.source.commit === null) return undefined;
  const own = await policyAt(git, commit);
  if (!own) throw new Refusal(`--policy head needs a policy in ${short(commit)}, and it has none. Commit one.`);
  return own.source.digest === trunk.source.digest ? undefined : own;
}

function withChecks(found: Found): Policy {
  const policy = usable(found);
  if (policy.checks.length > 0) return policy;
  throw new Refusal(
    `${found.source.file}: no checks configured. List the commands that must pass under 'checks', as in: checks: [npm test]`,
  );
}

function noPolicy(): Refusal {
  return new Refusal(
    'No checks are configured: there is no plimsoll.yaml or method.config.md on the trunk or in this checkout.',
    'plimsoll init',
  );
}
