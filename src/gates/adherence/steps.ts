/** Every step of the adherence gate. */
import { touchedPaths } from '../../domain/files.ts';
import type { Flag, Outcome } from '../../domain/result.ts';
import { count } from '../../domain/text.ts';
import { changesBetween, filesAt } from '../../services/git/trees.ts';
import type { Context } from '../context.ts';
import { checkoutPolicyFlags, flag } from '../flags.ts';
import { failedBefore } from './earlier.ts';
import { trackerOf } from './follow-ups.ts';
import { checkReferences } from './references/check.ts';
import { type AdherenceOptions, capped, PHASES } from './verdict.ts';

export { fileFollowUp } from './follow-ups.ts';
export { labelAdherence } from './label.ts';
export { briefRuleReview, concludeRuleReview, planRuleReview } from './rules/steps.ts';
export { findRunner, runRunner } from './runner/steps.ts';
export { scanTrace } from './trace/steps.ts';

export interface AdherencePlan {
  label: boolean;
  flags: Flag[];
  notes: string[];
}

export async function planAdherence(context: Context, options: AdherenceOptions): Promise<AdherencePlan> {
  const { subject, governing } = context;
  // With nowhere to file them, the refusal comes now, and not after a review has been paid for.
  if (options.fileTickets) await trackerOf(context);
  const overlooked = !options.trace && (await failedBefore(context, PHASES.trace));
  const message = 'An earlier trace scan of this commit found a forbidden path, and this run was given no trace.';
  return {
    label: options.label ?? governing.adherence.label,
    flags: [...checkoutPolicyFlags(context), ...(overlooked ? [flag('trace-failed', message, subject.commit)] : [])],
    notes: subject.commitsAhead === 0 ? [`There is no commit ahead of ${subject.base}, so the diff is empty.`] : [],
  };
}

export async function resolveReferences({ git, subject, masker }: Context): Promise<Outcome> {
  const { manuscripts, findings } = await checkReferences({
    head: filesAt(git, subject.commit),
    base: filesAt(git, subject.mergeBase),
    changed: touchedPaths(await changesBetween(git, subject.mergeBase, subject.commit)),
  });
  if (manuscripts.length === 0) return { status: 'skipped', reason: 'the diff reaches no manuscript' };
  const broken = findings.filter(({ severity }) => severity === 'blocking').length;
  const masked = capped(findings).map(async (finding) => ({
    ...finding,
    message: await masker.text(finding.message),
    ...('key' in finding && { key: await masker.text(`${finding.key}`) }),
  }));
  return {
    status: broken > 0 ? 'fail' : 'pass',
    reason: `${count(broken, 'unresolved reference')} in ${count(manuscripts.length, 'manuscript')}`,
    findings: await Promise.all(masked),
  };
}
