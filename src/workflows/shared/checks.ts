import { needed, nextMoves } from '../../domain/schedule.ts';
import { count } from '../../domain/text.ts';
import type { Workspace } from '../../domain/workspace.ts';
import type { CheckPlan } from '../../gates/verify/plan.ts';
import { lease } from './leases.ts';
import type { Run } from './run.ts';

/** Runs every check that can run, each as its own activity, `jobs` at a time. */
export async function runChecks(run: Run, { checks, jobs }: CheckPlan, workspace: Workspace): Promise<void> {
  const planned = checks.map((check) => ({ ...check, slot: run.plan('check', check.name, check) }));
  for (const { slot, skip } of planned) if (skip) run.skip(slot, skip);

  // A pass is not enough where a check that must run needs its output, and that output is not here.
  const kept = (key: string) => run.memory.passed.find((step) => step.key === key);
  const inputs = needed(checks, ({ key, skip }) => !skip && !kept(key));
  const stale = inputs.filter(({ key }) => !workspace.warm || kept(key)?.workspace !== workspace.dir);
  run.memory.passed = run.memory.passed.filter((step) => !stale.some(({ key }) => key === step.key));

  // Locks are taken all at once and in one order, so that two runs cannot each hold what the other waits for.
  const locks = [...new Set(checks.flatMap(({ lock, skip, key }) => (lock && !skip && !kept(key) ? lock : [])))].sort();
  let locked: Promise<void> | undefined;
  const takeLocks = async (): Promise<void> => {
    for (const lock of locks) await lease(run, `the lock ${lock}`);
  };

  const running = new Map<number, Promise<unknown>>();
  try {
    for (;;) {
      const statuses = planned.map(({ slot }, index) => (running.has(index) ? 'running' : slot.step.status));
      const { start, skip } = nextMoves(checks, statuses, jobs);
      for (const [index, { slot, lock, name }] of planned.entries()) {
        const blocker = skip.get(index);
        if (blocker !== undefined) run.skip(slot, `it needs '${checks[blocker]?.name}', which did not pass`);
        if (!start.includes(index)) continue;
        const check = async (): Promise<void> => {
          if (lock) {
            locked ??= takeLocks();
            await locked;
          }
          await run.perform(slot, () => run.act('runCheck', { index, step: slot.index, workspace }, name));
          running.delete(index);
        };
        running.set(index, check());
      }
      if (skip.size > 0) continue;
      if (running.size === 0) return;
      await Promise.race(running.values());
    }
  } finally {
    await Promise.allSettled(running.values());
  }
}

/** `3 checks passed, 1 skipped` */
export function tally(run: Run): string {
  const checks = run.result.steps.filter(({ kind }) => kind === 'check');
  const skipped = checks.filter(({ status }) => status === 'skipped').length;
  return `${count(checks.length - skipped, 'check')} passed${skipped > 0 ? `, ${skipped} skipped` : ''}`;
}
