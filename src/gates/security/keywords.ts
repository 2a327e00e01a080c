/** A keyword this long does not turn up inside another word by chance, as `session` does in `possession`. */
const DISTINCTIVE = 8;
const ENDING = /^(?:e?s|ed|ing|ers?|id)/i;

/**
 * Tests code for a keyword as a word, or as a part of an identifier: `full_name` is in `getFullName`, and `ssn` is
 * not in `className`.
 */
export function keywordFinder(keyword: string): (code: string) => boolean {
  const source = keyword
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])[_-](?=[A-Za-z])/g, '[_-]?')
    .replace(/\s+/g, '\\s+')
    .replace(/(?<=\w)\\\(/g, ' ?\\(');
  const pattern = new RegExp(source, 'gi');
  const distinctive = keyword.length >= DISTINCTIVE && /^\w+$/.test(keyword);

  return (code) => {
    pattern.lastIndex = 0;
    for (let found = pattern.exec(code); found; found = pattern.exec(code)) {
      const end = pattern.lastIndex;
      const ending = ENDING.exec(code.slice(end, end + 3))?.[0] ?? '';
      if (distinctive) return true;
      if (isBoundary(code, found.index) && (isBoundary(code, end) || isBoundary(code, end + ending.length)))
        return true;
      pattern.lastIndex = found.index + 1;
    }
    return false;
  };
}

function isBoundary(code: string, at: number): boolean {
  const [earlier, before, after, later] = [-2, -1, 0, 1].map((offset) => kindOf(code[at + offset]));
  if (before === 'other' || after === 'other') return true;
  // The letter of an escape, as in "\nemail", starts no word.
  if (code[at - 2] === '\\') return true;
  if (before === 'upper' && after === 'upper') return later === 'lower';
  if (before === 'upper' && after === 'lower') return earlier === 'upper';
  return before !== after;
}

function kindOf(character = ''): 'upper' | 'lower' | 'digit' | 'other' {
  if (/\p{Lu}/u.test(character)) return 'upper';
  if (/\p{Ll}/u.test(character)) return 'lower';
  return /\d/.test(character) ? 'digit' : 'other';
}
