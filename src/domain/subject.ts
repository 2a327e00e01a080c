import { shellWord } from './text.ts';

/** Where a policy's text can be read again, on any day and by any worker. */
export interface PolicySource {
  file: string;
  blob: string;
  digest: string;
  /** The trunk commit that it was read from; null when it came from the checkout. */
  commit: string | null;
}

/** What a verdict is about: one commit, one merge base, one policy. */
export interface Subject {
  repository: { id: string; name: string };
  commit: string;
  /** Null on a detached HEAD. */
  branch: string | null;
  trunk: string;
  /** The trunk's tip, where a branch's rules are read. Empty if `check` found none. */
  trunkCommit: string;
  /** What the diff is taken against, and the pull request's target: the trunk, unless `--base` names another. */
  base: string;
  mergeBase: string;
  commitsAhead: number;
  /** Null only for a gate that needs none. */
  policy: PolicySource | null;
  /** With `--policy head`: the branch's own policy, which runs in place of the trunk's. */
  ownPolicy?: PolicySource;
  /** Set when `commit` is a snapshot of the working tree, on top of this commit. It is on no branch, and never ships. */
  snapshotOf?: string;
}

/** ` --base parent` where a command needs it to mean the same subject. */
export function baseOption(subject: Pick<Subject, 'base' | 'trunk'>): string {
  return subject.base === subject.trunk ? '' : ` --base ${shellWord(subject.base)}`;
}
