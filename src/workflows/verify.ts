import type { Request, ShipOptions, VerifyOptions } from '../domain/request.ts';
import type { Conclusion, Result } from '../domain/result.ts';
import { baseOption } from '../domain/subject.ts';
import { count } from '../domain/text.ts';
import { settleTier } from '../domain/tier.ts';
import type { Fetched } from '../gates/ticket.ts';
import type { VerifyPlan } from '../gates/verify/plan.ts';
import type { ReviewReports } from '../gates/verify/report.ts';
import { type Review, reviewsFor } from './reviews.ts';
import { runChecks, tally } from './shared/checks.ts';
import { outcomeOf, runChild, sideBySide } from './shared/children.ts';
import { conduct } from './shared/conduct.ts';
import { beginJudging } from './shared/judging.ts';
import { releaseAll } from './shared/leases.ts';
import { writeReports } from './shared/reports.ts';
import type { Run } from './shared/run.ts';
import { inWorkspace } from './shared/workspace.ts';

/** The pre-ship gate: the checks; if they pass, the reviews and the other gates; then the verdict and its reports. */
export function verify(request: Request<VerifyOptions>): Promise<Result> {
  const { subject } = request;
  return conduct(request, async (run) => {
    const [{ evidence, deliver }, plan] = await Promise.all([beginJudging(run), run.ask('planVerify')]);
    // With --failed, what the earlier run was asked for still holds. An option that was not given is absent.
    const { autoShip: ships, ...asked } = request.options;
    const options: VerifyOptions = { ...run.memory.options, ...asked };
    const fetched = plan.tracker || options.spec ? await run.act('fetchTicket', options, 'ticket') : NO_TICKET;
    const { tier, flags } = settleTier(options.tier, [plan.tier, fetched.tier], subject.commit);
    const due = await run.ask('dueReviews', {
      tier,
      options,
      lowered: options.tier === 'quick' && !(plan.tier ?? fetched.tier),
    });
    for (const known of [plan, fetched, due, { flags, notes: [] }]) run.learn(known);
    Object.assign(evidence, { tier, options, gates: plan.gates });
    Object.assign(run.result.detail, { tier, adversary: due.adversary });

    await inWorkspace(run, plan, (workspace) => {
      evidence.workspace = workspace.dir;
      return runChecks(run, plan, workspace);
    });
    const reviews = await reviewsAndGates(run, reviewsFor(run, due, fetched.ticket), plan);

    const conclusion = run.setback ?? (await passed(run));
    const result = { ...run.result, ...conclusion };
    evidence.generated = await writeReports(run, () => run.ask('writeVerifyReports', { tier, result, reviews }));
    await deliver(conclusion);
    return conclusion.status === 'pass' && ships ? autoShip(run) : conclusion;
  });
}

const NO_TICKET: Fetched = { ticket: null, flags: [], notes: [] };

/** Returns the digest of each review's report. */
async function reviewsAndGates(run: Run, reviews: readonly Review[], plan: VerifyPlan): Promise<ReviewReports> {
  const reports: ReviewReports = {};
  const reviewing = reviews.map(({ role, name, perform }) => {
    const slot = run.plan('review', name);
    const review = async (): Promise<void> => {
      const outcome = await run.perform(slot, () => perform(slot));
      if ('report' in outcome) reports[role] = outcome.report;
    };
    return { slot, task: review };
  });
  const gates = [...plan.gates, ...plan.advisory].map((gate) => {
    const slot = run.plan('gate', gate);
    if (plan.advisory.includes(gate)) slot.step.advisory = true;
    return { slot, task: () => run.perform(slot, () => runChild(run, slot, gate, {}).then(outcomeOf)) };
  });
  // A child knows only what was spent before it began, so under a stated budget each waits its turn.
  const waves = plan.budgeted ? [reviewing, ...gates.map((gate) => [gate])] : [[...reviewing, ...gates]];
  const blocked = run.setback && 'the checks did not pass';
  for (const wave of waves.filter((steps) => steps.length > 0)) {
    if (blocked) for (const { slot } of wave) run.skip(slot, blocked);
    else
      await releaseAll(run).then(() =>
        sideBySide(
          run,
          wave.map(({ task }) => task),
        ),
      );
  }
  return reports;
}

async function passed(run: Run): Promise<Conclusion> {
  const { flags, steps } = run.result;
  const accepted = flags.length > 0 ? await run.ask('recallAccepted', flags) : [];
  for (const flag of flags) flag.accepted = accepted.includes(flag.key);
  const open = flags.filter((flag) => !flag.accepted).length;
  const reason = `${tally(run)}${open > 0 ? `, with ${count(open, 'flag')} for a person to accept` : ''}`;
  const failed = steps.find(({ status }) => status === 'fail');
  if (failed)
    return { status: 'pass', reason: `${reason}. It cannot ship until ${failed.name} passes`, next: failed.next };
  return { status: 'pass', reason, next: `plimsoll ship${baseOption(run.job.subject)}` };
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
