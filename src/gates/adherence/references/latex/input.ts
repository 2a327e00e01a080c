import { Fault } from '../../../../domain/errors.ts';
import { placeOf, type Source, type Span, Splice } from './source.ts';

/** A file that is being read. */
export interface OpenFile {
  path: string;
  /** Where `\import` has moved the search for files, nearest first. */
  folders: readonly string[];
  /** A class or package, whose code is mostly beyond a scan. */
  isPackage?: boolean;
  /** Read on a guess, because a computed name could mean it. */
  isGuess?: boolean;
  /** It has a `\documentclass` of its own, inside another document. */
  isSubdocument?: boolean;
  /** Read for a subfile, up to its `\begin{document}`. */
  isPreamble?: boolean;
}

interface Frame {
  source: Source;
  at: number;
  file: OpenFile;
  isFile: boolean;
  /** Something was left open in it, so looking to its end again would be quadratic. */
  isRagged: boolean;
  braces: { at: number; depth: number };
}

const COMMAND = /%.*|\\(verb(?![a-zA-Z])|[a-zA-Z@]+|[\s\S])/g;
const TOKEN = /\\(?:[a-zA-Z@]+|[\s\S])|[^}]/y;
const BLANKS = /[ \t]*(?:\n[ \t]*)?(?:%.*\n?[ \t]*)*/y;
const DEEPEST = 250;
const RAGGED_REACH = 500;

/** TeX's input stack: the open files and the expansions of macros, with the ways to read from its top. */
export class Input {
  readonly #below: Frame[] = [];
  #top: Frame;
  #commands = COMMAND;
  #shortVerbs = '';
  /** The command that was read last. */
  command: Span;

  constructor(source: Source, file: OpenFile) {
    this.#top = { source, at: 0, file, isFile: true, isRagged: false, braces: { at: 0, depth: 0 } };
    this.command = { source, from: 0, to: 0 };
  }

  get file(): OpenFile {
    return this.#top.file;
  }

  /** Whether a file has been begun and not ended. One that is only waiting its turn has not been begun. */
  isReading(path: string): boolean {
    return [...this.#below, this.#top].some(({ file, at }) => file.path === path && at > 0);
  }

  push(source: Source, file?: OpenFile): void {
    if (this.#below.length > DEEPEST && !file) {
      const { file: path, line } = placeOf(this.command);
      throw new Fault(`${path}:${line}: macros nest more than ${DEEPEST} deep here. Look for one that calls itself.`);
    }
    this.#below.push(this.#top);
    this.#top = {
      source,
      at: 0,
      file: file ?? this.file,
      isFile: file !== undefined,
      isRagged: false,
      braces: { at: 0, depth: 0 },
    };
  }

  /** Has an argument read as text after all. */
  reread(span: Span | undefined): void {
    if (span) this.push(new Splice([{ span }]));
  }

