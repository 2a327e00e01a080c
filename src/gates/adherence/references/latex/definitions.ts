/** The commands that define a macro or an environment. A body is read where it is used, never where it is defined. */
import { declareSwitch } from './conditions.ts';
import { citation } from './keys.ts';
import {
  commandsIn,
  dropsAnArgument,
  type Macro,
  mandatory,
  optional,
  type Parameter,
  parametersOfDef,
  parametersOfSpec,
} from './macros.ts';
import { type Action, each, type Meaning, type Reader, type Vocabulary } from './reader.ts';
import { textOf, wordOf } from './source.ts';
import { hidden } from './verbatim.ts';

/** However these are redefined, they still do their job. */
const KERNEL = /^(label|ref|pageref|cite|nocite|bibitem|bibliography|input|include|begin|end|def|let|else|fi)$/;

/** The name in `\foo`, `{\foo}` or `\csname foo\endcsname`. */
function commandName(reader: Reader): string | undefined {
  const { input } = reader;
  input.take('*');
  const name = input.argument();
  if (!name) return undefined;
  if (textOf(name) !== '\\csname') return wordOf(name).replace(/^\\/, '');
  const built = input.upTo('\\endcsname');
  return built && reader.nameOf(built);
}

function define(reader: Reader, name: string, meaning: Meaning | undefined): void {
  const old = reader.meaningOf(name);
  const macro = typeof meaning === 'object' ? meaning : undefined;
  // A copy of a package defines its commands in terms of internals, and we know better what they come to.
  const isInternal = !meaning || (macro && /\\[a-zA-Z]*@/.test(textOf(macro.body)));
  if (KERNEL.test(name) || (typeof old === 'function' && isInternal)) return;
  // A scan does not undo a definition at the end of its group. Where one may not last, it must not hide anything.
  if (hides(reader, old, meaning) && (reader.isInGroup || (old && reader.isUndecided))) return;
  const varies = typeof old === 'object' && macro && (old.varies || textOf(old.body) !== textOf(macro.body));
  reader.assign(name, macro ? { ...macro, varies } : meaning);
}

/** Whether a new meaning would lose references: it replaces one that we follow, or it drops an argument. */
function hides(reader: Reader, old: Meaning | undefined, meaning: Meaning | undefined): boolean {
  if (typeof meaning === 'function') return false;
  const wasFollowed = typeof old === 'function' || (old !== undefined && reader.matters(old));
  if (!meaning) return wasFollowed;
  const leadsOn = commandsIn(meaning).some((name) => reader.meaningOf(name));
  if (!dropsAnArgument(meaning)) return wasFollowed && !leadsOn;
  return old !== undefined || !leadsOn || !textOf(meaning.body).includes('#');
}

/** The `[2][default]` of `\newcommand`. */
function countedParameters({ input }: Reader): Parameter[] {
  const count = input.optional();
  const fallback = input.optional();
  const length = Math.min(9, Number(count && wordOf(count)) || 0);
  return Array.from({ length }, (_, index) => (index === 0 && fallback ? optional(fallback) : mandatory));
}

function specifiedParameters({ input }: Reader): Parameter[] {
  const spec = input.group();
  return spec ? parametersOfSpec(spec) : [];
}

function delimitedParameters({ input }: Reader): Parameter[] {
  const text = input.match(/[^{}]{0,200}(?=\{)/y);
  return text ? parametersOfDef(wordOf(text)) : [];
}

function command(parametersOf: (reader: Reader) => Parameter[], { onlyIfNew = false } = {}): Action {
  return (reader) => {
    const name = commandName(reader);
    const parameters = parametersOf(reader);
    const body = reader.input.argument();
    if (!name || !body || (onlyIfNew && reader.meaningOf(name))) return;
    define(reader, name, { parameters, body });
    if (isStoredArgument(reader, name, { parameters, body })) reader.input.reread(body);
  };
}

/** A class keeps a title or an abstract as `\gdef\@title{#1}`, for code that we may never see to typeset. */
function isStoredArgument({ input }: Reader, name: string, { parameters, body }: Macro): boolean {
  const { source, from } = input.command;
  if (!name.includes('@') || parameters.length > 0 || body.from === body.to) return false;
  return body.source.authorsAt(body.from).length < source.authorsAt(from).length;
}

function environment(parametersOf: (reader: Reader) => Parameter[]): Action {
  return (reader) => {
    const name = commandName(reader);
    const parameters = parametersOf(reader);
    const [begin, end] = [reader.input.argument(), reader.input.argument()];
    if (!name || !begin || !end) return;
    if (/\\(comment|[vV]erbatim)(?![a-zA-Z@])/.test(textOf(begin))) return reader.environments.set(name, hidden(name));
    reader.environments.set(name, () => reader.perform(name));
    define(reader, name, { parameters, body: begin });
    return define(reader, `end${name}`, { parameters: [], body: end });
  };
}

const alias: Action = (reader) => {
  const name = commandName(reader);
  reader.input.take('=');
  const original = reader.input.peek() === '{' || reader.input.peek() === '\\' ? commandName(reader) : undefined;
  if (!name || !original) return;
  if (/^if(true|false)$/.test(original) && name.startsWith('if'))
    declareSwitch(reader, name.slice(2), original === 'iftrue');
  else define(reader, name, reader.meaningOf(original));
};

export const DEFINITIONS: Vocabulary = {
  ...each('newcommand renewcommand DeclareRobustCommand newrobustcmd renewrobustcmd', command(countedParameters)),
  ...each('providecommand providerobustcmd', command(countedParameters, { onlyIfNew: true })),
  ...each('def gdef edef xdef protected@edef protected@xdef csdef csgdef @namedef', command(delimitedParameters)),
  ...each(
    'NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand NewExpandableDocumentCommand',
    command(specifiedParameters),
  ),
  ProvideDocumentCommand: command(specifiedParameters, { onlyIfNew: true }),
  ...each('newenvironment renewenvironment', environment(countedParameters)),
  ...each(
    'NewDocumentEnvironment RenewDocumentEnvironment DeclareDocumentEnvironment',
    environment(specifiedParameters),
  ),
  ...each('NewEnviron RenewEnviron', (reader) => {
    const name = commandName(reader);
    const parameters = countedParameters(reader);
    const body = reader.input.group();
    if (!name || !body) return;
    define(reader, name, { parameters, body });
    reader.environments.set(name, textOf(body).includes('\\BODY') ? () => reader.perform(name) : hidden(name));
  }),
  ...each('let NewCommandCopy RenewCommandCopy DeclareCommandCopy LetLtxMacro', alias),
  DeclareCiteCommand: (reader) => {
    const name = commandName(reader);
    if (name) reader.assign(name, citation);
  },
  ...each('begingroup bgroup', (reader) => reader.groups++),
  ...each('endgroup egroup', (reader) => reader.leaveGroup()),
  // A loop's variable has no one value.
  ...each('foreach @for', (reader) => {
    const name = reader.input.peek() === '\\' && commandName(reader);
    if (name) define(reader, name, undefined);
  }),
  // The command after these is named, and not run.
  ...each('string meaning show', ({ input }) => input.peek() === '\\' && input.token()),
  ...each('patchcmd pretocmd apptocmd', ({ input }) => input.argument()),
};
