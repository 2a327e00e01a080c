/** The syntax of a categories file. People write it for a model to read, so it comes in many loose forms. */
import { normaliseText } from '../../domain/text.ts';
import type { CategoryName } from './checklists.ts';

export interface Entry {
  /** Undefined where the section or the line names no known category. */
  category?: CategoryName;
  field: 'paths' | 'keywords' | 'correct' | 'not applicable' | 'commented out';
  line: number;
  /** The items of a list, or the lines of prose. */
  values: string[];
}

const NAMES: [CategoryName, RegExp][] = [
  ['Auth', /^auth(?:[nz]|entication|ori[sz]ation)?\b/i],
  ['Payments', /^payments?\b/i],
  ['User input', /^user[ _-]?inputs?\b/i],
  ['External APIs', /^external[ _-]?apis?\b/i],
  ['File storage', /^(?:file[ _-]?)?storage\b/i],
  ['PII', /^(?:pii|personal data|personally identifiable information)\b/i],
];

const FIELD =
  /^[*_]{0,2}(?:(paths?|globs?)|(key ?words?)|correct(?: patterns?)?)(?:[*_]{2}(?::| [–—|-](?= ))?|:[*_]{2}(?= |$)|:| [–—|-](?= )|$) ?/i;
const NOT_APPLICABLE = /^(?:n\/a|not applicable)\b/i;
const PLACEHOLDER = /^(?:<[^<>]*>|n\/a|none|tbd|todo|\(none\)|[.…–—-]*)$/i;

export function entriesOf(source: string): Entry[] {
  const entries: Entry[] = [];
  let section: CategoryName | 'not applicable' | undefined;
  let open: { entry: Entry; indent: number } | undefined;
  let fenced = false;

  for (const [index, raw] of withoutComments(normaliseText(source)).split('\n').entries()) {
    const trimmed = raw.replace(/\s+/g, ' ').trim();
    const text = trimmed.replace(/^(?:[-*+|]|\d{1,2}\.|#{2,6}) /, '').replace(/ \|$/, '');
    const indent = raw.length - raw.trimStart().length;
    const begin = (field: Entry['field'], category: CategoryName | undefined, rest: string): void => {
      open = { entry: { category, field, line: index + 1, values: valuesOf(field, rest) }, indent };
      entries.push(open.entry);
    };
    const category = section === 'not applicable' ? undefined : section;
    const field = FIELD.exec(text);
    const { name, rest } = splitName(text);
    const isHeading = /^#{2,6} /.test(trimmed) || (!fenced && /^# /.test(trimmed) && rest === '');

    if (/^(?:```|~~~)/.test(trimmed)) {
      fenced = !fenced;
      if (open?.entry.values.length) open = undefined;
    } else if (field) {
      begin(field[1] ? 'paths' : field[2] ? 'keywords' : 'correct', category, text.slice(field[0].length));
    } else if (!text || (text.startsWith('#') && !isHeading)) {
      if (name && NOT_APPLICABLE.test(rest))
        entries.push({ category: name, field: 'commented out', line: index + 1, values: [] });
    } else if (
      name &&
      (NOT_APPLICABLE.test(rest) || (section === 'not applicable' && !isHeading && isListed(trimmed)))
    ) {
      begin('not applicable', name, rest);
      if (isHeading) section = name;
    } else if (isHeading || (!fenced && isLabel(trimmed, name, rest))) {
      // A deeper heading of another name, such as `### Webhooks`, divides a section and does not end it.
      if (NOT_APPLICABLE.test(unadorned(text))) section = 'not applicable';
      else if (name || !trimmed.startsWith('###')) section = name;
      open = undefined;
    } else if (open && continues(open, indent, text !== trimmed, fenced)) {
      for (const value of valuesOf(open.entry.field, text)) open.entry.values.push(value);
    } else if (category && NOT_APPLICABLE.test(unadorned(text))) {
      begin('not applicable', category, unadorned(text));
    } else {
      open = undefined;
    }
  }
  return entries;
}

function splitName(text: string): { name?: CategoryName; rest: string } {
  const bare = unadorned(text);
  const [name, pattern] = NAMES.find(([, spelling]) => spelling.test(bare)) ?? [];
  return { name, rest: pattern ? unadorned(bare.replace(pattern, '')) : bare };
}

/** Without the numbers, emoji, emphasis and punctuation before the first word. */
function unadorned(text: string): string {
  return text.replace(/^\P{L}+/u, '');
}

/** `**Payments**` or `Payments:` in place of a heading. */
function isLabel(line: string, name: CategoryName | undefined, rest: string): boolean {
  if (!name) return /^\W*not applicable\W*$/i.test(line) && /^\*\*|:$/.test(line);
  return line.startsWith('**') || (rest === '' && !/^[-*+] |^[a-z`]/.test(line));
}

/** `Payments: free of charge` under "Not applicable". A sentence that only opens with the name exempts nothing. */
function isListed(line: string): boolean {
  return /^(?:[-*+|] )?[*_]{0,2}\w+(?: (?:inputs?|apis?|storage))?[*_]{0,2}(?:$|:| [–—|(-])/i.test(line);
}

function continues(
  { entry, indent: opened }: { entry: Entry; indent: number },
  indent: number,
  bulleted: boolean,
  fenced: boolean,
): boolean {
  if (indent > opened) return true;
  return entry.field !== 'not applicable' && (bulleted || fenced || entry.values.length === 0);
}

function valuesOf(field: Entry['field'], text: string): string[] {
  if (field === 'not applicable')
    return [text.replace(NOT_APPLICABLE, '').replace(/^[\s*_:;,.|–—-]+/, '')].filter(Boolean);
  const values = field === 'correct' ? [text] : field === 'paths' ? pathsIn(text) : keywordsIn(text);
  return values.filter((value) => !PLACEHOLDER.test(value));
}

/** A comma inside braces belongs to the glob. */
function pathsIn(text: string): string[] {
  const items = text.replace(/ #.*/, '').match(/(?:\{[^{}]*\}|[^,;])+/g) ?? [];
  return items.flatMap(
    (item) =>
      quotedIn(item) ??
      item
        .trim()
        .split(/ (?=\S{0,200}[/*])/)
        .map(withoutNote),
  );
}

function keywordsIn(text: string): string[] {
  const items = text.replace(/ # .*/, '').match(/(?:(?<![^ ,])`[^`]+`|[^,])+/g) ?? [];
  return items.flatMap((item) => quotedIn(item) ?? withoutNote(item.trim()));
}

/** Whatever follows a quoted item is a remark on it. A lone backtick, as in a tagged template, is part of the item. */
function quotedIn(item: string): string[] | undefined {
  const quoted = /^ ?[`"']/.test(item) ? item.match(/`[^`]+`|"[^"]+"|'[^']+'/g) : undefined;
  return quoted?.map((part) => part.slice(1, -1));
}

function withoutNote(item: string): string {
  return item.replace(/ \([^()]*\)$| — .*/, '');
}

/** Keeps the line breaks, so that line numbers hold. */
function withoutComments(text: string): string {
  return text.replace(/<!--.*?(-->|$)/gs, (comment, end) => (end ? comment.replace(/[^\n]/g, '') : comment));
}
