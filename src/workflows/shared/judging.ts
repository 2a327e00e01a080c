import { CancellationScope, CancelledFailure, getExternalWorkflowHandle } from '@temporalio/workflow';
import { APPEND_SIGNAL, commitRecord, type Entry, type Evidence, type Verdict } from '../../domain/record.ts';
import type { Conclusion } from '../../domain/result.ts';
import type { Run } from './run.ts';

/** Returns once the entry is in the record for good. */
export function append(run: Run, record: string, entry: Entry): Promise<void> {
  return CancellationScope.nonCancellable(async () => {
    await run.ask('openRecord', record);
    await getExternalWorkflowHandle(record).signal(APPEND_SIGNAL, entry);
  });
}

export interface Judging {
  /** Goes into the verdict. The gate fills it in as it learns. */
  evidence: Evidence;
  deliver(conclusion: Conclusion): Promise<void>;
}

/** Enters the run in its commit's record. From here on, it leaves a verdict there however it ends, under `gate`. */
export async function beginJudging(run: Run, gate = run.job.gate): Promise<Judging> {
  const { subject, issue } = run.job;
  const record = commitRecord(subject);
  const evidence: Evidence = {};
  let delivered = false;

  async function post(status: Verdict['status'], reason: string): Promise<void> {
    const { commit, base, mergeBase } = subject;
    const about = { issue, commit, base, mergeBase, policy: subject.policy?.digest ?? null };
    const found = { status, reason, flags: run.result.flags, steps: run.kept };
    await append(run, record, { kind: 'verdict', run: run.id, gate, ...about, ...found, ...evidence });
    delivered = true;
  }

  run.beforeClose.push(async ({ status, reason, cancelled }) => {
    const withdrawn = cancelled || (status === 'refused' && !delivered);
    // Stopping a run does not take back a failure that it had found.
    if (!delivered && run.setback?.status === 'fail') await post('fail', run.setback.reason);
    else if (!delivered && !withdrawn) await post('error', reason);
    if (withdrawn) await append(run, record, { kind: 'withdrawn', run: run.id });
  });
  [run.memory] = await Promise.all([
    run.ask('recall', { reuse: run.request.reuse }),
    append(run, record, { kind: 'judging', run: run.id, gate }),
  ]);

  run.raise(run.memory.flags ?? []);

  return {
    evidence,
    async deliver({ status, reason }) {
      if (CancellationScope.current().consideredCancelled) throw new CancelledFailure('cancelled');
      await post(status === 'pass' || status === 'fail' ? status : 'error', reason);
    },
  };
}
