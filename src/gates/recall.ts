import type { AgentCall } from '../domain/agent.ts';
import { acceptancesOf } from '../domain/clearance.ts';
import { branchRecord, commitRecord, type KeptStep, type Verdict, verdictsIn } from '../domain/record.ts';
import type { Flag } from '../domain/result.ts';
import type { Context } from './context.ts';
import { flag } from './flags.ts';

/** What earlier runs at this commit found. */
export interface Memory {
  /** The steps whose newest outcome is a pass, with where each ran. Only for a run that asked to reuse them. */
  passed: (KeptStep & { workspace?: string })[];
  /** The keys of the steps that ever failed. */
  failed: string[];
  /** Valid replies that need not be paid for again. Only for a run that asked to reuse them. */
  replies: AgentCall[];
  /** What this gate was asked for when it last did not pass. Only for a run that asked to reuse. */
  options?: object;
  /** Raised if a reviewer has failed this commit before: asking again must not quietly bring another answer. */
  flags?: Flag[];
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
  const own = verdictsIn(record).filter(({ gate }) => gate === context.gate);
  const overruled = own.findLast(wasFailedByReviewer);
  return {
    options: reuse ? own.findLast(({ status }) => status !== 'pass')?.options : undefined,
    flags: overruled && [
      flag(
        'failed-before',
        `A reviewer failed this commit in run ${overruled.run}: ${overruled.reason}`,
        overruled.run,
      ),
    ],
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

function wasFailedByReviewer({ status, steps }: Verdict): boolean {
  const own = steps.map(({ step }) => step).filter(({ kind }) => kind === 'review' || kind === 'action');
  return status === 'fail' && own.some((step) => step.status === 'fail') && own.some((step) => step.agents);
}
