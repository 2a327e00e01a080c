import type { Request } from '../domain/request.ts';
import type { Conclusion, Result } from '../domain/result.ts';
import type { Reviews, SecurityPlan } from '../gates/security/steps.ts';
import { consult, waive } from './shared/agents.ts';
import { sideBySide } from './shared/children.ts';
import { conduct } from './shared/conduct.ts';
import { beginJudging } from './shared/judging.ts';
import { writeReports } from './shared/reports.ts';
import type { Run } from './shared/run.ts';

/** Code classifies the diff, one agent reviews each category that matched, and another challenges what they found. */
export function security(request: Request): Promise<Result> {
  return conduct(request, async (run) => {
    const [{ evidence, deliver }, plan] = await Promise.all([beginJudging(run), run.ask('planSecurity')]);
    for (const note of plan.notes) run.note(note);

    const judged = plan.missing ? undefined : await judge(run, plan);
    if (plan.missing) run.raise([plan.missing]);
    if (judged?.verdict === 'WAIVED' || judged?.verdict === 'INDETERMINATE') {
      evidence.objection = `the security gate gave no PASS (${judged.reason}); only --force-secgate ships without one`;
      run.note(`This does not clear the commit: ${evidence.objection}.`);
    }
    const conclusion: Conclusion = run.setback ?? {
      status: 'pass',
      reason: judged?.reason ?? String(plan.missing?.message),
    };
    const input = { report: judged?.report, startedAt: String(run.result.startedAt) };
    evidence.generated = await writeReports(run, () => run.ask('writeSecurityReports', input));
    await deliver(conclusion);
    return conclusion;
  });
}

async function judge(
  run: Run,
  plan: SecurityPlan,
): Promise<{ verdict: string; reason?: string; report: string } | undefined> {
  const reviews: Reviews[] = plan.reviews.map(({ category }) => ({ category, replies: [] }));
  let waived = false;
  const review = async (
    name: string,
    role: 'security' | 'challenger',
    briefs: string[],
    replies: string[],
  ): Promise<void> => {
    const slot = run.plan('review', name);
    await run.perform(slot, async () => {
      const consulted = await consult(run, slot, role, briefs);
      if ('waived' in consulted) {
        waived = true;
        return waive(run, slot, consulted.waived);
      }
      replies.push(...consulted.replies);
      return { status: 'pass' };
    });
  };
  await sideBySide(
    run,
    plan.reviews.map(
      ({ category, briefs }, index) =>
        () =>
          review(`${category} review`, 'security', briefs, reviews[index]?.replies ?? []),
    ),
  );
  if (run.setback) return undefined;

  const challenges: string[] = [];
  const briefs = await run.ask('briefChallenge', { reviews });
  if (briefs.length > 0) await review('challenge', 'challenger', briefs, challenges);
  if (run.setback) return undefined;

  const outcome = await run.perform(run.plan('action', 'security'), () =>
    run.ask('concludeSecurity', { reviews, challenges, waived }),
  );
  return 'verdict' in outcome ? outcome : undefined;
}
