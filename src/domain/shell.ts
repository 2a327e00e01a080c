/** Reads bash far enough to say which commands it holds. It never fails: what it cannot place is part of a word. */

export type Script = (Command | Subshell | FunctionDefinition)[];

export interface Command {
  kind: 'command';
  /** The reserved words before it, such as `if`, `do` or `!`. A closing `fi` or `done` has no other words. */
  keywords: string[];
  assignments: { name: string; value: Word }[];
  words: Word[];
  /** The target of a here-document is its body. */
  redirections: { operator: string; target: Word }[];
}

export interface Subshell {
  kind: 'subshell';
  body: Script;
}

export interface FunctionDefinition {
  kind: 'function';
  name: string;
  body: Script;
}

/** Literal text with its quotes removed, and the expansions between. */
export type Word = (string | Expansion)[];

export interface Expansion {
  /** As written: `$HOME`, `${1:-x}` or `$(date)`. */
  source: string;
  quoted: boolean;
  /** What it runs, if anything. */
  body: Script;
}

export function parseShell(text: string): Script {
  return new Parser(text, 0).script();
}

/** The words of every simple command, with those in subshells, functions and substitutions, innermost first. */
export function simpleCommands(text: string): string[][] {
  const flatten = (script: Script): string[][] =>
    script.flatMap((node) => {
      if (node.kind !== 'command') return flatten(node.body);
      return [...flatten(substitutionsIn(node)), ...(node.words.length > 0 ? [node.words.map(wordText)] : [])];
    });
  return flatten(parseShell(text));
}

/** What runs while the command's words are expanded. */
export function substitutionsIn({ assignments, words, redirections }: Command): Subshell[] {
  return [...assignments.map(({ value }) => value), ...words, ...redirections.map(({ target }) => target)]
    .flat()
    .flatMap((part) =>
      typeof part === 'string' || part.body.length === 0 ? [] : { kind: 'subshell', body: part.body },
    );
}

/** A word without its quotes, and with its expansions as written. */
export function wordText(word: Word): string {
  return word.map((part) => (typeof part === 'string' ? part : part.source)).join('');
}

/** Deeper brackets only separate commands, so that neither this reader nor its callers overflow the stack. */
const MAX_DEPTH = 64;

