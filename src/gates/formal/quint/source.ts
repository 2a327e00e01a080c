/** Finds the tags, modules and imported files in a `.qnt` file. Quint's own parser drops plain comments. */
import { lineCounter, type Tag, tagIn } from '../tags.ts';

export interface Tagged {
  tag: Tag;
  module: string;
  name: string;
  line: number;
  text: string;
}

export interface Outline {
  tagged: Tagged[];
  looseTags: Tag[];
  /** The offset of each module's closing brace. */
  ends: Map<string, number>;
  /** As written after `from`. */
  imports: string[];
}

interface Token {
  text: string;
  offset: number;
  line: number;
  depth: number;
}

const DECLARES = 'pure|val|def|action|temporal|run|invariant|observation|var|const|type|import|export|assume';
const STARTS_DECLARATION = new RegExp(`^(${DECLARES})$`);
const DECLARATION_COMMENTED_OUT = new RegExp(String.raw`^/+\s*(${DECLARES})\b.*=`);

export function outlineOf(source: string): Outline {
  const outline: Outline = { tagged: [], looseTags: [], ends: new Map(), imports: [] };
  const tokens = tokensOf(source);
  const code = tokens.filter((token) => !isComment(token));
  const modules = new Map<Token, string>();
  const bindings: string[] = [];
  let module = '';
  for (const [index, token] of code.entries()) {
    const { text, depth, offset } = token;
    const next = code[index + 1]?.text ?? '';
    if (depth === 0 && text === 'module') module = next;
    if (depth === 0 && text === '}') outline.ends.set(module, offset);
    if (depth === 1 && (text === 'val' || text === 'invariant')) bindings.push(`${module} ${next}`);
    if (text === 'from' && next.startsWith('"')) outline.imports.push(next.slice(1, -1));
    modules.set(token, module);
  }

  for (const [index, comment] of tokens.entries()) {
    const tag = isComment(comment) && tagIn(comment.text.replace(/^\/[/*]|\*\/$|\n\s*\/\/+/g, ' '), comment.line);
    if (!tag) continue;
    const start = index + (tokens[index + 1]?.text === 'pure' ? 2 : 1);
    const [keyword, name] = tokens.slice(start, start + 2);
    const module = (keyword && modules.get(keyword)) ?? '';
    // A local `val` needs no braces, so it can look like a top-level one of the same name.
    const unique = bindings.filter((binding) => binding === `${module} ${name?.text}`).length === 1;
    if (!name || keyword?.depth !== 1 || !['val', 'invariant'].includes(keyword.text) || !unique) {
      outline.looseTags.push(tag);
      continue;
    }
    const text = declarationAt(source, code.slice(code.indexOf(keyword)));
    outline.tagged.push({ tag, module, name: name.text, line: keyword.line, text });
  }
  return outline;
}

/** For display only: a local `val` outside braces cuts it short. */
function declarationAt(source: string, tokens: readonly Token[]): string {
  const ends = ({ text, depth }: Token, index: number): boolean =>
    depth === 0 || (index > 0 && depth === 1 && STARTS_DECLARATION.test(text) && tokens[index - 1]?.text !== '=');
  const end = tokens.findIndex(ends);
  const last = tokens.at(end < 0 ? -1 : end - 1) as Token;
  return source.slice(tokens[0]?.offset, last.offset + last.text.length).replace(/\s+/g, ' ');
}

function isComment({ text }: Token): boolean {
  return /^\/[/*]/.test(text);
}

/** A bracket has the depth of what is outside it. */
function tokensOf(source: string): Token[] {
  const lineAt = lineCounter(source);
  const tokens: Token[] = [];
  let depth = 0;
  for (const { 0: text, index: offset } of source.matchAll(/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"[^"]*"|\w+(?:::\w+)*|\S/g)) {
    if (/^[)}\]]$/.test(text)) depth--;
    const token = { text, offset, line: lineAt(offset), depth };
    if (/^[({[]$/.test(text)) depth++;
    const previous = tokens.at(-1);
    if (previous && continues(previous, token)) previous.text += `\n${text}`;
    else tokens.push(token);
  }
  return tokens;
}

/** A tag's text may run on over the next lines. */
function continues(comment: Token, next: Token): boolean {
  return (
    [comment, next].every(({ text }) => text.startsWith('//')) &&
    next.line === comment.line + comment.text.split('\n').length &&
    tagIn(comment.text, 0) !== undefined &&
    tagIn(next.text, 0) === undefined &&
    !DECLARATION_COMMENTED_OUT.test(next.text)
  );
}
