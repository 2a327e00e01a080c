import type { Evidence } from '../domain/record.ts';
import type { Request, ShipOptions, VerifyOptions } from '../domain/request.ts';
import type { Conclusion, Result } from '../domain/result.ts';
import { baseOption } from '../domain/subject.ts';
import { count } from '../domain/text.ts';
import type { Tier } from '../domain/tier.ts';
import { workspaceLease } from '../domain/workspace.ts';
import { runChecks, tally } from './shared/checks.ts';
import { outcomeOf, runChild, sideBySide } from './shared/children.ts';
import { conduct } from './shared/conduct.ts';
import { beginJudging } from './shared/judging.ts';
import { lease, releaseAll } from './shared/leases.ts';
import type { Run } from './shared/run.ts';
import { inWorkspace } from './shared/workspace.ts';

/** The pre-ship gate: the checks, then the policy's other gates, then the verdict and its reports. */
export function verify(request: Request<VerifyOptions>): Promise<Result> {
  return conduct(request, async (run) => {
    const [{ evidence, deliver }, plan] = await Promise.all([
      beginJudging(run),
      run.ask('planVerify', request.options),
    ]);
    Object.assign(evidence, { tier: plan.tier, gates: plan.gates });
    run.result.detail.tier = plan.tier;
    run.raise(plan.flags);
    for (const note of plan.notes) run.note(note);

    await inWorkspace(run, plan, (workspace) => {
      evidence.workspace = workspace.dir;
      return runChecks(run, plan, workspace);
    });
    await otherGates(run, plan.gates);

    const conclusion = run.setback ?? (await passed(run));
    evidence.generated = await writeReports(run, plan.tier, conclusion);
    await deliver(conclusion);
    await releaseAll(run);
    return conclusion.status === 'pass' && request.options.autoShip ? autoShip(run) : conclusion;
  });
}

async function otherGates(run: Run, gates: readonly string[]): Promise<void> {
  const blocked = run.setback && 'the checks did not pass';
  const tasks = gates.map((gate) => {
    const slot = run.plan('gate', gate);
    return async () =>
      blocked ? run.skip(slot, blocked) : run.perform(slot, () => runChild(run, slot, gate, {}).then(outcomeOf));
  });
  await sideBySide(run, tasks);
}

async function passed(run: Run): Promise<Conclusion> {
  const { flags } = run.result;
  const accepted = flags.length > 0 ? await run.ask('recallAccepted', flags) : [];
  for (const flag of flags) flag.accepted = accepted.includes(flag.key);
  const open = flags.filter((flag) => !flag.accepted).length;
  const reason = `${tally(run)}${open > 0 ? `, with ${count(open, 'flag')} for a person to accept` : ''}`;
  return { status: 'pass', reason, next: `plimsoll ship${baseOption(run.job.subject)}` };
}

/** Under the checkout's lease, so that no other run's linter finds a report half way through. */
async function writeReports(run: Run, tier: Tier, conclusion: Conclusion): Promise<Evidence['generated']> {
  await lease(run, workspaceLease(run.job.checkout));
  const { steps, flags, startedAt = '' } = run.result;
  const result = { next: null, ...conclusion, steps, flags };
  const { generated, files, problem, unwritten } = await run.ask('writeReports', { tier, result, startedAt });
  Object.assign(run.result.detail, { reports: files, unwrittenReport: unwritten });
  if (problem) run.note(`The reports could not be written, so the report is printed instead: ${problem}`);
  return generated;
}

async function autoShip(run: Run): Promise<Conclusion> {
  const slot = run.plan('gate', 'ship');
  let shipped: Conclusion | undefined;
  await run.perform(slot, async () => {
    const { status, reason, next, flags } = await runChild(run, slot, 'ship', { bypasses: [] } satisfies ShipOptions);
    shipped = { status, reason, next };
    return { status: status === 'pass' ? status : 'skipped', reason, flags };
  });
  return shipped ?? (run.setback as Conclusion);
}
