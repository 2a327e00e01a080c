/** The commands that name another file. */
import { posix } from 'node:path';
import type { Reference } from '../manuscript.ts';
import { foldersAbove } from '../shelf.ts';
import { choose } from './conditions.ts';
import type { OpenFile } from './input.ts';
import { type Action, each, type Reader, type Vocabulary } from './reader.ts';
import { fitting, isComputed, shown, UNKNOWN } from './shape.ts';
import { fileSource, itemsOf, type Span, textOf, wordOf } from './source.ts';

/** Files that come with TeX and define no key. */
const DISTRIBUTED = /^(glyphtounicode|epsf|xy|xypic|pdfcolor|insbox|IEEE(abrv|full)|amssym)(\.\w+)?$/;

/** What a build writes, and nobody commits, to hand one document's labels to another. */
const LABEL_TABLE = /\.(aux|labels)$/;

/** The labels that a package defines by itself. */
const PACKAGE_LABELS = new Map([
  ['lastpage', ['LastPage']],
  ['pageslts', ['LastPage', 'LastPages', 'VeryLastPage']],
  ['zref-lastpage', ['LastPage']],
  ['totpages', ['TotPages']],
  ['acmart', ['TotPages']],
  ['memoir', ['lastpage', 'lastsheet']],
]);

interface Found {
  path: string;
  text: string;
}

