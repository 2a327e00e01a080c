import { basename, join } from 'node:path';
import { keyOf } from '../digest.ts';
import type { Home } from '../home.ts';

/** What the state folder keeps for one checkout. Only the holder of that checkout's lease touches it. */
export interface Places {
  /** Named as the checkout is, because tools take a project's name from its folder. */
  worktree: string;
  worktreeState: string;
  checkoutState: string;
  aside: string;
}

export function placesFor(home: Home, checkout: string): Places {
  const dir = join(home.dir, 'workspaces', keyOf(checkout).slice(0, 12));
  return {
    worktree: join(dir, 'tree', basename(checkout)),
    worktreeState: join(dir, 'worktree.json'),
    checkoutState: join(dir, 'checkout.json'),
    aside: join(dir, 'aside'),
  };
}
