/** Conditions. One whose outcome is plain from the text hides its dead side. Of any other, both sides are read. */
import { NO_VALUE } from './macros.ts';
import { type Action, each, type Reader, type Vocabulary } from './reader.ts';
import { type Span, textOf, wordOf } from './source.ts';

/** Skips to the `\fi`, or if asked the `\else`, that belongs to the open condition. */
function skip(reader: Reader, { toElse }: { toElse: boolean }): string | undefined {
  const { input } = reader;
  return input.attempt(() => {
    let depth = 0;
    for (let name = input.nextCommandHere(); name !== undefined; name = input.nextCommandHere()) {
      if (depth === 0 && (name === 'fi' || (name === 'else' && toElse))) return name;
      if (name === 'fi') depth--;
      else if (name === 'newif') input.token();
      else if (reader.opensCondition(name)) depth++;
    }
    return undefined;
  });
}

function branch(reader: Reader, holds: boolean | undefined): void {
  const stop = holds === false ? skip(reader, { toElse: true }) : undefined;
  if (stop !== 'fi') reader.conditions.push(holds || stop ? 'holds' : 'undecided');
}

/** A package sets its switches from options, by ways that a scan does not follow. */
export function setSwitch(reader: Reader, name: string, value: boolean | undefined): void {
  reader.switches.set(name, reader.isUndecided || reader.input.file.isPackage ? undefined : value);
}

export function declareSwitch(reader: Reader, name: string, value = false): void {
  setSwitch(reader, `if${name}`, value);
  reader.assign(`if${name}`, () => branch(reader, reader.switches.get(`if${name}`)));
  for (const to of [true, false]) reader.assign(`${name}${to}`, () => setSwitch(reader, `if${name}`, to));
}

/** Takes the two sides of a condition that has them as arguments, and reads the live one. */
export function choose(reader: Reader, holds: boolean | undefined, sides = 'TF'): void {
  const { input } = reader;
  if (holds === undefined) return;
  const taken = [...sides].map(() => input.argument());
  input.reread(taken[sides.indexOf(holds ? 'T' : 'F')]);
}

function switchName(reader: Reader): string {
  const name = reader.input.group();
  return name ? reader.nameOf(name) : '';
}

function setter(value?: boolean): Action {
  return (reader) => setSwitch(reader, `if${switchName(reader)}`, value ?? switchName(reader) === 'true');
}

function tests(name: string, test: (value: string) => boolean): Vocabulary {
  const action =
    (sides: string): Action =>
    (reader) => {
      const value = reader.input.argument();
      choose(reader, value && test(wordOf(value)), sides);
    };
  return Object.fromEntries(['TF', 'T', 'F'].map((sides) => [name + sides, action(sides)]));
}

/** The tests of `\ifthenelse` that need no TeX: a switch, or two plain words compared. */
function outcomeOf(reader: Reader, test: Span): boolean | undefined {
  const [, name, left, right] = /^\\(?:boolean\{(\w+)\}|equal\{([^\\{}]*)\}\{([^\\{}]*)\})$/.exec(wordOf(test)) ?? [];
  if (name) return reader.switches.get(`if${name}`);
  return left === undefined ? undefined : left === right;
}

export const CONDITIONS: Vocabulary = {
  iffalse: (reader) => branch(reader, false),
  iftrue: (reader) => branch(reader, true),
  if: (reader) => branch(reader, reader.input.match(/ ?0(?=\s|1)/y) ? false : undefined),
  ifnum: (reader) => {
    const test = reader.input.match(/ ?\d+ ?= ?\d+(?=\s)/y);
    const [left, right] = test ? textOf(test).split('=').map(Number) : [];
    branch(reader, test && left === right);
  },
  ifx: (reader) => {
    // What is compared is not run.
    for (const _ of ['left', 'right']) if (reader.input.peek() === '\\') reader.input.token();
    branch(reader, undefined);
  },
  ifdefined: (reader) => {
    reader.input.token();
    branch(reader, undefined);
  },
  else: (reader) => {
    if (reader.conditions.at(-1) === 'holds' && skip(reader, { toElse: false })) reader.conditions.pop();
  },
  fi: (reader) => reader.conditions.pop(),
  unless: (reader) => {
    const name = reader.input.token();
    const holds = name && reader.switches.get(textOf(name).slice(1));
    branch(reader, holds === undefined ? undefined : !holds);
  },
  newif: (reader) => {
    const name = reader.input.token();
    if (name && textOf(name).startsWith('\\if')) declareSwitch(reader, textOf(name).slice(3));
  },

  ...each('newboolean newbool newtoggle', (reader) => declareSwitch(reader, switchName(reader))),
  ...each('setboolean setbool settoggle', setter()),
  ...each('booltrue toggletrue', setter(true)),
  ...each('boolfalse togglefalse', setter(false)),
  ...each('ifbool iftoggle', (reader) => choose(reader, reader.switches.get(`if${switchName(reader)}`))),
  ifthenelse: (reader) => {
    const test = reader.input.group();
    choose(reader, test && outcomeOf(reader, test));
  },
  ...each('ifstrempty ifblank', (reader) => choose(reader, switchName(reader) === '')),
  ...tests('IfNoValue', (value) => value === NO_VALUE),
  ...tests('IfValue', (value) => value !== NO_VALUE),
  ...tests('IfBoolean', (value) => value === 'true'),

  ...each('@ifundefined ifcsundef ifcsdef', (reader) => {
    const name = switchName(reader);
    if (name.startsWith('r@')) reader.tested.add(name.slice('r@'.length));
  }),
  '@ifstar': ({ input }) => {
    const [starred, plain] = [input.argument(), input.argument()];
    input.reread(input.take('*') ? starred : plain);
  },
  '@ifnextchar': ({ input }) => {
    const [sign, present, absent] = [input.token(), input.argument(), input.argument()];
    input.reread(sign && input.peek() === textOf(sign) ? present : absent);
  },
};
