import type { Finding, Flag, Outcome } from '../../domain/result.ts';
import { baseOption } from '../../domain/subject.ts';
import { clip } from '../../domain/text.ts';
import { changesBetween } from '../../services/git/trees.ts';
import type { Context } from '../context.ts';
import { flag } from '../flags.ts';
import { coverageOf, reviewable, unreadFlags } from '../reviewable.ts';
import { type Review, renderComment, tally } from './comment.ts';
import { describeMisread, misreadings } from './direction.ts';
import { type Candidate, isAtLeast, type Raised, tagsOf } from './findings.ts';
import { judgeReview } from './judge.ts';
import { type Briefed, briefLenses, type Hearing, requireAgent, weigh } from './panel-steps.ts';
import { panelOf } from './panels.ts';
import { nothingToReview, type ReviewOptions } from './scope.ts';
import { whyTrivial } from './trivial.ts';

/** A result lists this many of each kind, and counts the rest. */
const MOST_LISTED = 200;

export interface ReviewPlan {
  panel: string;
  /** Whether it is the policy's own panel. No other can clear a commit. */
  binding: boolean;
  lenses: Briefed[];
  /** Why no lens is asked. */
  skipped?: string;
  flags: Flag[];
  detail: Record<string, unknown>;
}

export interface Gathered extends Hearing, Pick<ReviewPlan, 'panel' | 'skipped'> {
  /** The steps that did not finish. With any, there is no verdict. */
  unfinished: string[];
}

export async function planReview(context: Context, options: ReviewOptions): Promise<ReviewPlan> {
  const { git, subject, policy } = context;
  const panel = panelOf(policy.review, options.panel);
  const changes = await changesBetween(git, subject.mergeBase, subject.commit);
  if (changes.length === 0) throw nothingToReview(subject, options.pull);

  const diff = await reviewable(context);
  const trivial = whyTrivial(diff);
  const unreadable = !trivial && diff.files.length === 0 ? 'every changed file is binary or generated' : undefined;
  const skipped = trivial ?? unreadable;
  if (!skipped) await requireAgent(context, commandFor(options) + baseOption(subject));
  return {
    panel: panel.name,
    binding: panel.name === policy.review.panel,
    lenses: skipped ? [] : await briefLenses(context, panel, diff),
    skipped,
    flags: [
      ...unreadFlags(diff),
      ...(unreadable ? [flag('unread', `No lens read this change: ${unreadable}.`, changes)] : []),
    ],
    detail: {
      panel: panel.name,
      files: changes.slice(0, MOST_LISTED).map(({ path, fate, from }) => ({ path, fate, from })),
      coverage: coverageOf(diff),
    },
  };
}

/** The verdict, and the digest of all that the comment is made from. */
export async function concludeReview(
  context: Context,
  { panel, skipped, unfinished, ...hearing }: Gathered,
): Promise<Outcome & { reason: string; notes: string[]; review: string }> {
  const { git, subject, policy, artifacts } = context;
  const { standing, defeated, dropped, diff } = await weigh(context, hearing);
  const passages = [...standing, ...defeated].flatMap((one) =>
    [one.title, one.rationale, ...('basis' in one ? [String(one.basis)] : [])].map((text) => ({
      file: one.file,
      text,
    })),
  );
  const misread = misreadings(passages, await changesBetween(git, subject.mergeBase, subject.commit));
  const partial = unfinished.length > 0;
  const review: Review = {
    commit: subject.commit,
    mergeBase: subject.mergeBase,
    panel,
    lenses: hearing.heard.map(({ tag }) => tag),
    status: partial ? 'error' : judgeReview(standing, policy.review.failOn),
    skipped,
    unfinished,
    standing,
    defeated,
    dropped: dropped.length,
    unread: [...diff.leftOut, ...diff.unread].map(({ path }) => path),
    misread,
  };
  const blocks = ({ level }: Candidate): boolean => !partial && isAtLeast(level, policy.review.failOn);
  return {
    status: review.status,
    reason: tally(review),
    findings: standing.slice(0, MOST_LISTED).map((one) => toFinding(one, blocks(one))),
    notes: [...(partial ? [tally(review)] : []), ...misread.slice(0, 20).map(describeMisread)],
    detail: {
      partial,
      skipped: skipped ?? null,
      counts: { standing: standing.length, refuted: defeated.length, dropped: dropped.length },
      refuted: defeated.slice(0, MOST_LISTED).map((one) => ({ ...outline(one), basis: clip(one.basis, 500) })),
      dropped: dropped.slice(0, MOST_LISTED).map((one) => ({ ...outline(one), reason: one.reason })),
      misread: misread.slice(0, MOST_LISTED),
      comment: renderComment(review),
    },
    review: await artifacts.put(JSON.stringify(review)),
  };
}

function commandFor({ pull, local, panel, post }: ReviewOptions): string {
  const words = ['plimsoll review', pull?.number, local && '--local', panel && `--panel ${panel}`, post && '--post'];
  return words.filter(Boolean).join(' ');
}

function toFinding(candidate: Candidate, blocking: boolean): Finding {
  const { lens, level, file, line, title, rationale } = candidate;
  const message = clip(`${level} [${tagsOf(candidate).join(', ')}] ${title.replace(/\.?$/, '.')} ${rationale}`, 1000);
  const severity = blocking ? 'blocking' : level === 'Suggestion' ? 'note' : 'warning';
  return { rule: `review#${lens}`, severity, level, file, line, message };
}

function outline({ tag, level, file, line, title }: Raised): Partial<Raised> {
  return { tag, level, file, line, title };
}
