import type { Grounds } from '../../domain/clearance.ts';
import { formatDuration } from '../../domain/duration.ts';
import { blocks, bullets, escapeMarkdown, inlineCode, table } from '../../domain/markdown.ts';
import type { Acceptance, Verdict } from '../../domain/record.ts';
import type { Bypass } from '../../domain/request.ts';
import type { Flag, Step } from '../../domain/result.ts';
import type { Subject } from '../../domain/subject.ts';
import { clip, count, short } from '../../domain/text.ts';

const OPEN = '<!-- plimsoll -->';
const CLOSE = '<!-- /plimsoll -->';
const BODY_LIMIT = 65_536;
const MOST_ROWS = 60;

/** The part of a pull request's body that is ours. */
export function renderSummary(subject: Subject, grounds: Grounds, bypasses: readonly Bypass[]): string {
  const flags = grounds.flags.map((flag) => describeFlag(flag, grounds.acceptances));
  const disclosures = [...new Set(grounds.verdicts.flatMap((verdict) => verdict.disclosures ?? []))];
  return blocks(
    `## Plimsoll: evidence for ${subject.commit}`,
    ...bypasses.map(
      ({ gate, via, by, reason }) =>
        `**The ${gate} gate was bypassed** with ${inlineCode(via)} by ${escapeMarkdown(by)}: ${escapeMarkdown(reason)}`,
    ),
    disclosures.length > 0 && blocks('### What the evidence covers', bullets(disclosures.map(escapeMarkdown))),
    ...grounds.verdicts.map((verdict) => describeVerdict(verdict, subject)),
    flags.length > 0 && blocks('### Accepted flags', bullets(flags.slice(0, MOST_ROWS)), leftOut(flags, 'flag')),
  );
}

/** Replaces our part of a body, and keeps what people wrote around it. */
export function withSummary(body: string, summary: string): string {
  // A marker counts only on a line of its own: a check's name could quote one.
  const lineOf = (marker: string): number => body.search(new RegExp(`^${marker}\\s*?$`, 'm'));
  const [start, end] = [lineOf(OPEN), lineOf(CLOSE)];
  const [before, after] =
    start >= 0 && end > start ? [body.slice(0, start), body.slice(end + CLOSE.length)] : [body && `${body}\n\n`, ''];
  const room = BODY_LIMIT - before.length - after.length - 200;
  const fitted =
    summary.length <= room
      ? summary
      : `${summary.slice(0, summary.lastIndexOf('\n', room) + 1)}\nThe rest did not fit.`;
  return `${before}${OPEN}\n${fitted}\n${CLOSE}${after}`;
}

function describeVerdict({ gate, tier, commit, base, mergeBase, run, steps }: Verdict, subject: Subject): string {
  const inherited =
    commit === subject.commit ? '' : ` It judged ${short(commit)}; the commits since add only its reports.`;
  const rows = steps.map(({ step }) => [
    inlineCode(clip(step.name, 120)),
    describeStep(step),
    step.ms === undefined ? '' : formatDuration(step.ms),
  ]);
  return blocks(
    `**${gate} passed**${tier ? ` at tier ${tier}` : ''} against ${inlineCode(base)} (${short(mergeBase)}), in run ${inlineCode(run)}.${inherited}`,
    rows.length > 0 && table(['Step', 'Result', 'Time'], rows.slice(0, MOST_ROWS)),
    leftOut(rows, 'step'),
  );
}

function describeStep({ status, reason, flaky, reused, agents = [] }: Step): string {
  const players = new Set(agents.map(({ transport, model }) => `by ${transport} (model ${model})`));
  const remarks = [
    reason && clip(reason, 200),
    flaky && 'flaky: it failed earlier at this commit',
    reused && 'reused',
    ...players,
  ];
  return escapeMarkdown([status, ...remarks.filter(Boolean)].join(', '));
}

function describeFlag({ kind, message, key }: Flag, acceptances: readonly Acceptance[]): string {
  const { decision, rulings } = acceptances.findLast((acceptance) => acceptance.flags.includes(key)) ?? {};
  const ruling = rulings?.find(({ flag }) => flag.key === key);
  const accepted =
    decision &&
    ` Accepted${ruling ? ` as ${ruling.as}` : ''} by ${decision.by} (${decision.via}): ${clip(decision.reason, 300)}`;
  return `${inlineCode(kind)} ${escapeMarkdown(clip(message, 300) + (accepted ?? ''))}`;
}

function leftOut(items: readonly unknown[], noun: string): string | false {
  return items.length > MOST_ROWS && `${count(items.length - MOST_ROWS, `more ${noun}`)} left out.`;
}
