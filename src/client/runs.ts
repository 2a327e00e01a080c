import { Refusal } from '../domain/errors.ts';
import type { Result } from '../domain/result.ts';
import { look } from './follow.ts';
import type { Session } from './session.ts';

/** A closed run from its exported copy, which needs no engine; an open one from the server. For display only. */
export async function view(session: Session, run: string): Promise<Result> {
  return (await session.archive.read(run)) ?? look(session, run);
}

/** This repository's runs, newest first. */
export async function* runsOf(session: Session, { branch }: { branch?: string | null } = {}): AsyncIterable<Result> {
  const { head } = await session.checkout();
  for (const listing of await session.archive.list(head.repository.id)) {
    if (branch !== undefined && listing.branch !== branch) continue;
    try {
      yield await view(session, listing.run);
    } catch (error) {
      // Open on another server.
      if (!(error instanceof Refusal)) throw error;
    }
  }
}

/** How far back to look for a run that suits a command better than the newest. */
const RECENT = 50;

/** The run that a command means when it names none: this branch's newest that suits it, else its newest. */
export async function defaultRun(session: Session, suits: (result: Result) => boolean = () => true): Promise<string> {
  const { branch } = (await session.checkout()).head;
  const seen: string[] = [];
  for await (const result of runsOf(session, { branch })) {
    // A child is shown, and answered, through its parent.
    if (!result.run || result.run.includes('.')) continue;
    if (suits(result)) return result.run;
    if (seen.push(result.run) >= RECENT) break;
  }
  if (seen[0]) return seen[0];
  throw new Refusal(`There is no run on ${branch ?? 'this detached HEAD'} yet.`, 'plimsoll verify');
}

/** The runs of this state folder that have not closed, in any repository. */
export async function openRuns(session: Session): Promise<string[]> {
  const callers = await Promise.all((await session.callers.ids()).map((id) => session.callers.read(id)));
  return [...new Set(callers.flatMap((caller) => (caller?.engine === session.engine.target.key ? caller.run : [])))];
}

/** For each check, the number of commits at which it failed and then passed. */
export async function flakyChecks(session: Session): Promise<Record<string, number>> {
  const commits = new Map<string, Set<string | null>>();
  for await (const { steps, commit } of runsOf(session)) {
    for (const { name, flaky } of steps) if (flaky) commits.set(name, (commits.get(name) ?? new Set()).add(commit));
  }
  const counts = [...commits].map(([name, at]): [string, number] => [name, at.size]);
  return Object.fromEntries(counts.sort((a, b) => b[1] - a[1]));
}
