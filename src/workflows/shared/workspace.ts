import { CancellationScope } from '@temporalio/workflow';
import { short } from '../../domain/text.ts';
import { queueLease, type Workspace, workspaceLease } from '../../domain/workspace.ts';
import { lease, release } from './leases.ts';
import type { Run } from './run.ts';

export interface Stay {
  /** The working tree as it is, and not the commit. */
  asItIs?: boolean;
  teardown?: readonly string[];
}

/** Does some work in a leased, prepared workspace. If `setup` fails, the work is not done and a step says why. */
export async function inWorkspace(run: Run, stay: Stay, work: (workspace: Workspace) => Promise<void>): Promise<void> {
  const leases = [queueLease(run.job.checkout), workspaceLease(run.job.checkout)] as const;
  if (!stay.asItIs) await lease(run, leases[0]);
  const detached = run.request.detach && !stay.asItIs;
  if (!detached) await lease(run, leases[1]);
  const checkout = detached
    ? { unfit: 'the run is detached' }
    : await run.ask('enterCheckout', { asItIs: stay.asItIs });
  if ('unfit' in checkout) await release(run, [leases[1]]);
  const { workspace, setup } =
    'unfit' in checkout ? await privateWorktree(run, checkout.unfit) : { workspace: checkout, setup: [] };
  run.result.detail.workspace = workspace.kind;

  const chore = async (list: 'setup' | 'teardown', command: string, index: number): Promise<boolean> => {
    const slot = run.plan(list, index === 0 ? list : `${list} ${index + 1}`, { command });
    const act = () => run.act('runChore', { list, index, step: slot.index, workspace }, slot.step.name);
    return (await run.perform(slot, act)).status === 'pass';
  };
  try {
    for (const [index, command] of setup.entries()) if (!(await chore('setup', command, index))) return;
    if (workspace.kind === 'worktree') await run.ask('finishWorktree');
    await work(workspace);
  } finally {
    await CancellationScope.nonCancellable(async () => {
      for (const [index, command] of (stay.teardown ?? []).entries()) await chore('teardown', command, index);
      if (workspace.kind !== 'worktree') await run.ask('leaveCheckout');
      // What is left is the checks' locks.
      await release(
        run,
        [...run.leases].filter((name) => !leases.includes(name)),
      );
    });
  }
}

function privateWorktree(run: Run, why: string): Promise<{ workspace: Workspace; setup: string[] }> {
  run.note(`Verifying commit ${short(run.job.subject.commit)} in a private worktree, because ${why}.`);
  return run.act('prepareWorktree', { keepOutputs: run.request.reuse }, 'private worktree');
}
