/** Where a run's commands execute. */
export interface Workspace {
  dir: string;
  /** `working-tree` is the checkout as it is, bound to no commit. */
  kind: 'checkout' | 'worktree' | 'working-tree';
  /** Whether what the last run at this commit built is still here. */
  warm: boolean;
}

/** Runs that judge a commit from one checkout queue for this, wherever they then work. It covers the private worktree. */
export function queueLease(checkout: string): string {
  return `the workspace of ${checkout}`;
}

/** Held by whoever works in the checkout itself, or writes to it. Taken after the queue's, and before any lock. */
export function workspaceLease(checkout: string): string {
  return `the checkout ${checkout}`;
}
