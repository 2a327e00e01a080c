import type { Input } from './input.ts';
import { invented, type Piece, partOf, type Span, Splice, textOf } from './source.ts';

/** Reads one argument of a call. Undefined if it is absent. */
export type Parameter = (input: Input) => Span | undefined;

export interface Macro {
  parameters: Parameter[];
  body: Span;
  /** It has had another body too, so its value at a given place depends on groups and conditions. */
  varies?: boolean;
}

/** What xparse passes for an absent argument. */
export const NO_VALUE = '-NoValue-';

export const mandatory: Parameter = (input) => input.argument();

export function optional(fallback: Span | undefined, open = '[', close = ']'): Parameter {
  return (input) => input.enclosed(open, close) ?? fallback;
}

/** The parameters of `\def`, from a text such as `[#1]#2,#3`. */
export function parametersOfDef(text: string): Parameter[] {
  const [prefix = '', ...delimiters] = text.split(/#[1-9]/).map((part) => part.trim());
  return delimiters.map((delimiter, index) => (input) => {
    if (index === 0 && prefix && ![...prefix].every((sign) => input.take(sign))) return undefined;
    return delimiter ? input.upTo(delimiter) : input.argument();
  });
}

/** The parameters of `\NewDocumentCommand`, from a text such as `s O{x} m`. */
export function parametersOfSpec(spec: Span): Parameter[] {
  const kinds = /[>=]\s*\{(?:[^{}]|\{[^{}]*\})*\}|([mvosgb]|t.|[rd]..|[OG]|[RD]..)\s*(?:\{((?:[^{}]|\{[^{}]*\})*)\})?/g;
  return [...textOf(spec).matchAll(kinds)].flatMap(([, kind, given]): Parameter | [] => {
    if (!kind) return [];
    const fallback = given === undefined ? undefined : invented(given, spec);
    const [letter = '', open, close] = kind;
    if ('mv'.includes(letter)) return mandatory;
    if ('st'.includes(letter)) return (input) => invented(input.take(open ?? '*') ? 'true' : 'false', spec);
    if ('gG'.includes(letter)) return optional(fallback, '{', '}');
    return letter === 'b' ? [] : optional(fallback, open, close);
  });
}

/** A macro's body as text, and the numbers of the arguments that go between. */
type Template = (Span | number)[];

const templates = new WeakMap<Span, Template>();

function templateOf(body: Span): Template {
  const template = templates.get(body) ?? [];
  if (template.length > 0) return template;
  let from = 0;
  for (const { 1: command, 2: mark, index, 0: text } of textOf(body).matchAll(/(\\[a-zA-Z@]+)?#([#1-9])|\\./gs)) {
    if (!mark) continue;
    const end = index + text.length;
    template.push(partOf(body, from, mark === '#' ? end - 1 : end - 2));
    // `\bf#1` must not become one command.
    if (command && mark !== '#') template.push(invented(' ', body));
    if (mark !== '#') template.push(Number(mark));
    from = end;
  }
  template.push(partOf(body, from));
  templates.set(body, template);
  return template;
}

/** Reads a call's arguments, and puts the macro's body in its place. */
export function expand(name: string, { parameters, body }: Macro, input: Input): void {
  const call = input.command;
  const callers = call.source.authorsAt(call.from);
  // Both sides of most conditions are read, so nothing else would end a recursion.
  if (callers.includes(name)) return;
  const authors = callers.concat(name);
  const values = parameters.map((parameter) => parameter(input));
  const pieces = templateOf(body).map((part): Piece => {
    if (typeof part !== 'number') return { span: part, authors };
    return { span: values[part - 1] ?? invented(NO_VALUE, call), authors: undefined };
  });
  input.push(new Splice(pieces as [Piece, ...Piece[]]));
}

export function dropsAnArgument({ parameters, body }: Macro): boolean {
  const text = textOf(body);
  return parameters.some((_, index) => !text.includes(`#${index + 1}`));
}

export function commandsIn({ body }: Macro): string[] {
  const found = textOf(body).matchAll(/%.*|\\([a-zA-Z@]+|.)/g);
  return [...found].flatMap(([, name]) => name ?? []);
}
