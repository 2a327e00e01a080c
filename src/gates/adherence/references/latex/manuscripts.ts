import { posix } from 'node:path';
import { bibtexKeys } from '../bibtex.ts';
import type { Break, Manuscript } from '../manuscript.ts';
import type { Shelf } from '../shelf.ts';
import { CONDITIONS } from './conditions.ts';
import { DEFINITIONS } from './definitions.ts';
import { ENVIRONMENTS } from './environments.ts';
import { INCLUDES } from './includes.ts';
import { KEYS } from './keys.ts';
import { type Mention, Reader } from './reader.ts';
import { fitting, isComputed, shown } from './shape.ts';
import { placeOf } from './source.ts';
import { VERBATIM } from './verbatim.ts';

const VOCABULARY = { ...KEYS, ...CONDITIONS, ...DEFINITIONS, ...VERBATIM, ...ENVIRONMENTS, ...INCLUDES };

/**
 * The signs of a possible root, the surest first, so that most parts are known as such before their turn comes:
 * a document, then a subfile, then a file that only sets options and inputs a document.
 */
const ROOT_SIGNS = [
  /\\document(class|style)(?!.*\{subfiles\})/,
  /\\documentclass|\\begin\s*\{document\}/,
  /\\(input|include|import)/,
];

/** Each file that makes a document and is no part of another, with its breaks. */
export async function latexManuscripts(shelf: Shelf): Promise<Manuscript[]> {
  const documents = await documentsIn(shelf);
  const manuscripts: Manuscript[] = [];
  for (const reader of documents) {
    const { root, included, externals, borrowsFromAll, uses } = reader;
    if (documents.some((other) => other.included.has(root) && !included.has(other.root))) continue;
    for (const other of documents.filter((other) => other !== reader)) {
      if (borrowsFromAll && posix.dirname(other.root) === posix.dirname(root)) borrow(reader, '', other);
      for (const { prefix, path } of externals) if (path === other.root) borrow(reader, prefix, other);
    }
    manuscripts.push({ root, uses, breaks: await breaksOf(reader) });
  }
  return manuscripts;
}

async function documentsIn(shelf: Shelf): Promise<Reader[]> {
  const unread = await shelf.readAll(/\.(tex|ltx)$/i);
  const documents: Reader[] = [];
  for (const sign of ROOT_SIGNS) {
    for (const [path, text] of unread) {
      if (!sign.test(text)) continue;
      await shelf.budget.check();
      const reader = await new Reader(path, text, shelf, VOCABULARY).read();
      unread.delete(path);
      if (!reader.hasClass && !reader.hasBegun) continue;
      documents.push(reader);
      for (const part of reader.included) unread.delete(part);
    }
  }
  return documents;
}

function borrow(reader: Reader, prefix: string, other: Reader): void {
  for (const path of other.uses) reader.uses.add(path);
  for (const label of other.defined.crossref) reader.borrowed.add(prefix + label);
  for (const [shape, at] of other.possible.crossref) reader.possible.crossref.set(prefix + shape, at);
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
  const resolves = ({ kind, key }: Mention): boolean =>
    known[kind].has(key) || (kind === 'citation' && inAnyCase.has(key.toLowerCase()));
  for (const mention of reader.mentions.filter((mention) => !resolves(mention))) {
    const { kind, key, at } = mention;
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
  if (kind === 'crossref' && reader.tested.has(key)) return `${undecided}: it is undefined, but the text tests for it.`;
  for (const [shape, at] of reader.possible[kind]) {
    if (!fitting(shape)(key)) continue;
    const { file, line } = placeOf(at);
    const cause = isComputed(shape) ? 'a computed key' : 'a file that a computed name could include';
    return `${undecided}: ${cause} may supply it, at ${file}:${line}.`;
  }
  return undefined;
}
