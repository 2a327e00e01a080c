/** Which reviews a change calls for, and what the three have in common. */
import { type Change, touchedPaths } from '../../domain/files.ts';
import type { VerifyOptions } from '../../domain/request.ts';
import type { Flag, Outcome } from '../../domain/result.ts';
import { some } from '../../domain/text.ts';
import type { Tier } from '../../domain/tier.ts';
import { matcher } from '../../policy/paths.ts';
import type { Policy } from '../../policy/policy.ts';
import { changedLines } from '../../services/git/diff.ts';
import { changesBetween } from '../../services/git/trees.ts';
import type { Context } from '../context.ts';
import { flag } from '../flags.ts';
import { coverageOf, reviewable, unreadFlags } from '../reviewable.ts';

const SENSITIVE_PATH = /(^|\/)(supabase\/migrations\/|auth\/|(middleware|rls|policies)\.)/i;
const SENSITIVE_SQL = ['SECURITY DEFINER', 'GRANT EXECUTE', 'REVOKE EXECUTE', 'CREATE POLICY', 'ALTER POLICY'];

export interface DueReviews {
  qa: boolean;
  /** Why it is due. */
  adversary: string | null;
  migration: boolean;
  flags: Flag[];
  notes: string[];
}

/** A review's outcome, with the digest of its report. */
export interface Reviewed extends Outcome {
  report?: string;
}

/** `lowered` says that the tier is quick only because the caller chose it. */
export async function dueReviews(
  context: Context,
  { tier, options, lowered }: { tier: Tier; options: VerifyOptions; lowered: boolean },
): Promise<DueReviews> {
  const { git, subject, policy } = context;
  const changes = await changesBetween(git, subject.mergeBase, subject.commit);
  const quick = tier === 'quick';
  const asked = tier === 'heavy' ? 'the tier is heavy' : options.review && !quick ? '--review was given' : undefined;
  const adversary = asked ?? (quick && !lowered ? null : await sensitiveIn(context, changes));
  const dropped = lowered
    ? [policy.qa && !options.qa && 'QA', adversary && `the antagonistic review (${adversary})`].filter(Boolean)
    : [];
  return {
    qa: options.qa === true || (policy.qa && !quick),
    adversary: quick ? null : adversary,
    migration: changes.some((change) => isMigration(change, policy)),
    flags: [
      options.qa &&
        flag('qa-forced', 'QA was asked for with --qa, so a person should read its verdict.', subject.commit),
      dropped.length > 0 && flag('tier-lowered', `--tier quick left out ${dropped.join(' and ')}.`, subject.commit),
    ].flatMap((raised) => raised || []),
    notes: quick && options.review ? ['--review is ignored: tier quick has no antagonistic review.'] : [],
  };
}

export function isMigration(change: Change, { migrations }: Policy): boolean {
  return (
    !!migrations &&
    touchedPaths([change]).some((path) => migrations.dir === '.' || path.startsWith(`${migrations.dir}/`))
  );
}

export async function reviewed({ artifacts }: Context, report: string, outcome: Outcome): Promise<Reviewed> {
  return { ...outcome, report: await artifacts.put(report) };
}

/** What the reviewers of the whole diff were given, and a flag for what they could not be. */
export async function reviewCoverage(context: Context): Promise<Pick<Outcome, 'flags' | 'detail'>> {
  const diff = await reviewable(context);
  return { flags: unreadFlags(diff), detail: { coverage: coverageOf(diff) } };
}

async function sensitiveIn(context: Context, changes: readonly Change[]): Promise<string | null> {
  const { sensitive } = context.policy;
  const declared = matcher(sensitive.paths);
  const paths = touchedPaths(changes).filter((path) => SENSITIVE_PATH.test(path) || declared(path));
  if (paths.length > 0) return `the diff touches ${some(paths, 3)}`;
  const squeeze = (text: string): string => text.replace(/\s+/g, ' ').toLowerCase();
  for (const file of (await reviewable(context)).files) {
    const text = squeeze(
      changedLines(file)
        .map((line) => line.text)
        .join(' '),
    );
    const pattern = [...SENSITIVE_SQL, ...sensitive.patterns].find((candidate) => text.includes(squeeze(candidate)));
    if (pattern) return `${file.path} changes ${pattern}`;
  }
  return null;
}
