import { posix } from 'node:path';
import type { Dialect } from '../bibtex.ts';
import type { Break, Reference } from '../manuscript.ts';
import type { Shelf } from '../shelf.ts';
import { Input } from './input.ts';
import { commandsIn, dropsAnArgument, expand, type Macro, NO_VALUE } from './macros.ts';
import { isComputed, UNKNOWN } from './shape.ts';
import { fileSource, placeOf, type Span, wordOf } from './source.ts';

/** What a command that we know does. Only one that opens a file has to wait. */
export type Action = (reader: Reader) => unknown;
export type Meaning = Action | Macro;
export type Vocabulary = Record<string, Action>;

export interface Mention {
  kind: Reference['kind'];
  key: string;
  at: Span;
  isGuess?: boolean;
}

const COMMANDS_PER_CHECK = 2000;
const DEEPEST_NAME = 8;
const LONGEST_NAME = 1000;

/** Reads one manuscript in TeX's order, acting on the commands that bear on references and passing over the rest. */
export class Reader {
  readonly input: Input;
  readonly uses = new Set<string>();
  /** The files that were read as part of this one. */
  readonly included = new Set<string>();
  /** What `filecontents` has written, by path. */
  readonly written = new Map<string, string>();

  /** The keys that were not yet defined when they were used. */
  readonly mentions: Mention[] = [];
  readonly defined = { crossref: new Set<string>(), citation: new Set<string>() };
  /** Keys that may be defined: the shapes of computed ones, and those in a file that was read on a guess. */
  readonly possible = { crossref: new Map<string, Span>(), citation: new Map<string, Span>() };
  /** The labels that the text tests for, and so may do without. */
  readonly tested = new Set<string>();
  readonly databases: string[] = [];
  /** Other documents whose labels count here, under a prefix. */
  readonly externals: { prefix: string; path: string }[] = [];
  readonly borrowed = new Set<string>();
  /** It inputs a table of labels that a build copies from other documents. */
  borrowsFromAll = false;
  readonly warnings: Break[] = [];

  /** The open conditions, each with whether it is known to hold. */
  readonly conditions: ('holds' | 'undecided')[] = [];
  readonly switches = new Map<string, boolean | undefined>();
  readonly environments = new Map<string, Action>();
  dialect?: Dialect;
  /** How many environments and `\begingroup`s are open. */
  groups = 0;
  hasClass = false;
  hasBegun = false;
  /** Whether listings may escape to LaTeX, so that a label in one can be real. */
  hasEscapes = false;

  readonly #meanings: Map<string, Meaning>;
  readonly #mattering = new Map<Macro, boolean>();

  constructor(
    readonly root: string,
    text: string,
    readonly shelf: Shelf,
    vocabulary: Vocabulary,
  ) {
    this.#meanings = new Map(Object.entries(vocabulary));
    this.input = new Input(fileSource(root, text), { path: root, folders: [] });
    this.uses.add(root);
  }

  async read(): Promise<this> {
    let commands = 0;
    for (let name = this.input.nextCommand(); name !== undefined; name = this.input.nextCommand()) {
      const opening = this.perform(name);
      if (opening instanceof Promise) await opening;
      if (++commands % COMMANDS_PER_CHECK === 0) await this.shelf.budget.check();
    }
    return this;
  }

  perform(name: string): unknown {
    const meaning = this.#meanings.get(name);
    if (typeof meaning === 'function') return meaning(this);
    if (meaning) return this.matters(meaning) && expand(name, meaning, this.input);
    return this.opensCondition(name) && this.conditions.push('undecided');
  }

  meaningOf(name: string): Meaning | undefined {
    return this.#meanings.get(name);
  }

  assign(name: string, meaning: Meaning | undefined): void {
    if (meaning) this.#meanings.set(name, meaning);
    else this.#meanings.delete(name);
    this.#mattering.clear();
  }

  /** Whether the command just read needs a `\fi`. `\ifthenelse` and its kind take groups, and `\iff` is an arrow. */
  opensCondition(name: string): boolean {
    if (!name.startsWith('if') || name === 'iff') return false;
    if (this.switches.has(name) || /^if(x|num|dim|odd|case|cat|true|false|defined|csname|.mode|)$/.test(name))
      return true;
    return !this.#meanings.has(name) && !name.startsWith('ifdef') && this.input.peek() !== '{';
  }

