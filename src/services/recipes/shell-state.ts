import { posix } from 'node:path';
import type { Expansion, Script, Word } from '../../domain/shell.ts';
import { Options } from './options.ts';
import { absolute, moveTo, UNKNOWN } from './paths.ts';
import type { Invocation } from './trail.ts';
import type { Tree } from './tree.ts';

/** What can be known of a shell without running it: enough to see which file `"$here/lint.sh"` is. */
export class ShellState {
  cwd: string;
  script: string | undefined;
  args: string[];
  variables = new Map<string, string>();
  functions = new Map<string, Script>();
  callDepth = 0;
  private earlierFolders: string[] = [];

  constructor(
    { cwd, script, args = [] }: Invocation,
    private readonly tree: Tree,
  ) {
    this.cwd = cwd;
    this.script = script;
    this.args = args;
  }

  fork(args = this.args): ShellState {
    this.tree.spend(this.variables.size);
    const child = new ShellState({ cwd: this.cwd, script: this.script, args }, this.tree);
    child.variables = new Map(this.variables);
    child.functions = this.functions;
    child.callDepth = this.callDepth;
    return child;
  }

  /** Applies the command if it is a builtin that changes the shell. */
  apply([name, ...args]: string[]): void {
    const { operands } = Options.leading(args);
    if (name === 'popd' || (name === 'cd' && operands[0] === '-')) {
      this.cwd = this.earlierFolders.pop() ?? this.cwd;
    } else if (name === 'cd' || name === 'pushd') {
      this.earlierFolders.push(this.cwd);
      this.cwd = moveTo(this.cwd, operands.slice(0, 1));
    } else if (name === 'shift') {
      this.args = this.args.slice(Number(operands[0] ?? 1));
    } else if (['export', 'local', 'readonly', 'declare'].includes(name ?? '')) {
      for (const [variable = '', ...value] of operands.map((operand) => operand.split('='))) {
        if (value.length > 0) this.variables.set(variable, value.join('='));
      }
    }
  }

  /** The arguments that these words become. */
  fields(words: Word[]): string[] {
    return words.flatMap((word) => {
      const [only] = word;
      if (word.length !== 1 || typeof only !== 'object') return [this.text(word)];
      if (/^\$\{?[@*]\}?$/.test(only.source)) return this.args;
      return only.quoted ? [this.text(word)] : this.text(word).split(/\s+/).filter(Boolean);
    });
  }

  text(word: Word): string {
    const text = word.map((part) => (typeof part === 'string' ? part : this.expand(part))).join('');
    this.tree.spend(text.length);
    return text;
  }

  private expand({ source, body }: Expansion): string {
    if (/^(\$\(|`)/.test(source)) return this.fork().output(body);
    const [, name = '', operation = ''] = /^\$\{?(\w+)(?:\[0\])?(.*?)\}?$/s.exec(source) ?? [];
    const value = this.variable(name);
    const fallback = /^:?[-=](.*)$/s.exec(operation)?.[1];
    if (fallback !== undefined) return value || (/[$`]/.test(fallback) ? UNKNOWN : fallback.replace(/["']/g, ''));
    if (value === undefined) return UNKNOWN;
    if (operation === '%/*') return posix.dirname(value);
    return operation === '' ? value : UNKNOWN;
  }

  private variable(name: string): string | undefined {
    if (name === '0' || name === 'BASH_SOURCE') return this.script && absolute(this.script);
    if (name === 'PWD') return absolute(this.cwd);
    return /^\d+$/.test(name) ? this.args[Number(name) - 1] : this.variables.get(name);
  }

  /** What a substitution prints, for the idioms with which scripts find their own folder. */
  private output(body: Script): string {
    let words: string[] = [];
    for (const node of body) {
      words = node.kind === 'command' ? this.fields(node.words) : [];
      this.apply(words);
    }
    const [name, last = ''] = [words[0], words.at(-1)];
    if (name === 'pwd') return absolute(this.cwd);
    if (name === 'git' && last === '--show-toplevel') return absolute('.');
    if (last.includes(UNKNOWN)) return UNKNOWN;
    if (name === 'dirname') return posix.dirname(last);
    if (name === 'realpath' || name === 'readlink') return posix.resolve(absolute(this.cwd), last);
    return name === 'which' || (name === 'command' && words[1] === '-v') ? last : UNKNOWN;
  }
}
