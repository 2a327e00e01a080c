/** The three files of an audit trail, in pipekit's formats. Views only: no decision reads them. */
import { blocks, bullets, escapeMarkdown, inlineCode, table } from '../../domain/markdown.ts';
import type { Result, Step } from '../../domain/result.ts';
import type { Subject } from '../../domain/subject.ts';
import { oneLine } from '../../domain/text.ts';
import type { Tier } from '../../domain/tier.ts';

/** By role. */
export type ReviewReports = Record<string, string | undefined>;

export interface Facts {
  issue: string;
  stamp: string;
  tier: Tier;
  subject: Subject;
  result: Pick<Result, 'status' | 'reason' | 'next' | 'steps' | 'flags' | 'startedAt'>;
  reviews: ReviewReports;
  /** The output of each command, by the digest of its log. */
  outputs: Record<string, string>;
}

export interface EvidenceFile {
  text: string;
  /** Each command that ran, with the line of its header row. */
  rows: { step: Step; line: number }[];
}

/** The checks come first and all remarks last, so that a check's line is known before the reviews that cite it. */
export function renderEvidence(
  facts: Omit<Facts, 'result' | 'reviews'> & { result: Pick<Result, 'steps' | 'flags'> },
): EvidenceFile {
  const { issue, stamp, tier, subject, result, outputs } = facts;
  const lines = [
    `# /verify evidence — ${issue}`,
    `# stamp: ${stamp}`,
    `# tier: ${tier}`,
    `# integration: ${subject.base}`,
    `# commits-ahead: ${subject.commitsAhead}`,
    `# sha: ${subject.commit}`,
    '',
  ];
  const rows: EvidenceFile['rows'] = [];
  const ran = result.steps.filter((step) => step.log !== undefined && step.command !== undefined);
  for (const step of [...ran.filter(({ kind }) => kind === 'check'), ...ran.filter(({ kind }) => kind !== 'check')]) {
    rows.push({ step, line: lines.push(`==> $ ${oneLine(step.command ?? '')}`) });
    const output = outputs[step.log ?? '']?.replace(/\n$/, '');
    // Output that looks like one of this file's own rows is indented, so that it cannot pass for one.
    for (const line of output ? output.split('\n') : [])
      lines.push(line.replace(/^(?===> \$|exit:|duration:|FLAG:|# sha:)/, ' '));
    lines.push(`exit: ${exitOf(step)}`, `duration: ${secondsOf(step)}`, '');
  }
  for (const step of result.steps)
    lines.push(...remarksOn(step).map((remark) => `# ${remark} (${oneLine(step.name)})`));
  for (const { kind, message } of result.flags)
    lines.push(`FLAG: ${kind === 'work-marker' ? '/work marker' : kind} — ${message}`);
  return { text: `${lines.join('\n').trimEnd()}\n`, rows };
}

export function renderRealityCheck(facts: Facts, evidence: EvidenceFile): string {
  const { issue, stamp, tier, subject, result, reviews } = facts;
  const passed = result.status === 'pass';
  const commands = evidence.rows.map(({ step, line }) => [
    inlineCode(step.command ?? ''),
    exitOf(step),
    secondsOf(step),
    `evidence.txt:L${line}`,
  ]);
  const remarks = result.steps.flatMap((step) =>
    remarksOn(step).map((remark) => `${inlineCode(step.name)}: ${escapeMarkdown(remark)}`),
  );
  const flags = result.flags.map(({ kind, message }) => `${kind}: ${escapeMarkdown(message)}`);
  const paused = passed && flags.length > 0 ? ' (auto-ship paused until a person accepts the flags)' : '';
  return `${blocks(
    `# reality-check — ${issue}`,
    bullets([
      `stamp: ${stamp}`,
      `tier: ${tier}`,
      `integration: ${escapeMarkdown(subject.base)}`,
      `commits-ahead: ${subject.commitsAhead}`,
      `sha: ${subject.commit}`,
      `status: ${passed ? 'PASS' : 'NEEDS WORK'}`,
    ]),
    '## Gate results',
    table(['Command', 'Exit', 'Duration', 'Anchor'], commands),
    bullets(remarks),
    reviews.qa ?? '## QA verdict\n\nNot run.',
    reviews.adversary ?? '## Antagonistic review\n\nNot run.',
    reviews.migration ??
      `## Migration review\n\n${result.steps.some(({ name }) => name === 'migration review') ? 'Not run.' : 'No migration files in diff.'}`,
    '## Flags surfaced',
    bullets(flags) || 'none',
    '## Status reasoning',
    `${escapeMarkdown(result.reason)} → ${passed ? 'PASS' : 'NEEDS WORK'}${paused}.`,
    '## Next actions',
    passed
      ? `Run ${inlineCode(result.next ?? 'plimsoll ship')}.`
      : 'Fix the cause, commit, and run `plimsoll verify` again.',
  )}\n`;
}

export function renderSentinel({ issue, stamp, tier, subject }: Facts): string {
  const rest = tier === 'quick' ? ['mode: virtual'] : ['evidence: evidence.txt', 'reality-check: reality-check.md'];
  const fields = [
    `issue: ${issue}`,
    `stamp: ${stamp}`,
    `tier: ${tier}`,
    'status: PASS',
    ...rest,
    `sha: ${subject.commit}`,
  ];
  return `# verify-complete\n\n${fields.join('\n')}\n`;
}

function remarksOn(step: Step): string[] {
  return [
    step.flaky && 'flaky: it failed earlier at this commit, and passed now',
    step.reused && `reused from run ${step.run}`,
    step.status !== 'pass' && !(step.status === 'fail' && step.log) && `${step.status}: ${oneLine(step.reason ?? '')}`,
  ].filter((remark) => typeof remark === 'string');
}

/** 124 is what timeout(1) reports, and keeps the field a number for those who parse it. */
function exitOf(step: Step): string {
  return String(step.exitCode ?? 124);
}

function secondsOf(step: Step): string {
  return `${Math.round((step.ms ?? 0) / 1000)}s`;
}