const BLANKS = /(?:[ \t\r]|\\\n)*(?:#[^\n]*)?/y;
const KEYWORD = /(?:if|then|elif|else|fi|while|until|do|done|esac|!)(?=[\s;&|()<>]|$)/y;
const FUNCTION = /function[ \t]+([\w:.-]+)(?:[ \t]*\([ \t]*\))?|([\w:.-]+)[ \t]*\([ \t]*\)/y;
const REDIRECTION = /\d*(<<<|<<-|<<|&>>|&>|>>|[<>]&|>\||<>|[<>](?!\())/y;
const ASSIGNMENT = /([A-Za-z_]\w*)\+?=/y;
const CASE_PATTERN = /(?!esac\b)\(?(?:[^\n()]|\([^\n()]*\)){1,500}\)/y;
const ARITHMETIC = /\(\((?:[^()\n]|\([^()\n]*\)){0,500}\)\)/y;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t' };

class Parser {
  private at = 0;
  private heredocs: { body: Word; delimiter: string; stripTabs: boolean; literal: boolean }[] = [];

  constructor(
    private readonly text: string,
    private depth: number,
  ) {}

  script(closer?: RegExp): Script {
    const script: Script = [];
    let functionName: string | undefined;
    let patternIsNext = false;
    while (this.skipBlanks() && !(closer && this.take(closer))) {
      if (this.take(/\n/y)) {
        this.readHeredocs();
      } else if (patternIsNext) {
        this.take(CASE_PATTERN);
        patternIsNext = false;
      } else if (this.take(/;;&?|;&/y)) {
        patternIsNext = true;
      } else if (this.take(ARITHMETIC) || this.take(/[;|)]|&(?!>)|\}(?=[\s;&|)<>]|$)/y)) {
        functionName = undefined;
      } else if (this.sees(/\(|\{\s/y)) {
        const isGroup = this.text[this.at++] === '{';
        const body = this.nested(isGroup ? /\}/y : /\)/y);
        if (functionName) script.push({ kind: 'function', name: functionName, body });
        else if (isGroup) for (const node of body) script.push(node);
        else script.push({ kind: 'subshell', body });
        functionName = undefined;
      } else if (this.sees(FUNCTION)) {
        functionName = this.take(FUNCTION)?.slice(1).join('');
      } else {
        const command = this.command();
        patternIsNext = isCaseHead(command);
        script.push(command);
      }
    }
    return script;
  }

  private nested(closer: RegExp): Script {
    if (this.depth >= MAX_DEPTH) return [];
    this.depth++;
    const body = this.script(closer);
    this.depth--;
    return body;
  }

  private command(): Command {
    const command: Command = { kind: 'command', keywords: [], assignments: [], words: [], redirections: [] };
    for (let keyword = this.take(KEYWORD); keyword; keyword = this.take(KEYWORD)) {
      command.keywords.push(keyword[0]);
      this.skipBlanks();
    }
    if (this.sees(/\{\s|\}(?:[\s;]|$)/y)) return command;

    while (this.skipBlanks() && !this.sees(/[\n;|()]|&(?!>)/y) && !isCaseHead(command)) {
      const operator = this.take(REDIRECTION)?.[1];
      const name = !operator && command.words.length === 0 && this.take(ASSIGNMENT)?.[1];
      if (operator) command.redirections.push({ operator, target: this.target(operator) });
      else if (name) command.assignments.push({ name, value: this.word() });
      else command.words.push(this.word());
      if (this.text[this.at - 1] === '=' && this.take(/\(/y)) this.skipArray();
    }
    return command;
  }

  /** The items of `files=(a.sh b.sh)` are data, not a subshell's command. */
  private skipArray(): void {
    while (this.skipBlanks() && !this.take(/\)/y)) if (!this.take(/[\n;|&(<>]/y)) this.word();
  }

  private target(operator: string): Word {
    this.skipBlanks();
    const start = this.at;
    const word = this.word();
    if (operator !== '<<' && operator !== '<<-') return word;
    const body: Word = [];
    const literal = /['"\\]/.test(this.text.slice(start, this.at));
    this.heredocs.push({ body, delimiter: wordText(word), stripTabs: operator === '<<-', literal });
    return body;
  }

  private readHeredocs(): void {
    for (const { body, delimiter, stripTabs, literal } of this.heredocs.splice(0)) {
      let text = '';
      while (this.at < this.text.length) {
        const written = this.take(/([^\n]*)\n?/y)?.[1] ?? '';
        const line = stripTabs ? written.replace(/^\t+/, '') : written;
        if (line === delimiter) break;
        text += `${line}\n`;
      }
      if (literal || this.depth >= MAX_DEPTH) body.push(text);
      else new Parser(text, this.depth + 1).quoted(body, undefined);
    }
  }

  private word(): Word {
    const word: Word = [];
    while (this.at < this.text.length) {
      const literal = this.literal();
      if (literal !== undefined) append(word, literal);
      else if (this.take(/\$?"/y)) this.quoted(word, '"');
      else if (this.sees(/[$`]|[<>]\(/y)) append(word, this.expansion(false));
      else break;
    }
    return word;
  }

  private literal(): string | undefined {
    if (this.take(/\\\n/y)) return '';
    const match = this.take(/([^ \t\r\n;&|()<>'"\\$`]+)|'([^']*)'?|\\(.?)/sy);
    if (match) return match[1] ?? match[2] ?? match[3];
    return this.take(/\$'((?:[^'\\]|\\.)*)'?/sy)?.[1]?.replace(/\\(.)/gs, (_, char) => ESCAPES[char] ?? char);
  }

  /** The inside of double quotes, or with no closer a here-document's body. */
  private quoted(word: Word, closer: '"' | undefined): void {
    while (this.at < this.text.length) {
      if (this.sees(/[$`]/y)) {
        append(word, this.expansion(true));
        continue;
      }
      const [token = '', escaped] = this.take(/\\([$`"\\\n])|[^"\\$`]+|./sy) ?? [];
      if (token === closer) return;
      append(word, escaped === '\n' ? '' : (escaped ?? token));
    }
  }

  private expansion(quoted: boolean): string | Expansion {
    const start = this.at;
    const body = this.expansionBody();
    const source = this.text.slice(start, this.at);
    return source === '$' ? source : { source, quoted, body };
  }

  private expansionBody(): Script {
    const backticks = this.take(/`((?:[^`\\]|\\.)*)`?/sy)?.[1];
    if (backticks !== undefined) return new Parser(backticks.replace(/\\([`\\$])/g, '$1'), this.depth + 1).script();
    this.at++;
    if (this.take(ARITHMETIC)) return [];
    if (this.take(/\(/y)) return this.nested(/\)/y);
    if (this.take(/\{/y)) return this.braces();
    this.take(/[A-Za-z_]\w*|[\d@*#?$!-]/y);
    return [];
  }

  /** The rest of `${name:-default}`, where the default may run something. */
  private braces(): Script {
    if (this.depth >= MAX_DEPTH) return [];
    this.depth++;
    const bodies: Script[] = [];
    while (this.at < this.text.length && !this.take(/\}/y)) {
      if (this.sees(/[$`]/y)) bodies.push(this.expansionBody());
      else this.take(/\\.?|[^}\\$`]+/sy);
    }
    this.depth--;
    return bodies.flat();
  }

  /** Skips blanks and a comment, and says whether any text is left. */
  private skipBlanks(): boolean {
    this.take(BLANKS);
    return this.at < this.text.length;
  }

  private sees(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text);
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    const match = this.sees(pattern);
    if (match) this.at += match[0].length;
    return match;
  }
}

function isCaseHead({ words }: Command): boolean {
  return words.length === 3 && words[0]?.[0] === 'case' && words[2]?.[0] === 'in';
}

function append(word: Word, part: string | Expansion): void {
  if (typeof part === 'string' && typeof word.at(-1) === 'string') word[word.length - 1] += part;
  else word.push(part);
}