/** Where TeX would look, in order. A name with a folder in it may also be meant for a build started further up. */
function candidates(reader: Reader, name: string, extension: string): string[] {
  const [home = '.', ...above] = foldersAbove(reader.root);
  const searchPath = reader.meaningOf('input@path');
  const extra = typeof searchPath === 'object' ? (textOf(searchPath.body).match(/[^{}\s]+/g) ?? []) : [];
  const folders = [...reader.input.file.folders, home, ...extra.map((folder) => posix.join(home, folder))];
  if (/^[^.].*\//.test(name)) folders.push(...above);
  const bare = name.replaceAll('"', '');
  const names = bare.endsWith(extension) ? [bare] : [bare + extension, ...(extension === '.tex' ? [bare] : [])];
  return bare.startsWith('/') ? [] : folders.flatMap((folder) => names.map((file) => posix.join(folder, file)));
}

/** The file that a name means, or every file that a computed name could mean. */
async function find(reader: Reader, name: string, extension: string): Promise<Found[]> {
  const { shelf, uses, written } = reader;
  const shapes = candidates(reader, name, extension);
  const isGuess = isComputed(name);
  // What a package computes as it loads is the name of one of its own files, and never that of a chapter.
  if (isGuess && reader.input.file.isPackage) return [];
  const tests = isGuess ? shapes.filter((shape) => !shape.endsWith(UNKNOWN)).map(fitting) : [];
  const couldBe = (path: string): boolean => tests.some((fits) => fits(path));
  const found: Found[] = [];
  for (const path of isGuess ? shelf.paths.filter(couldBe) : shapes) {
    uses.add(path);
    const text = written.get(path) ?? (await shelf.read(path));
    if (text !== undefined) found.push({ path, text });
    if (text !== undefined && !isGuess) break;
  }
  return found;
}

async function findOrWarn(reader: Reader, at: Span, name: string, extension: string): Promise<Found[]> {
  const found = await find(reader, name, extension);
  const kind: Reference['kind'] = extension === '.bib' ? 'citation' : 'crossref';
  if (found.length > 0 || DISTRIBUTED.test(name) || reader.input.file.isPackage) return found;
  const isTable = LABEL_TABLE.test(name);
  reader.borrowsFromAll ||= isTable;
  const outcome = isTable
    ? 'the labels of the other documents in its folder stand in for it'
    : 'nothing in it is checked or counted';
  reader.warn(kind, shown(name), at, `The file "${shown(name)}" is missing, so ${outcome}.`);
  return found;
}

function open(reader: Reader, { path, text }: Found, how: Partial<OpenFile> = {}): void {
  const { input, included } = reader;
  const { folders, isGuess, isPackage, isPreamble } = input.file;
  const file = { path, folders, isGuess, isPackage, isPreamble, ...how };
  const isOnce = file.isGuess || file.isPackage;
  if (input.isReading(path) || (isOnce && included.has(path))) return;
  if (file.isGuess && /^[^%\n]*\\documentclass(?!.*\{(subfiles|standalone)\})/m.test(text)) return;
  if (!file.isPreamble) included.add(path);
  input.push(fileSource(path, text), file);
}

async function include(reader: Reader, at: Span, name: string, how: Partial<OpenFile> = {}): Promise<void> {
  const guess = isComputed(name) || reader.input.file.isGuess;
  for (const found of await findOrWarn(reader, at, name, '.tex')) open(reader, found, { ...how, isGuess: guess });
}

const input: Action = (reader) => {
  const name = reader.input.group() ?? reader.input.match(/[^\s{}%\\]+/y);
  return name && include(reader, name, reader.nameOf(name));
};

/** `\import{folder}{file}` moves the search to a folder under the root's, or for `\subimport` the current one. */
function importer({ isRelative }: { isRelative: boolean }): Action {
  return (reader) => {
    reader.input.take('*');
    const [folder, name] = [reader.input.group(), reader.input.group()];
    if (!folder || !name) return undefined;
    const { folders } = reader.input.file;
    const home = posix.dirname(reader.root);
    const target = posix.join((isRelative && folders[0]) || home, reader.nameOf(folder));
    const path = posix.relative(posix.join('/', folders[0] ?? home), posix.join('/', target, reader.nameOf(name)));
    return include(reader, name, `./${path}`, { folders: [target, ...folders] });
  };
}

async function loadPackages(reader: Reader, list: Span | undefined, extension: string): Promise<void> {
  const found: Found[] = [];
  for (const name of itemsOf(list).map((item) => reader.nameOf(item))) {
    for (const label of PACKAGE_LABELS.get(name) ?? []) reader.defined.crossref.add(label);
    if (!isComputed(name)) found.push(...(await find(reader, name, extension)));
  }
  for (const file of found.reverse()) open(reader, file, { isPackage: true });
}

async function documentclass(reader: Reader): Promise<void> {
  const { input } = reader;
  const [options, name] = [input.optional(), input.group()];
  if (reader.hasBegun) {
    input.file.isSubdocument = true;
    if (name && wordOf(name) === 'subfiles') input.verbatimUpTo('\\begin{document}');
    return;
  }
  reader.hasClass = true;
  if (options && name && wordOf(name) === 'subfiles')
    return include(reader, options, reader.nameOf(options), { isPreamble: true });
  return loadPackages(reader, name, '.cls');
}

async function addDatabases(reader: Reader, names: Span[]): Promise<void> {
  for (const at of names) {
    const found = await findOrWarn(reader, at, reader.nameOf(at), '.bib');
    reader.databases.push(...found.map(({ text }) => text));
    // A paper is often passed on with BibTeX's output in place of its database.
    if (found.length === 0) for (const output of await find(reader, reader.jobname, '.bbl')) open(reader, output);
  }
}

export const INCLUDES: Vocabulary = {
  ...each('input include @input @@input includestandalone', (reader) => {
    reader.input.optional();
    return input(reader);
  }),
  ...each('subfile subfileinclude', (reader) => {
    const at = reader.input.group();
    if (!at) return undefined;
    const { folders } = reader.input.file;
    const folder = posix.join(folders[0] ?? posix.dirname(reader.root), posix.dirname(reader.nameOf(at)));
    return include(reader, at, reader.nameOf(at), { folders: [folder, ...folders] });
  }),
  ...each('import inputfrom includefrom', importer({ isRelative: false })),
  ...each('subimport subinputfrom subincludefrom', importer({ isRelative: true })),
  InputIfFileExists: async (reader) => {
    const name = reader.input.group();
    const shape = name ? reader.nameOf(name) : '';
    for (const found of await find(reader, shape, '.tex'))
      open(reader, found, isComputed(shape) ? { isGuess: true } : {});
  },
  IfFileExists: async (reader) => {
    const at = reader.input.group();
    const name = at ? reader.nameOf(at) : UNKNOWN;
    // A class or package may come with TeX, where we cannot see it.
    if (!isComputed(name) && !/\.(sty|cls)$/.test(name)) choose(reader, (await find(reader, name, '.tex')).length > 0);
  },
  endinput: (reader) => reader.isUndecided || reader.input.endFile({ keepLine: true }),

  ...each('documentclass documentstyle', documentclass),
  ...each('LoadClass LoadClassWithOptions', (reader) => {
    reader.input.optional();
    return loadPackages(reader, reader.input.group(), '.cls');
  }),
  ...each('usepackage RequirePackage RequirePackageWithOptions', (reader) => {
    const [options, list] = [reader.input.optional(), reader.input.group()];
    if (list && /\bbiblatex\b/.test(wordOf(list)))
      reader.dialect = options && /backend\s*=\s*bibtex/.test(wordOf(options)) ? 'bibtex' : 'biber';
    return loadPackages(reader, list, '.sty');
  }),

  ...each('bibliography nobibliography', (reader) => {
    const list = reader.input.group();
    return list && addDatabases(reader, itemsOf(list));
  }),
  putbib: (reader) => {
    const list = reader.input.optional();
    return list && addDatabases(reader, itemsOf(list));
  },
  ...each('addbibresource addglobalbib addsectionbib', (reader) => {
    const [options, name] = [reader.input.optional(), reader.input.group()];
    // With no `\usepackage` in sight, a class has loaded biblatex.
    reader.dialect ??= 'biber';
    if (name && options && /remote/.test(textOf(options))) return reader.possible.citation.set(UNKNOWN, name);
    return name && addDatabases(reader, [name]);
  }),
  ...each('externaldocument zexternaldocument', async (reader) => {
    const [prefix] = [reader.input.optional(), reader.input.optional()];
    const name = reader.input.group();
    for (const { path } of name ? await findOrWarn(reader, name, reader.nameOf(name), '.tex') : [])
      reader.externals.push({ prefix: prefix ? reader.nameOf(prefix) : '', path });
  }),
};