  /** Drops the rest of the current file, but for the rest of its line if that is to be kept. */
  endFile({ keepLine = false } = {}): void {
    while (!this.#top.isFile) this.#pop();
    const rest = keepLine ? this.match(/.*/y) : undefined;
    this.#top.at = this.#top.source.text.length;
    this.reread(rest);
  }

  endAll(): void {
    while (this.#pop());
    this.endFile();
  }

  /** Makes a character open and close verbatim text, or stop doing so. */
  setShortVerb(sign: string, isOn: boolean): void {
    this.#shortVerbs = this.#shortVerbs.replaceAll(sign, '') + (isOn ? sign : '');
    const spans = [...this.#shortVerbs].map((mark) => `|\\${mark}[^\\${mark}\\n]*\\${mark}`);
    this.#commands = new RegExp(COMMAND.source + spans.join(''), 'g');
  }

  /** Moves past the next command outside a comment, and gives its name. */
  nextCommand(): string | undefined {
    do {
      const name = this.nextCommandHere();
      if (name !== undefined) return name;
    } while (this.#pop());
    return undefined;
  }

  /** The same, but never leaving the current file or expansion. */
  nextCommandHere(): string | undefined {
    const frame = this.#top;
    const { source } = frame;
    const commands = this.#commands;
    commands.lastIndex = frame.at;
    for (let match = commands.exec(source.text); match; match = commands.exec(source.text)) {
      if (match[1] === undefined) continue;
      frame.at = commands.lastIndex;
      this.command = { source, from: match.index, to: frame.at };
      return match[1];
    }
    frame.at = source.text.length;
    return undefined;
  }

  /** How many braces are open here, in the current file or expansion. It counts on from where it was last asked. */
  braceDepth(): number {
    const { source, at, braces } = this.#top;
    for (const [sign] of source.text.slice(braces.at, at).matchAll(/\\[\s\S]|%.*|[{}]/g))
      braces.depth = Math.max(0, braces.depth + (sign === '{' ? 1 : sign === '}' ? -1 : 0));
    braces.at = at;
    return braces.depth;
  }

  /** Runs a search from here, and comes back if it finds nothing. */
  attempt<T>(search: () => T | undefined): T | undefined {
    this.#skipBlanks();
    const frame = this.#top;
    const { at } = frame;
    const found = frame.isRagged ? undefined : search();
    if (found === undefined) Object.assign(frame, { at, isRagged: true });
    return found;
  }

  /** Takes what a sticky pattern matches right here. */
  match(pattern: RegExp): Span | undefined {
    pattern.lastIndex = this.#top.at;
    return pattern.test(this.#top.source.text) ? this.#advance(this.#top.at, pattern.lastIndex, 0) : undefined;
  }

  /** The next character that is not blank. */
  peek(): string {
    this.#skipBlanks();
    return this.#top.source.text.charAt(this.#top.at);
  }

  take(sign: string): boolean {
    const isThere = this.peek() === sign;
    if (isThere) this.#top.at++;
    return isThere;
  }

  token(): Span | undefined {
    this.#skipBlanks();
    return this.match(TOKEN);
  }

  /** A group, or else a single token. */
  argument(): Span | undefined {
    return this.peek() === '{' ? this.group() : this.token();
  }

  group(): Span | undefined {
    return this.enclosed('{', '}');
  }

  optional(): Span | undefined {
    return this.enclosed('[', ']');
  }

  enclosed(open: string, close: string, how?: 'verbatim'): Span | undefined {
    return this.peek() === open ? this.#upTo(close, this.#top.at + 1, how === 'verbatim') : undefined;
  }

  /** The text before a delimiter that stands outside all braces. */
  upTo(delimiter: string): Span | undefined {
    return this.#upTo(delimiter, this.#top.at, false);
  }

  /** The text before a delimiter, whatever it holds. */
  verbatimUpTo(delimiter: string): Span | undefined {
    return this.attempt(() => {
      const end = this.#top.source.text.indexOf(delimiter, this.#top.at);
      return end < 0 ? undefined : this.#advance(this.#top.at, end, delimiter.length);
    });
  }

  #upTo(delimiter: string, from: number, verbatim: boolean): Span | undefined {
    const frame = this.#top;
    const { text } = frame.source;
    const end = frame.isRagged ? Math.min(text.length, from + RAGGED_REACH) : text.length;
    let at = from;
    for (let depth = 0; at < end && depth >= 0; at++) {
      const sign = text[at];
      if (depth === 0 && sign === delimiter[0] && text.startsWith(delimiter, at))
        return this.#advance(from, at, delimiter.length);
      if (sign === '{') depth++;
      else if (sign === '}') depth--;
      else if (sign === '\\' && !verbatim) at++;
      else if (sign === '%' && !verbatim) while (at < end && text[at] !== '\n') at++;
    }
    if (at - from > RAGGED_REACH) frame.isRagged = true;
    return undefined;
  }

  #advance(from: number, to: number, beyond: number): Span {
    this.#top.at = to + beyond;
    return { source: this.#top.source, from, to };
  }

  /** A macro may end in a command whose arguments follow the macro, so a spent expansion is left. */
  #skipBlanks(): void {
    do {
      const sign = this.#top.source.text[this.#top.at];
      if (sign === ' ' || sign === '\n' || sign === '\t' || sign === '%') this.match(BLANKS);
    } while (!this.#top.isFile && this.#top.at >= this.#top.source.text.length && this.#pop());
  }

  #pop(): boolean {
    const frame = this.#below.pop();
    if (frame) this.#top = frame;
    return frame !== undefined;
  }
}
