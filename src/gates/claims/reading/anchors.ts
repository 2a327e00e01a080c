import { tokensOf } from './passages.ts';

/** The anchors of a Markdown page in lower case, as GitHub makes them, with those that are written out. */
export function anchorsIn(text: string): string[] {
  const anchors = new Set<string>();
  const tokens = tokensOf(text);
  for (const [index, token] of tokens.entries()) {
    const children = token.children ?? [];
    for (const { content } of [token, ...children].filter(({ type }) => type.startsWith('html_'))) {
      const html = content.replace(/<!--[\s\S]*?-->/g, '');
      for (const [, id = ''] of html.matchAll(/\s(?:id|name)\s*=\s*["']?([^"'\s>]+)/gi)) anchors.add(id.toLowerCase());
      for (const [, title = ''] of html.matchAll(/<h\d[^>]*>([\s\S]{0,500}?)<\/h\d>/gi))
        anchors.add(slug(title.replace(/<[^>]*>/g, '').trim()));
    }
    if (tokens[index - 1]?.type !== 'heading_open') continue;
    const title = children
      .map(({ type, content }) => (type === 'text' || type === 'code_inline' ? content : ''))
      .join('');
    const own = /\{\s*#([^\s}]+)/.exec(title)?.[1];
    if (own) anchors.add(own.toLowerCase());
    let anchor = slug(title);
    for (let repeat = 1; anchors.has(anchor); repeat++) anchor = `${slug(title)}-${repeat}`;
    anchors.add(anchor);
  }
  return [...anchors];
}

function slug(title: string): string {
  return title
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}
