/** Who reads a database. pandoc, and so Quarto, reads one as Biber does. */
export type Dialect = 'bibtex' | 'biber';

const OPENING = String.raw`@\s*([a-z]+)\s*([{(])`;
const NO_ENTRY = new Set(['string', 'preamble', 'comment']);

/**
 * The keys that a `.bib` file defines. BibTeX has no comments: it finds an entry after a `%` and inside
 * `@comment{…}`. Biber skips both, and adds the aliases of an `ids` field.
 */
export function bibtexKeys(text: string, dialect: Dialect): string[] {
  const keys: string[] = [];
  const opening = new RegExp(OPENING + (dialect === 'biber' ? '|%.*' : ''), 'gi');
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const type = match[1]?.toLowerCase();
    if (!type || (type === 'comment' && dialect === 'bibtex')) continue;
    const start = opening.lastIndex;
    opening.lastIndex = endOfEntry(text, start, match[2] === '(');
    if (NO_ENTRY.has(type)) continue;
    const entry = text.slice(start, opening.lastIndex);
    const key = /[^\s,{}]*/.exec(entry.slice(0, -1).trimStart())?.[0];
    if (key) keys.push(key);
    if (dialect === 'biber') for (const alias of aliasesIn(entry)) keys.push(alias);
  }
  return keys;
}

function endOfEntry(text: string, start: number, isRound: boolean): number {
  // An entry that lacks its last brace ends where the next begins, which is how the tools recover too.
  const marks = /[{}")]|\n[ \t]*@[a-z]+[ \t]*[{(]/gi;
  marks.lastIndex = start;
  let depth = 0;
  let quoted = false;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    const [sign] = mark;
    if (sign === '{') depth++;
    else if (sign === '}' && depth-- === 0) return marks.lastIndex;
    else if (depth > 0) continue;
    else if (sign === '"') quoted = !quoted;
    else if (sign === ')' && isRound && !quoted) return marks.lastIndex;
    else if (sign.length > 1 && !quoted && text.slice(start, mark.index).includes(',')) return mark.index;
  }
  return text.length;
}

function aliasesIn(fields: string): string[] {
  return /,\s*ids\s*=\s*[{"]([^{}"]*)/i.exec(fields)?.[1]?.match(/[^\s,]+/g) ?? [];
}
