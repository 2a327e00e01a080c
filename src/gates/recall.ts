import type { AgentCall } from '../domain/agent.ts';
import { acceptancesOf } from '../domain/clearance.ts';
import { branchRecord, commitRecord, type KeptStep, verdictsIn } from '../domain/record.ts';
import type { Flag } from '../domain/result.ts';
import type { Context } from './context.ts';

/** What earlier runs at this commit found. */
export interface Memory {
  /** The steps whose newest outcome is a pass, with where each ran. Only for a run that asked to reuse them. */
  passed: (KeptStep & { workspace?: string })[];
  /** The keys of the steps that ever failed. */
  failed: string[];
  /** Valid replies that need not be paid for again. Only for a run that asked to reuse them. */
  replies: AgentCall[];
}

export async function recall(context: Context, { reuse }: { reuse?: boolean }): Promise<Memory> {
  const record = await context.readRecord(commitRecord(context.subject));
  const withdrawn = new Set(record.flatMap((entry) => (entry.kind === 'withdrawn' ? entry.run : [])));
  const steps = verdictsIn(record).flatMap(({ run, steps, workspace }) =>
    steps
      .filter(({ outcome }) => outcome.status !== 'skipped' && !(outcome.status === 'pass' && withdrawn.has(run)))
      .map((kept) => ({ ...kept, step: { ...kept.step, run: kept.step.run ?? run }, workspace })),
  );
  const newest = [...new Map(steps.map((kept) => [kept.key, kept])).values()];
  const calls = steps.flatMap(({ step, outcome }) => (outcome.status === 'fail' ? [] : (step.agents ?? [])));
  return {
    replies: reuse ? calls.filter(({ reply }) => reply).reverse() : [],
    passed: reuse ? newest.filter(({ key, outcome }) => key && outcome.status === 'pass') : [],
    failed: [...new Set(steps.filter(({ outcome }) => outcome.status === 'fail').map(({ key }) => key))],
  };
}

/** The keys of those flags that a person has already accepted, here or before an amend. */
export async function recallAccepted(context: Context, flags: Flag[]): Promise<string[]> {
  const ids = [commitRecord(context.subject), branchRecord(context.subject)];
  const records = await Promise.all(ids.map((id) => context.readRecord(id)));
  return acceptancesOf(flags, records.flat()).flatMap((acceptance) => acceptance.flags);
}
