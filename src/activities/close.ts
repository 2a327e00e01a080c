import { dirname } from 'node:path';
import { isWithin } from '../domain/request.ts';
import { workspaceLease } from '../domain/workspace.ts';
import { namesIn, remove } from '../services/disk.ts';
import { scratchDir } from '../services/home.ts';
import { putBack } from '../services/workspace/aside.ts';
import { placesFor } from '../services/workspace/places.ts';
import type { Services } from './services.ts';

/** Gives back all that a run and its children had: by the run itself, or by the engine if it was terminated. */
export async function closeRun({ home, journal, leases }: Services, run: string, checkout: string): Promise<void> {
  await journal.abandon(run);
  const holder = await leases.holder(workspaceLease(checkout));
  if (holder && isWithin(holder, run)) await putBack(placesFor(home, checkout).aside);
  await leases.releaseAll(run);
  for (const name of await namesIn(dirname(scratchDir(home, run)))) {
    if (isWithin(name, run)) await remove(scratchDir(home, name));
  }
}
