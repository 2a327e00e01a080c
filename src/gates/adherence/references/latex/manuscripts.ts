import { bibtexKeys } from '../bibtex.ts';
import type { Break, Manuscript } from '../manuscript.ts';
import type { Shelf } from '../shelf.ts';
import { CONDITIONS } from './conditions.ts';
import { DEFINITIONS } from './definitions.ts';
import { ENVIRONMENTS } from './environments.ts';
import { INCLUDES } from './includes.ts';
import { KEYS } from './keys.ts';
import { type Mention, Reader } from './reader.ts';
import { fits, isComputed, shown } from './shape.ts';
import { placeOf } from './source.ts';
import { VERBATIM } from './verbatim.ts';

const VOCABULARY = { ...KEYS, ...CONDITIONS, ...DEFINITIONS, ...VERBATIM, ...ENVIRONMENTS, ...INCLUDES };

/** Each file that makes a document and is no part of another, with its breaks. */
export async function latexManuscripts(shelf: Shelf): Promise<Manuscript[]> {
  const texts = await shelf.readAll(/\.(tex|ltx)$/i);
  const documents = new Map<string, Reader>();
  const parts = new Set<string>();
  // A file that only sets options and inputs a document is a root too. Those come last, when the parts are known.
  for (const sign of [/\\document(class|style)|\\begin\s*\{document\}/, /\\(input|include|import)/]) {
    for (const [path, text] of texts) {
      if (documents.has(path) || parts.has(path) || !sign.test(text)) continue;
      const reader = await new Reader(path, text, shelf, VOCABULARY).read();
      if (!reader.hasClass && !reader.hasBegun) continue;
      documents.set(path, reader);
      for (const part of reader.included) parts.add(part);
    }
  }
  const manuscripts: Manuscript[] = [];
  for (const reader of documents.values()) {
    const isPart = [...documents.values()].some(
      (other) => other.included.has(reader.root) && !reader.included.has(other.root),
    );
    if (isPart) continue;
    for (const { prefix, path } of reader.externals) {
      const other = documents.get(path);
      if (other) borrow(reader, prefix, other);
    }
    manuscripts.push({ root: reader.root, uses: reader.uses, breaks: await breaksOf(reader) });
  }
  return manuscripts;
}

function borrow(reader: Reader, prefix: string, other: Reader): void {
  for (const path of other.uses) reader.uses.add(path);
  for (const label of other.defined.crossref) reader.borrowed.add(prefix + label);
  for (const [shape, at] of [...other.possible.crossref]) reader.possible.crossref.set(prefix + shape, at);
}

async function breaksOf(reader: Reader): Promise<Break[]> {
  const { dialect = 'bibtex', defined } = reader;
  const entries = reader.databases.flatMap((text) => bibtexKeys(text, dialect));
  const known = {
    crossref: new Set([...defined.crossref, ...reader.borrowed]),
    citation: new Set([...defined.citation, ...entries]),
  };
  const inAnyCase = new Set(dialect === 'bibtex' ? entries.map((key) => key.toLowerCase()) : []);
  const breaks = [...reader.warnings];
  for (const mention of reader.mentions) {
    const { kind, key, at } = mention;
    if (known[kind].has(key) || (kind === 'citation' && inAnyCase.has(key.toLowerCase()))) continue;
    await reader.shelf.budget.check();
    const doubt = doubtAbout(mention, reader);
    breaks.push({ kind, key: shown(key), ...placeOf(at), known: isComputed(key) ? undefined : known[kind], doubt });
  }
  return breaks;
}

function doubtAbout({ kind, key, isGuess }: Mention, reader: Reader): string | undefined {
  const undecided = `Whether "${shown(key)}" resolves cannot be decided without running TeX`;
  if (isComputed(key)) return `${undecided}: the key is computed.`;
  if (isGuess) return `${undecided}: it is undefined, but only a computed name could include this file.`;
  for (const [shape, at] of reader.possible[kind]) {
    if (!fits(key, shape)) continue;
    const { file, line } = placeOf(at);
    const cause = isComputed(shape) ? 'a computed key' : 'a file that a computed name could include';
    return `${undecided}: ${cause} may supply it, at ${file}:${line}.`;
  }
  return undefined;
}
