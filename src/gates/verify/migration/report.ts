import { blocks, escapeMarkdown, inlineCode, table } from '../../../domain/markdown.ts';
import { SEVERITIES } from './role.ts';

export interface MigrationFinding {
  rule: string;
  severity: (typeof SEVERITIES)[number];
  file: string;
  line: number;
  message: string;
  remedy: string;
}

export interface MigrationReview {
  files: string[];
  findings: MigrationFinding[];
  /** What nobody reviewed, and why, as sentences. */
  gaps: string[];
}

export function verdictOf(findings: readonly MigrationFinding[]): 'Hold' | 'Approve with notes' | 'Approve' {
  if (findings.some(({ severity }) => severity === 'Critical' || severity === 'High')) return 'Hold';
  return findings.length > 0 ? 'Approve with notes' : 'Approve';
}

export function renderMigration(issue: string, { files, findings, gaps }: MigrationReview): string {
  const counts = SEVERITIES.map((level) => `${findings.filter(({ severity }) => severity === level).length} ${level}`);
  const rows = findings.map(({ severity, rule, file, line, message, remedy }, index) => [
    String(index + 1),
    severity,
    rule,
    inlineCode(`${file}:${line}`),
    escapeMarkdown(message),
    escapeMarkdown(remedy),
  ]);
  return blocks(
    `## Migration review — ${issue}`,
    [
      `**Verdict:** ${verdictOf(findings)}`,
      `**Files:** ${files.map(inlineCode).join(', ')}`,
      `**Findings:** ${counts.join(' · ')}`,
    ].join('\n'),
    rows.length > 0 && table(['#', 'Sev', 'Rubric', 'File:line', 'Finding', 'Remediation'], rows),
    ...gaps.map(escapeMarkdown),
  );
}
