/** Who reads a database. pandoc, and so Quarto, reads one as Biber does. */
export type Dialect = 'bibtex' | 'biber';

const NO_ENTRY = new Set(['string', 'preamble', 'comment']);

/**
 * The keys that a `.bib` file defines. BibTeX has no comments: it finds an entry after a `%` and inside
 * `@comment{…}`. Biber skips both, and adds the aliases of an `ids` field.
 */
export function bibtexKeys(text: string, dialect: Dialect): string[] {
  const keys: string[] = [];
  const opening = /@\s*([a-z]+)\s*([{(])\s*([^\s,{}]*)|%.*/gi;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const [, written, bracket = '', key = ''] = match;
    const type = written?.toLowerCase();
    if (dialect === 'bibtex' && (!type || type === 'comment')) {
      opening.lastIndex = match.index + 1;
      if (!type) opening.lastIndex += text.slice(match.index + 1, match.index + match[0].length).search(/@|$/);
    } else if (type) {
      const start = opening.lastIndex - (NO_ENTRY.has(type) ? key.length : 0);
      opening.lastIndex = endOfEntry(text, start, bracket);
      if (NO_ENTRY.has(type) || !key) continue;
      keys.push(bracket === '(' ? key.replace(/\)$/, '') : key);
      if (dialect === 'biber') for (const alias of aliasesIn(text.slice(start, opening.lastIndex))) keys.push(alias);
    }
  }
  return keys;
}

function endOfEntry(text: string, start: number, bracket: string): number {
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
    else if (sign === ')' && bracket === '(' && !quoted) return marks.lastIndex;
    else if (sign.length > 1 && !quoted && /,/.test(text.slice(start, start + 80))) return mark.index;
  }
  return text.length;
}

function aliasesIn(fields: string): string[] {
  return /,\s*ids\s*=\s*[{"]([^{}"]*)/i.exec(fields)?.[1]?.match(/[^\s,]+/g) ?? [];
}
