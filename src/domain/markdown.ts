import { oneLine, plain } from './text.ts';

/** One line of text that renders as itself: no markup, mention, issue reference or link. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>|~&$]/g, '\\$&')
    .replace(/^[#+=-]/, '\\$&')
    .replace(/(@|#(?=\d)|:(?=\/\/)|\bwww(?=\.)|\bGH(?=-\d))/gi, '$1&#8203;');
}

export function inlineCode(text: string): string {
  const line = oneLine(text);
  const ticks = '`'.repeat(longestRunOfTicks(line) + 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line || ' '}\``;
}

export function codeBlock(text: string, language = 'text'): string {
  const body = plain(text).trimEnd();
  const fence = '`'.repeat(Math.max(3, longestRunOfTicks(body) + 1));
  return `${fence}${language}\n${body}\n${fence}`;
}

/** The cells must be Markdown already. A pipe ends a cell even inside inline code, so it is escaped here. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replace(/\\?\|/g, '\\|')).join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** Joins the blocks that are there. */
export function blocks(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

function longestRunOfTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