  /** Whether TeX may well not be reading this. */
  get isUndecided(): boolean {
    return this.input.file.isGuess === true || this.conditions.includes('undecided');
  }

  /** Whether the command just read stands in braces, an environment or a macro's body. */
  get isInGroup(): boolean {
    const { source, from } = this.input.command;
    return this.groups > 0 || source.authorsAt(from).length > 0 || this.input.braceDepth() > 0;
  }

  leaveGroup(): void {
    this.groups = Math.max(0, this.groups - 1);
  }

  get jobname(): string {
    return posix.parse(this.root).name;
  }

  /** A key or file name, with its constant macros put in and `UNKNOWN` for all else that is computed. */
  nameOf(span: Span, depth = 0): string {
    const word = wordOf(span);
    if (!/[\\#]/.test(word)) return word;
    if (depth > DEEPEST_NAME || word.length > LONGEST_NAME) return UNKNOWN;
    let name = '';
    const parts = /\\(?:detokenize|unexpanded)\{([^{}]*)\}|\\([a-zA-Z@]+|.) ?(?:\{\})?|#+\d|([^\\#]+|#)/g;
    for (let part = parts.exec(word); part; part = parts.exec(word)) {
      const value = part[1] ?? part[3] ?? this.#valueOf(part[2] ?? '', depth);
      name += value ?? UNKNOWN;
      // What an unknown command makes of its arguments is unknown too.
      if (value === undefined && /[{[]/.test(word.charAt(parts.lastIndex)))
        parts.lastIndex = Math.max(parts.lastIndex, word.lastIndexOf('}') + 1);
    }
    return name;
  }

  #valueOf(command: string, depth: number): string | undefined {
    if (/^(string|protect|relax)$/.test(command)) return '';
    if (command === 'jobname') return this.jobname;
    const macro = this.#meanings.get(command);
    const isConstant = typeof macro === 'object' && !macro.varies && macro.parameters.length === 0;
    return isConstant ? this.nameOf(macro.body, depth + 1) : undefined;
  }

  define(kind: Reference['kind'], at: Span | undefined, prefix = ''): void {
    if (!at) return;
    const key = prefix + this.nameOf(at);
    if (isComputed(key) || this.input.file.isGuess) this.possible[kind].set(key, at);
    else this.defined[kind].add(key);
  }

  mention(kind: Reference['kind'], at: Span | undefined): void {
    if (!at) return;
    // Going through a list strips the braces from an item.
    const name = this.nameOf(at);
    const key = name.startsWith('{') && name.endsWith('}') ? name.slice(1, -1) : name;
    // A macro tests for an absent argument before it uses one, in a way that a scan cannot follow.
    const isAbsent = key.includes(NO_VALUE) || (key === '' && at.source.authorsAt(at.from - 1).length > 0);
    if (!isAbsent && !this.defined[kind].has(key))
      this.mentions.push({ kind, key, at, isGuess: this.input.file.isGuess });
  }

  warn(kind: Reference['kind'], key: string, at: Span, doubt: string): void {
    if (!this.input.file.isGuess) this.warnings.push({ kind, key, ...placeOf(at), doubt });
  }

  /** Most macros are notation. One is worth expanding only if it leads to a command that we know, or hides text. */
  matters(macro: Macro): boolean {
    const known = this.#mattering.get(macro);
    if (known !== undefined) return known;
    const reached = new Set<Meaning | undefined>([macro]);
    let matters = false;
    for (const meaning of reached) {
      if (!meaning) continue;
      if (typeof meaning === 'function' || dropsAnArgument(meaning)) {
        matters = true;
        break;
      }
      for (const name of commandsIn(meaning)) reached.add(this.#meanings.get(name));
    }
    this.#mattering.set(macro, matters);
    return matters;
  }
}

/** One action under several names, given with blanks between them. */
export function each(names: string, action: Action): Vocabulary {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, action]));
}
