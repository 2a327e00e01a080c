import type { Anchor } from '../../../agents/anchors.ts';
import { blocks, bullets, escapeMarkdown, inlineCode, table } from '../../../domain/markdown.ts';
import type { Judged } from './judge.ts';

const STATUSES = { met: 'Met', partial: 'Partial', unmet: 'Unmet' };

export function renderQa({ verdict, reasoning, criteria, omissions, scopeCreep, bugs }: Judged): string {
  const rows = criteria.map(({ number, text, status, evidence }) => [
    String(number),
    escapeMarkdown(text),
    STATUSES[status],
    evidence.map(place).join(', ') || 'no change found',
  ]);
  const list = (title: string, items: string[], none: string): string =>
    items.length === 0 ? `**${title}:** ${none}` : blocks(`**${title}:**`, bullets(items));
  const anchored = (items: Judged['bugs']): string[] =>
    items.map(({ anchor, message }) => `${place(anchor)} ${escapeMarkdown(message)}`);
  return blocks(
    '## QA verdict',
    `**Verdict:** ${verdict}\n**Reasoning:** ${reasoning}`,
    '**Per-AC table:**',
    table(['#', 'AC summary', 'Status', 'Evidence'], rows),
    list('Omissions', omissions.map(escapeMarkdown), 'none'),
    list('Scope creep', anchored(scopeCreep), 'none'),
    list('Bugs noticed', anchored(bugs), 'none observed'),
  );
}

function place({ file, line }: Anchor): string {
  return inlineCode(file === 'evidence.txt' ? `${file}:L${line}` : `${file}:${line}`);
}
