import { blocks, bullets, escapeMarkdown, inlineCode, table } from '../../domain/markdown.ts';
import type { Classification } from './classify.ts';
import type { Challenged, SecurityVerdict } from './judge.ts';

export interface SecurityReport {
  verdict: SecurityVerdict;
  classification: Classification[];
  findings: Challenged[];
  /** The categories that the project gave no signals for. */
  generic: string[];
}

const NEXT_ACTIONS: Record<SecurityVerdict, string> = {
  PASS: 'None.',
  WARNINGS: 'Fix the findings, or accept them when you run `plimsoll ship`.',
  FAIL: 'Fix the Critical and High findings, commit, and run `plimsoll security` again.',
  INDETERMINATE: 'There was no change to classify, so the gate could not run.',
  WAIVED: 'The review was waived. Run it with an agent, or ship with `--force-secgate`.',
};

export function matchedIn({ classification }: Pick<SecurityReport, 'classification'>): string[] {
  return classification.filter(({ state }) => state === 'matched').map(({ name }) => name);
}

export function renderReport(
  report: SecurityReport,
  about: { issue: string; project: string; commit: string },
): string {
  const { verdict, classification, findings, generic } = report;
  const rows = classification.map(({ name, state, evidence }) => [
    name,
    { matched: 'yes', 'not matched': 'no', 'not applicable': 'N/A' }[state],
    escapeMarkdown([...evidence, ...(generic.includes(name) ? ['generic signals used'] : [])].join('; ')),
  ]);
  const listed = (refuted: boolean): string =>
    bullets(findings.filter(({ ruling }) => (ruling === 'refuted') === refuted).map(describe)) || 'None.';
  return `${blocks(
    `# Security Gate — ${about.issue}  ·  ${escapeMarkdown(about.project)}`,
    '## Summary',
    [
      `**Status:** ${verdict}`,
      `**Categories matched:** ${matchedIn(report).join(', ') || 'none'}`,
      `**Confirmed findings:** ${findings.filter(({ ruling }) => ruling === 'confirmed').length}`,
      `sha: ${about.commit}`,
    ].join('\n'),
    '## Classification',
    table(['Category', 'Matched', 'Evidence'], rows),
    '## Findings (confirmed + needs-info)',
    listed(false),
    '## Refuted (appendix)',
    listed(true),
    '## Next actions',
    NEXT_ACTIONS[verdict],
  )}\n`;
}

export function renderSentinel(report: SecurityReport, { issue, commit }: { issue: string; commit: string }): string {
  return `# secgate-complete\n\nissue: ${issue}\nstatus: PASS\nsha: ${commit}\ncategories: ${matchedIn(report).join(', ') || 'none'}\n`;
}

function describe({ severity, category, ruling, anchor, message, fix, basis }: Challenged): string {
  const place = inlineCode(`${anchor.file}:${anchor.line}`);
  return `**${severity}**, ${category}, ${ruling}: ${place} ${escapeMarkdown(`${message} Fix: ${fix} Challenge: ${basis}`)}`;
}
