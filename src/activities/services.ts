import type { Client } from '@temporalio/client';
import { Rulebook } from '../policy/rulebook.ts';
import { Archive } from '../services/archive.ts';
import { Artifacts } from '../services/artifacts.ts';
import { Callers } from '../services/callers.ts';
import type { Home } from '../services/home.ts';
import { Leases } from '../services/leases.ts';
import { Journal } from './journal.ts';
import { Records } from './records.ts';

/** What one worker has, for all its runs. */
export interface Services {
  home: Home;
  /** An embedded server has no login, so its holds need tokens. */
  embedded: boolean;
  archive: Archive;
  artifacts: Artifacts;
  callers: Callers;
  journal: Journal;
  leases: Leases;
  records: Records;
  rulebook: Rulebook;
}

export function createServices(home: Home, client: Client, engine: { taskQueue: string; embedded: boolean }): Services {
  return {
    home,
    embedded: engine.embedded,
    archive: new Archive(home),
    artifacts: new Artifacts(home),
    callers: new Callers(home),
    journal: new Journal(),
    rulebook: new Rulebook(),
    leases: new Leases(home),
    records: new Records(client, engine.taskQueue),
  };
}
