import { resolveLinks } from '../../../services/disk.ts';
import { type Bounds, guard } from './bounds.ts';
import { readRecord } from './formats.ts';
import type { Touch } from './paths.ts';
import { recordsIn, Unreadable } from './records.ts';
import { touchedBy } from './tools.ts';

const MOST_HITS = 100;
const MOST_REMEMBERED = 10_000;

export interface Hit {
  tool: string;
  path: string;
  reason: string;
  line: number;
}

export interface Scan {
  calls: number;
  /** The number of records that touch a forbidden path, and the first such path in each of the first hundred. */
  offending: number;
  hits: Hit[];
}

/** Throws `Unreadable` unless every record could be read, and some were an agent's. */
export async function scan(file: string, bounds: Bounds, signal?: AbortSignal): Promise<Scan> {
  const firstForbidden = throughLinks(guard(bounds));
  const result: Scan = { calls: 0, offending: 0, hits: [] };
  let [records, turns] = [0, 0];
  let cwd = bounds.own;

  for await (const record of recordsIn(file, signal)) {
    const reading = readRecord(record);
    records++;
    turns += Number(reading.isTurn);
    result.calls += reading.calls.length;
    cwd = reading.cwd ?? cwd;
    let hit: Hit | undefined;
    for (const call of reading.calls) {
      const touched = touchedBy(call, { cwd, home: bounds.home });
      // Claude Code's shell stays where a command left it, and stream-json does not say so.
      if (call.tool === 'Bash' && !call.bySubagent) cwd = touched.cwd;
      const found = hit ? undefined : await firstForbidden(touched.touches);
      if (found) hit = { tool: call.tool, ...found, line: record.line };
    }
    if (hit && ++result.offending <= MOST_HITS) result.hits.push(hit);
  }
  if (records === 0) throw new Unreadable('is empty');
  if (turns === 0) throw new Unreadable('has no turn of Claude Code or Codex in it');
  return result;
}

/** A path is also judged by where its links lead on this machine. Nothing is opened. */
function throughLinks(
  reasonAgainst: (touch: Touch) => string | undefined,
): (touches: readonly Touch[]) => Promise<Pick<Hit, 'path' | 'reason'> | undefined> {
  const harmless = new Set<string>();
  return async (touches) => {
    for (const { path, deep } of touches) {
      if (!deep && harmless.has(path)) continue;
      const reason =
        reasonAgainst({ path, deep }) ?? reasonAgainst({ path: await resolveLinks(path).catch(() => path), deep });
      if (reason) return { path, reason };
      if (harmless.add(path).size > MOST_REMEMBERED) harmless.clear();
    }
    return undefined;
  };
}
