/** Where a run's commands execute. */
export interface Workspace {
  dir: string;
  /** `working-tree` is the checkout as it is, bound to no commit. */
  kind: 'checkout' | 'worktree' | 'working-tree';
  /** Whether what the last run at this commit built is still here. */
  warm: boolean;
}

/** One lease covers a checkout and its private worktree. */
export function workspaceLease(checkout: string): string {
  return `the checkout ${checkout}`;
}
