import type { Step } from './result.ts';

export interface Schedulable {
  /** Places in the same list. */
  needs: readonly number[];
  lock?: string;
}

/** Which checks to start now, in the policy's order, and which to skip, each with the need that did not pass. */
export function nextMoves(
  checks: readonly Schedulable[],
  statuses: readonly Step['status'][],
  jobs: number,
): { start: number[]; skip: Map<number, number> } {
  const busy = checks.filter((_, index) => statuses[index] === 'running');
  const start: number[] = [];
  const skip = new Map<number, number>();
  for (const [index, check] of checks.entries()) {
    if (statuses[index] !== 'pending') continue;
    const blocker = check.needs.find((need) => ['fail', 'error', 'skipped'].includes(statuses[need] ?? ''));
    const ready = check.needs.every((need) => statuses[need] === 'pass');
    const lockFree = check.lock === undefined || busy.every(({ lock }) => lock !== check.lock);
    if (blocker !== undefined) skip.set(index, blocker);
    else if (ready && lockFree && busy.length < jobs) {
      busy.push(check);
      start.push(index);
    }
  }
  return { start, skip };
}

/** All that the chosen checks need, however indirectly. */
export function needed<Check extends Schedulable>(
  checks: readonly Check[],
  chosen: (check: Check) => boolean,
): Check[] {
  const places = new Set(checks.filter(chosen).flatMap(({ needs }) => needs));
  for (const place of places) for (const need of checks[place]?.needs ?? []) places.add(need);
  return checks.filter((_, index) => places.has(index));
}
