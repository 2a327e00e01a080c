import { join } from 'node:path';
import { keyOf } from '../services/digest.ts';
import type { Home } from '../services/home.ts';

/** The server that an engine works against: its own, or the one that TEMPORAL_ADDRESS names. */
export interface Target {
  /** Names the engine. There is one for each state folder and server. */
  key: string;
  /** Holds the engine's lock, process ids and log. */
  dir: string;
  /** Absent for the embedded server. */
  address?: string;
  namespace: string;
  taskQueue: string;
}

export function targetOf(home: Home, env: NodeJS.ProcessEnv): Target {
  const address = env.TEMPORAL_ADDRESS?.trim() || undefined;
  const namespace = (address && env.TEMPORAL_NAMESPACE?.trim()) || 'default';
  const key = address ? keyOf(address, namespace).slice(0, 12) : 'embedded';
  // Only this machine has the checkouts and environments that its runs need.
  return { key, dir: join(home.dir, 'engines', key), address, namespace, taskQueue: `plimsoll-${home.id}` };
}
