import MarkdownIt, { type Token } from 'markdown-it';

/** A sentence, a heading, a table's row or a block of code, with what stands over it. */
export interface Passage {
  form: 'sentence' | 'heading' | 'row' | 'code';
  /** On one line, unless it is code. The only markup left is the backticks around inline code. */
  text: string;
  line: number;
  /** The offsets in `text` at which the document starts another line. */
  breaks: number[];
  /** `start` and `end` enclose a link's words. */
  links: { target: string; start: number; end: number }[];
  headings: string[];
  /** What introduces it: the sentence before a list, table or block, the items that it is under, a table's header. */
  lead: string;
  /** A code block's language. */
  language?: string;
}

type Inline = Pick<Passage, 'text' | 'breaks' | 'links'>;

const markdown = new MarkdownIt({ html: true });
// Targets stay as they were written, so that a repair can find them.
markdown.normalizeLink = (target) => target;

export function tokensOf(text: string): Token[] {
  const frontMatter = /^---\n(?=[\w-]+:)[\s\S]*?\n---\n/;
  return markdown.parse(
    text.replace(frontMatter, (matter) => matter.replace(/[^\n]/g, '')),
    {},
  );
}

export function lineAt({ line, breaks }: Passage, offset: number): number {
  return line + breaks.filter((at) => at <= offset).length;
}

export function passagesOf(text: string): Passage[] {
  const passages: Passage[] = [];
  const tokens = tokensOf(text);
  const leads: string[] = [];
  let headings: string[] = [];
  let previous = '';
  let cells: Token[] | undefined;
  let line = 1;
  const passage = (form: Passage['form'], inline: Inline, lead = ''): Passage => ({
    form,
    ...inline,
    line,
    headings: headings.filter(Boolean),
    lead: [...leads, lead].join(' ').trim(),
  });

  for (const [index, token] of tokens.entries()) {
    if (token.map) line = token.map[0] + 1;
    if (/^(\w+_list|table)_open$/.test(token.type)) leads.push(previous);
    else if (/^(\w+_list|table)_close$/.test(token.type)) previous = leads.pop() ?? '';
    else if (token.type === 'tr_open') cells = [];
    else if (token.type === 'tr_close') {
      const row = inlineOf(cells ?? []);
      passages.push(passage('row', row));
      if (tokens[index + 1]?.type === 'thead_close') leads.push(`${leads.pop()} ${row.text}`);
      cells = undefined;
    } else if (token.type === 'fence' || token.type === 'code_block') {
      if (token.type === 'fence') line++;
      const block = passage('code', { text: token.content, breaks: [], links: [] }, previous);
      passages.push({ ...block, language: token.info.trim().split(/\s/)[0]?.toLowerCase() });
    } else if (token.type === 'html_block') {
      const breaks = [...token.content.matchAll(/\n/g)].map((match) => match.index + 1);
      const links = linksIn(token.content, 0);
      if (links.length > 0) passages.push(passage('row', { text: '', breaks, links }));
    } else if (token.type === 'inline' && cells) cells.push(token);
    else if (token.type === 'inline' && tokens[index - 1]?.type === 'heading_open') {
      const title = inlineOf([token]);
      headings = headings.slice(0, Number(tokens[index - 1]?.tag.slice(1)) - 1);
      passages.push(passage('heading', title));
      headings[Number(tokens[index - 1]?.tag.slice(1)) - 1] = title.text;
      previous = '';
    } else if (token.type === 'inline') {
      const sentences = sentencesOf(passage('sentence', inlineOf([token])));
      passages.push(...sentences);
      previous = sentences.at(-1)?.text ?? '';
    }
  }
  return passages;
}

function inlineOf(cells: readonly Token[]): Inline {
  const inline: Inline = { text: '', breaks: [], links: [] };
  let open: Inline['links'][number] | undefined;
  for (const [index, cell] of cells.entries()) {
    if (index > 0) inline.text += ' | ';
    // Inline code can run over the end of a line, and its token does not say so.
    const spans = [...cell.content.matchAll(/(?<![`\\])(`+)(?!`)[\s\S]*?(?<!`)\1(?!`)/g)].values();
    for (const token of cell.children ?? []) {
      const at = inline.text.length;
      if (token.type === 'text') inline.text += token.content.replaceAll('`', "'");
      else if (token.type === 'code_inline') {
        inline.text += `\`${token.content.replaceAll('`', "'")}\``;
        for (const _ of spans.next().value?.[0].matchAll(/\n/g) ?? []) inline.breaks.push(inline.text.length);
      } else if (token.type.endsWith('break')) {
        inline.text += ' ';
        inline.breaks.push(at + 1);
      } else if (token.type === 's_open') inline.text += '~~';
      else if (token.type === 'html_inline') inline.links.push(...linksIn(token.content, at, 0));
      else if (token.type === 'image') inline.links.push({ target: String(token.attrGet('src')), start: at, end: at });
      else if (token.type === 'link_open') {
        open = { target: String(token.attrGet('href')), start: at, end: at };
        inline.links.push(open);
      } else if (token.type === 'link_close' && open) open.end = at;
    }
  }
  return inline;
}

/** `width` is how much of the passage's text each character of the HTML stands for. */
function linksIn(html: string, offset: number, width = 1): Inline['links'] {
  const visible = html.replace(/<!--[\s\S]*?-->/g, (comment) => ' '.repeat(comment.length));
  return [...visible.matchAll(/\s(?:href|src)=["']([^"']+)["']/gi)].map(({ 1: target = '', index }) => {
    const start = offset + (index + 1) * width;
    return { target, start, end: start };
  });
}

function sentencesOf(paragraph: Passage): Passage[] {
  const { text, breaks, links } = paragraph;
  const outsideCode = text.replace(/`[^`]*`/g, (code) => 'X'.repeat(code.length));
  const ends = [...outsideCode.matchAll(/(?<!\b(?:e\.g|i\.e|vs|etc|cf))[.!?] +(?=[^a-z])/g)];
  const starts = [0, ...ends.map((end) => end.index + end[0].length)];
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? text.length + 1;
    return {
      ...paragraph,
      text: text.slice(start, end).trimEnd(),
      line: lineAt(paragraph, start),
      breaks: breaks.filter((at) => at > start && at < end).map((at) => at - start),
      links: links
        .filter((link) => link.start >= start && link.start < end)
        .map((link) => ({ ...link, start: link.start - start, end: link.end - start })),
    };
  });
}
