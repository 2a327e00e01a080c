/** Tells the Temporal UI, the parent and the policy's `notify` command when a run waits for a person, or ends. */
import {
  CancellationScope,
  condition,
  getExternalWorkflowHandle,
  setCurrentDetails,
  upsertSearchAttributes,
  workflowInfo,
} from '@temporalio/workflow';
import { renderDetails } from '../../reports/details.ts';
import { stopOf } from './calls.ts';
import { childHoldSignal } from './children.ts';
import type { Run } from './run.ts';

export function announceHolds(run: Run): { stop(): Promise<void> } {
  let stopped = false;
  const watching = CancellationScope.nonCancellable(async () => {
    let shown: string | undefined;
    for (;;) {
      await condition(() => stopped || run.hold?.id !== shown);
      if (stopped) return;
      shown = run.hold?.id;
      await announce(run);
    }
  });
  return {
    stop() {
      stopped = true;
      return watching;
    },
  };
}

export async function announce(run: Run): Promise<void> {
  const { view } = run;
  const { parent, searchAttributes } = workflowInfo();
  // A server that does not know the attribute would fail the workflow task for ever.
  if ('Verdict' in searchAttributes) upsertSearchAttributes({ Verdict: [view.status] });
  setCurrentDetails(renderDetails(view, run.settings));
  try {
    if (parent && (view.status === 'held' || view.status === 'running')) {
      await getExternalWorkflowHandle(parent.workflowId).signal(childHoldSignal, { run: run.id, hold: view.hold });
    } else if (!parent && run.settings.notify && view.status !== 'running') {
      const complaint = await run.act('notify', view, 'notify');
      if (complaint) run.note(complaint);
    }
  } catch (error) {
    run.note(`Could not announce that the run is ${view.status}: ${stopOf(error).message}`);
  }
}
