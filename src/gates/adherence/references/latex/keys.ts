/** The commands that define or use a key: the kernel's, and those of the common packages. */
import { type Action, each, type Reader, type Vocabulary } from './reader.ts';
import { itemsOf, partOf, type Span, textOf } from './source.ts';

/** Passes over a star and the optional arguments, which are read as text afterwards: a note may hold a reference. */
function withOptions(read: (reader: Reader, notes: Span[]) => void): Action {
  return (reader) => {
    const { input } = reader;
    const notes: Span[] = [];
    if (input.peek() !== '{') {
      input.take('*');
      notes.push(...notesOf(reader, '<', '>'), ...notesOf(reader));
    }
    read(reader, notes);
    for (const note of notes) if (textOf(note).includes('\\')) input.reread(note);
  };
}

function notesOf({ input }: Reader, open = '[', close = ']'): Span[] {
  const notes: Span[] = [];
  for (let note = input.enclosed(open, close); note; note = input.enclosed(open, close)) notes.push(note);
  return notes;
}

function cite(reader: Reader, list: Span | undefined): void {
  for (const item of itemsOf(list)) {
    // A star is every entry to `\nocite`, and before a key it merges two entries in natbib and mciteplus.
    const text = textOf(item);
    if (text.trim() !== '*') reader.mention('citation', text.startsWith('*') ? partOf(item, 1) : item);
  }
}

function multicite({ volumes = false } = {}): Action {
  return withOptions((reader, notes) => {
    notes.push(...notesOf(reader, '(', ')'), ...notesOf(reader));
    while (reader.input.peek() === '{') {
      if (volumes && reader.input.group()) notes.push(...notesOf(reader));
      const list = reader.input.group();
      if (!list) return;
      cite(reader, list);
      notes.push(...notesOf(reader));
    }
  });
}

/** A citation whose keys come after some other argument. */
const citeSecond = withOptions((reader, notes) => {
  reader.input.group();
  notes.push(...notesOf(reader));
  cite(reader, reader.input.group());
});

export const citation = withOptions((reader) => cite(reader, reader.input.group()));

/** Defines the label that a list of options gives as `label=…`. */
export function labelOption(reader: Reader, options: Span | undefined): void {
  const match = options && /(?:^|,)(?:\s|%.*\n)*label\s*=\s*(?:\{([^{}]+)\}|([^,{}%]+))/d.exec(textOf(options));
  const [from, to] = match?.indices?.[1] ?? match?.indices?.[2] ?? [];
  if (!options || from === undefined || to === undefined) return;
  const label = partOf(options, from, to);
  // To enumitem and others, `label=\alph*` is what an item shows.
  if (!/^\W*\\/.test(textOf(label))) reader.define('crossref', label);
}

export const KEYS: Vocabulary = {
  ...each(
    'label zlabel ltx@label linelabel thlabel newlabel enumlabel',
    withOptions((reader) => reader.define('crossref', reader.input.group())),
  ),
  ...each(
    `ref Ref pageref eqref autoref Autoref autopageref nameref Nameref subref vpageref fullref footref thref refeq
     lineref namecref nameCref lcnamecref namecrefs nameCrefs lcnamecrefs prettyref titleref zref zpageref ztitleref`,
    withOptions((reader) => reader.mention('crossref', reader.input.group())),
  ),
  ...each(
    'cref Cref cpageref Cpageref labelcref labelcpageref vref Vref zcref zcpageref',
    withOptions((reader) => {
      for (const item of itemsOf(reader.input.group())) reader.mention('crossref', item);
    }),
  ),
  ...each(
    'crefrange Crefrange cpagerefrange Cpagerefrange vrefrange Vrefrange vpagerefrange',
    withOptions((reader) => {
      reader.mention('crossref', reader.input.group());
      reader.mention('crossref', reader.input.group());
    }),
  ),
  hyperref: (reader) => reader.mention('crossref', reader.input.optional()),
  ...each('lstinputlisting VerbatimInput', (reader) => labelOption(reader, reader.input.optional())),
  ctable: (reader) => {
    const options = reader.input.optional();
    labelOption(reader, options);
    reader.input.reread(options);
  },

  ...each(
    'bibitem bib',
    withOptions((reader) => reader.define('citation', reader.input.group())),
  ),
  harvarditem: withOptions((reader) => {
    if (reader.input.group() && reader.input.group()) reader.define('citation', reader.input.group());
  }),
  ...each(
    `cite Cite nocite citep Citep citet Citet citealp Citealp citealt Citealt citeauthor Citeauthor citefullauthor
     citeyear citeyearpar citenum citetalias citepalias parencite Parencite textcite Textcite autocite Autocite
     smartcite Smartcite footcite Footcite footcitetext supercite fullcite footfullcite citetitle citedate citeurl
     notecite Notecite pnotecite Pnotecite fnotecite citefield citelist citename citeA citeN citeNP citeANP
     citeauthorNP citeyearNP shortcite shortciteA shortciteN shortciteNP fullciteA citeasnoun possessivecite
     onlinecite citen citeonline newcite bibentry ocite ycite textcquote blockcquote`,
    citation,
  ),
  ...each(
    `cites Cites parencites Parencites textcites Textcites autocites Autocites smartcites Smartcites footcites
     footcitetexts supercites`,
    multicite(),
  ),
  ...each(
    `volcite Volcite pvolcite Pvolcite fvolcite ftvolcite svolcite Svolcite tvolcite Tvolcite avolcite Avolcite
     foreigntextcquote foreignblockcquote`,
    citeSecond,
  ),
  ...each('volcites Volcites pvolcites fvolcites svolcites tvolcites avolcites', multicite({ volumes: true })),
  defbibentryset: (reader) => {
    reader.define('citation', reader.input.group());
    cite(reader, reader.input.group());
  },
  // multibib: `\newcites{web}{…}` makes `\citeweb` and `\bibliographyweb`.
  newcites: (reader) => {
    for (const suffix of itemsOf(reader.input.group()).map((item) => reader.nameOf(item)))
      for (const name of ['cite', 'citep', 'citet', 'nocite', 'bibliography'])
        reader.assign(name + suffix, reader.meaningOf(name));
  },
};
