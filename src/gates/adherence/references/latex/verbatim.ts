/** Text that TeX shows or drops without reading it. */
import { labelOption } from './keys.ts';
import { type Action, each, type Reader, type Vocabulary } from './reader.ts';
import { partOf, textOf, wordOf } from './source.ts';

/** The start of an environment whose body is not LaTeX. */
export function hidden(name: string): Action {
  return (reader) => {
    const { input } = reader;
    const options = input.match(/[ \t]*(?=\[)/y) && input.optional();
    labelOption(reader, options);
    noteEscapes(reader, options && textOf(options));
    const body = input.verbatimUpTo(`\\end{${name}}`);
    if (body) reader.leaveGroup();
    if (body && reader.hasEscapes && /listing|minted|Verbatim|code/.test(name)) {
      for (const { 1: key = '', index } of textOf(body).matchAll(/\\label\{([^{}\n]*)\}/g)) {
        const from = index + '\\label{'.length;
        reader.define('crossref', partOf(body, from, from + key.length));
      }
    }
    input.reread(options);
  };
}

function noteEscapes(reader: Reader, options = ''): void {
  reader.hasEscapes ||= /escapeinside|escapechar|mathescape|texcl|texcomments|commandchars/.test(options);
}

export function isVerbatim(environment: string): boolean {
  return /^([BL]?[vV]erbatim|(Save|boxed|sp)[vV]erbatim|verbatim(tab|write)|VerbatimOut|lstlisting|minted|comment|tcblisting|luacode|py(code|block|verbatim)|sage(block|silent)|asy|CCSXML|markdown)\*?$/.test(
    environment,
  );
}

const inline: Action = ({ input }) => {
  if (!input.enclosed('{', '}', 'verbatim')) input.match(/([^\s\\}]).*?\1/y);
};

const hide: Action = (reader) => {
  reader.input.optional();
  const name = reader.input.group();
  if (name) reader.environments.set(wordOf(name), hidden(wordOf(name)));
};

function shortVerb(isOn: boolean): Action {
  return ({ input }) => {
    input.take('*');
    input.optional();
    const sign = input.argument();
    const mark = sign && /^\\?([^\w\s])$/.exec(textOf(sign))?.[1];
    if (mark) input.setShortVerb(mark, isOn);
  };
}

export const VERBATIM: Vocabulary = {
  verb: ({ input }) => input.match(/\*?(.).*?\1/y),
  ...each('url nolinkurl detokenize lstinline Verb spverb', (reader) => {
    reader.input.take('*');
    reader.input.optional();
    inline(reader);
  }),
  ...each('href path', ({ input }) => input.enclosed('{', '}', 'verbatim')),
  ...each('mintinline mint', (reader) => {
    reader.input.optional();
    if (reader.input.group()) inline(reader);
  }),
  ...each('lstset lstdefinestyle setminted fvset', (reader) => {
    reader.input.optional();
    for (let group = reader.input.group(); group; group = reader.input.group()) noteEscapes(reader, textOf(group));
  }),
  ...each(
    `excludecomment excludeversion lstnewenvironment DefineVerbatimEnvironment newtcblisting NewTCBListing
     DeclareTCBListing`,
    hide,
  ),
  ...each('includecomment includeversion specialcomment', (reader) => {
    const name = reader.input.group();
    if (name) reader.environments.set(wordOf(name), () => {});
  }),
  newminted: (reader) => {
    const [given, language] = [reader.input.optional(), reader.input.group()];
    const name = given ? wordOf(given) : `${language && wordOf(language)}code`;
    for (const form of [name, `${name}*`]) reader.environments.set(form, hidden(form));
  },
  ...each('MakeShortVerb DefineShortVerb lstMakeShortInline', shortVerb(true)),
  ...each('DeleteShortVerb UndefineShortVerb lstDeleteShortInline', shortVerb(false)),
};
