import MarkdownIt, { type Token } from 'markdown-it';

/** With HTML on, a comment is a token of its own, and so is not read as prose. */
const markdown = new MarkdownIt({ html: true });

/** Front matter is blanked, since its closing `---` would make a heading of it. Line numbers stay true. */
export function parseMarkdown(text: string): Token[] {
  const body = text.replace(/^---\n\w[\w-]*:[\s\S]*?\n---(?=\n|$)/, (matter) => matter.replace(/[^\n]/g, ''));
  return markdown.parse(body, {});
}
