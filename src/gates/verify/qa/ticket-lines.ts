/**
 * A ticket as a flat list of lines. Markdown's own tree is trusted only for headings, tables and code: it folds an
 * `Out of scope:` line into the list item above it, and knows nothing of `•` or of a label in bold.
 */
import MarkdownIt, { type Token } from 'markdown-it';
import { normaliseText } from '../../../domain/text.ts';

export type Line = { text: string; indent: number } & (
  | { kind: 'heading'; level: number }
  | { kind: 'item'; checkbox: boolean; numbered: boolean }
  | { kind: 'row'; cells: string[]; header: string[] }
  | { kind: 'text' | 'gherkin' | 'blank' }
);

const markdown = new MarkdownIt({ html: true }).disable(['inline', 'reference']);

const BLANK: Line = { kind: 'blank', text: '', indent: 0 };
const MARKER = /^(?:(?:[-*+–]|(\(?(?:\d{1,3}|[a-z])\)|(?:\d{1,3}|[a-z])\\?\.|\d{1,3}(?:\.\d{1,3})+))(?: |$)|[•◦▪‣●] ?)/;
const CHECKBOX = /^(?:\\?\[[ xX]?\\?\](?![(\w])|[☐☑☒✅⬜✓✔]\ufe0f?) ?/u;
const GHERKIN_START = /^\s*(?:Feature:|Background:|Scenario\b|Given )/;

export function ticketLines(ticket: string): Line[] {
  const source = normaliseText(ticket);
  const raw = source.split('\n');
  const known = linesOfBlocks(markdown.parse(source, {}), raw);
  const lastCommentEnd = raw.findLastIndex((line) => line.includes('-->'));

  let inComment = false;
  return raw.flatMap((line, index) => {
    if (!inComment && known.has(index)) return known.get(index) ?? [];
    const visible = withoutComments(inComment ? `<!--${line}` : line);
    // An opening that nothing closes hides nothing.
    inComment = visible.open && index < lastCommentEnd;
    return visible.text.trim() || !line.trim() ? readLine(visible.text) : [];
  });
}

/** The lines whose meaning depends on their neighbours, by index. Undefined for one that says nothing. */
function linesOfBlocks(tokens: Token[], raw: string[]): Map<number, Line | undefined> {
  const known = new Map<number, Line | undefined>();
  let header: string[] = [];
  for (const [position, token] of tokens.entries()) {
    const [start, end] = token.map ?? [0, 0];
    const indent = indentOf(raw[start] ?? '');
    if (token.type === 'fence' || (token.type === 'code_block' && !isIndentedProse(token.content))) {
      for (let index = start; index < end; index++) known.set(index, undefined);
      if (!isGherkin(token)) continue;
      for (const [offset, line] of token.content.split('\n').slice(0, -1).entries()) {
        if (/^\s*[^\s#@]/.test(line)) known.set(start + 1 + offset, { kind: 'gherkin', text: squeeze(line), indent });
      }
    } else if (token.type === 'hr') {
      known.set(start, BLANK);
    } else if (token.type === 'heading_open' && !token.markup.startsWith('#')) {
      // Several lines above a rule are a paragraph that someone ruled off.
      const level = Number(token.tag[1]);
      if (end - start === 2) known.set(start, { kind: 'heading', level, text: visibleText(raw[start]), indent });
      known.set(end - 1, BLANK);
    } else if (token.type === 'tr_open' && tokens[position - 1]?.type === 'thead_open') {
      header = cellsAfter(tokens, position);
      known.set(start, BLANK).set(start + 1, undefined);
    } else if (token.type === 'tr_open' && raw[start]?.includes('|')) {
      const cells = cellsAfter(tokens, position);
      known.set(start, { kind: 'row', text: cells.join(' | '), indent, cells, header });
    }
  }
  return known;
}

function cellsAfter(tokens: Token[], row: number): string[] {
  const cells: string[] = [];
  for (let index = row; tokens[index] && tokens[index]?.type !== 'tr_close'; index++) {
    if (tokens[index]?.type === 'inline') cells.push(visibleText(tokens[index]?.content));
  }
  return cells;
}

function isGherkin({ info, content }: Token): boolean {
  const language = info.trim().toLowerCase();
  return (
    /^(?:gherkin|cucumber|feature)\b/.test(language) || (/^(?:te?xt)?$/.test(language) && GHERKIN_START.test(content))
  );
}

/** People indent a list or a scenario to set it off, and Markdown takes that for code. */
function isIndentedProse(content: string): boolean {
  return MARKER.test(content.trimStart()) || GHERKIN_START.test(content) || /^\s*AC[- ]?\d/.test(content);
}

function withoutComments(line: string): { text: string; open: boolean } {
  let open = false;
  const text = line.replace(/`[^`]*`|<!--.*?(-->|$)/gs, (found, end?: string) => {
    if (end === undefined) return found;
    open = end === '';
    return '';
  });
  return { text, open };
}

function readLine(line: string): Line {
  const unquoted = line.replace(/^ {0,3}(?:> ?)+/, '');
  const indent = indentOf(unquoted);
  const heading = /^\s*(?:(#{1,6})(?: |(?=[A-Z][a-z]))|h([1-6])\. |<h([1-6])>)/.exec(unquoted);
  const text = squeeze(
    unquoted.slice(heading?.[0].length).replace(/`[^`]*`|(<\/?(?:details|summary|h\d|br ?\/?)>)/g, dropTag),
  );
  if (!text) return BLANK;
  if (heading) return { kind: 'heading', level: heading[1]?.length ?? Number(heading[2] ?? heading[3]), text, indent };

  const marker = MARKER.exec(text);
  const rest = text.slice(marker?.[0].length);
  const box = CHECKBOX.exec(rest);
  if (!marker && !box) return { kind: 'text', text, indent };
  return { kind: 'item', text: rest.slice(box?.[0].length), indent, checkbox: !!box, numbered: !!marker?.[1] };
}

function dropTag(found: string, tag?: string): string {
  return tag ? ' ' : found;
}

function visibleText(text = ''): string {
  return squeeze(withoutComments(text).text);
}

function squeeze(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

function indentOf(line: string): number {
  return line.slice(0, line.length - line.trimStart().length).replaceAll('\t', '    ').length;
}
