/** Walks a shell command as bash would, keeping its folder and its variables, and notes every path on the way. */
import { type Command, parseShell, type Script, substitutionsIn, type Word } from '../../../domain/shell.ts';
import {
  absolute,
  isAddress,
  type Site,
  type Touch,
  touchesInCode,
  touchesInPatch,
  touchesOf,
  UNKNOWN,
} from './paths.ts';
import { argumentsOf, unwrapped } from './programs.ts';
import { Unreadable } from './records.ts';

/** How deep `bash -c` and `eval` may nest. */
const MOST_NESTED = 16;
const LONGEST_VALUE = 1_000_000;

export class Shell implements Site {
  cwd: string;
  readonly home: string;
  private variables = new Map<string, string>();
  private readonly pushed: string[] = [];
  private depth = 0;
  /** Whether what is printed becomes another command's arguments. */
  private printsPaths = false;

  constructor(
    { cwd, home }: Site,
    readonly touches: Touch[] = [],
  ) {
    this.cwd = cwd;
    this.home = home;
  }

  run(text: string): void {
    if (++this.depth > MOST_NESTED) throw new Unreadable(`nests shell commands more than ${MOST_NESTED} deep`);
    const script = parseShell(text);
    this.printsPaths ||= script.some((node) => node.kind === 'command' && node.words[0]?.[0] === 'xargs');
    this.walk(script);
    this.depth--;
  }

  /** One command whose words are already expanded. */
  exec(words: readonly string[], stdin: readonly string[] = []): void {
    const { own, command } = unwrapped(words);
    const [program, ...args] = command;
    for (const word of own.slice(1)) this.touch(word);
    if (program === undefined) return;
    if (/^(?:cd|pushd|popd)$/.test(program)) this.move(program, args);
    else if (/^(?:export|local|declare|readonly)$/.test(program)) this.declare(args);
    else this.launch(program, args, stdin);
  }

  private launch(program: string, args: readonly string[], stdin: readonly string[]): void {
    const taken = argumentsOf([program, ...args], this.printsPaths);
    const { paths, deep = [], folders = [], scripts = [], code = [], stdin: reads } = taken;
    const child = this.subshell();
    for (const folder of folders) child.cwd = absolute(folder, child);
    // Whatever its arguments, a program works in its folder.
    if (!/^(?:echo|printf|set|true)$/.test(program) && scripts.length === 0) child.touch('.');
    for (const word of program.includes('/') ? [program, ...paths] : paths) child.touch(word);
    for (const folder of deep) this.add(touchesOf(folder, child, true));
    for (const script of reads === 'script' ? stdin : scripts) (program === 'eval' ? this : child).run(script);
    for (const text of reads === 'code' ? [...code, ...stdin] : []) this.add(touchesInCode(text, child));
    for (const patch of reads === 'patch' ? [...args, ...stdin] : []) this.add(touchesInPatch(patch, child));
  }

  private walk(script: Script): void {
    for (const node of script) {
      if (node.kind === 'command') this.command(node);
      else this.subshell().walk(node.body);
    }
  }

  private command(command: Command): void {
    for (const { body } of substitutionsIn(command)) this.subshell(true).walk(body);
    const stdin: string[] = [];
    for (const { operator, target } of command.redirections) {
      if (operator.startsWith('<<')) stdin.push(this.expand(target));
      else if (!/^(?:\d+|-)$/.test(this.expand(target))) this.add(touchesOf(this.expand(target), this));
    }
    const words = command.words.flatMap((word) => this.fieldsOf(word));
    for (const { name, value } of command.assignments) {
      if (words.length === 0) this.variables.set(name, this.expand(value));
      else this.passOn(name, this.expand(value));
    }
    // A loop's body is walked once, with all its values as the alternatives of `{a,b}`.
    if (words[0] === 'for' && words[1])
      this.variables.set(words[1], words.length > 4 ? `{${words.slice(3)}}` : (words[3] ?? UNKNOWN));
    this.exec(words, stdin);
  }

  private move(program: string, args: readonly string[]): void {
    const [target = '~'] = args.filter((word) => !/^-./.test(word));
    const back = program === 'popd' ? this.pushed.pop() : target === '-' ? this.variables.get('OLDPWD') : target;
    if (program === 'pushd') this.pushed.push(this.cwd);
    this.variables.set('OLDPWD', this.cwd);
    this.cwd = absolute(back ?? '.', this);
    this.touch('.');
  }

  private declare(args: readonly string[]): void {
    for (const [, name, value = ''] of args.map((word) => /^(\w+)=(.*)/s.exec(word) ?? [])) {
      if (!name) continue;
      this.variables.set(name, value);
      this.passOn(name, value);
    }
  }

  /** A variable that a program is given, which will open the path or run the command in it. */
  private passOn(name: string, value: string): void {
    if (name.endsWith('_COMMAND')) this.subshell().run(value);
    else if (value.includes('/')) this.touch(value);
  }

  /** The word, and the paths inside `--key=path`, `@path`, `-ipath` and `path:path`. */
  private touch(word: string): void {
    if (isAddress(word.replace(/^-[\w-]+=/, ''))) return;
    const inner = /\s/.test(word) ? [word.replace(/^-[\w-]+=/, '')] : word.split(/[=:@]|^-\w(?=[~/])/);
    for (const path of new Set([word, ...inner])) if (!path.startsWith('-')) this.add(touchesOf(path, this));
  }

  private add(touches: readonly Touch[]): void {
    for (const touch of touches) this.touches.push(touch);
  }

  /** A variable that stands alone and unquoted is split, as in `$command`. */
  private fieldsOf(word: Word): string[] {
    const [part] = word;
    const splits = word.length === 1 && typeof part === 'object' && !part.quoted;
    return splits ? (this.expand(word).match(/\S+/g) ?? []) : [this.expand(word)];
  }

  private expand(word: Word): string {
    const text = word.map((part) => (typeof part === 'string' ? part : this.valueOf(part.source))).join('');
    if (text.length > LONGEST_VALUE && word.length > 1) throw new Unreadable('has a shell word over the limit of 1 MB');
    return text;
  }

  private valueOf(expansion: string): string {
    if (/^(?:\$\(pwd\)|`pwd`)$/.test(expansion)) return this.cwd;
    const [, name = '', fallback] = /^\$\{?(\w+)(?::?[-=](.*)\}|:?\?.*\}|\})?$/s.exec(expansion) ?? [];
    const builtIn = name === 'HOME' ? this.home : name === 'PWD' ? this.cwd : undefined;
    return this.variables.get(name) ?? builtIn ?? fallback ?? UNKNOWN;
  }

  private subshell(printsPaths = this.printsPaths): Shell {
    const child = new Shell(this, this.touches);
    child.variables = new Map(this.variables);
    child.depth = this.depth;
    child.printsPaths = printsPaths;
    return child;
  }
}
