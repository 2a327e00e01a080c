import { posix } from 'node:path';
import { type Assignment, splitOutsideReferences } from '../../domain/makefile.ts';
import { absolute, UNKNOWN } from './paths.ts';
import { TooMuchToFollow, type Tree } from './tree.ts';

const MAX_DEPTH = 200;
const COST_OF_AN_EXPANSION = 20;
const BUILT_IN = new Map(Object.entries({ MAKE: 'make', SHELL: 'sh', CC: 'cc', CXX: 'c++', AR: 'ar', RM: 'rm -f' }));

export function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** What `%` stands for where `name` matches the pattern. */
export function stemOf(pattern: string, name: string): string | undefined {
  const [prefix = '', suffix] = pattern.split('%');
  if (suffix === undefined || name.length < prefix.length + suffix.length) return undefined;
  return name.startsWith(prefix) && name.endsWith(suffix)
    ? name.slice(prefix.length, name.length - suffix.length)
    : undefined;
}

/** Expands make's references as far as is possible without running anything, and records what they depend on. */
export class MakeVariables {
  readonly used = new Set<string>();
  readonly shellCommands = new Set<string>();
  private depth = 0;

  constructor(
    private readonly assignmentsOf: (name: string) => Assignment[],
    /** Values that no assignment changes: the command line's, `$@`, a function's arguments. */
    private readonly bound: Map<string, string>,
    private readonly cwd: string,
    private readonly tree: Tree,
  ) {}

  expand(text: string): string {
    if (++this.depth > MAX_DEPTH) throw new TooMuchToFollow();
    let expanded = '';
    let at = 0;
    for (let dollar = text.indexOf('$'); dollar >= 0; dollar = text.indexOf('$', at)) {
      const end = referenceEnd(text, dollar);
      const reference = end > dollar + 2 ? text.slice(dollar + 2, end - 1) : text.slice(dollar + 1, end);
      const value = reference === '$' ? '$' : this.evaluate(reference);
      this.tree.spend(COST_OF_AN_EXPANSION + reference.length + value.length);
      expanded += text.slice(at, dollar) + value;
      at = end;
    }
    this.depth--;
    return expanded + text.slice(at);
  }

  /** Conditions are not decided, so the last assignment wins; but all of them, and their conditions, count as used. */
  value(name: string): string {
    const bound = this.bound.get(name);
    if (bound !== undefined) return bound;
    this.used.add(name);
    let value: string | undefined;
    for (const assignment of this.assignmentsOf(name)) {
      const next = this.within([[name, value ?? '']], () => {
        this.useConditions(assignment.conditions);
        return this.expand(assignment.operator === '!=' ? `$(shell ${assignment.value})` : assignment.value);
      });
      if (assignment.operator === '+=') value = `${value ?? ''} ${next}`.trim();
      else if (assignment.operator !== '?=' || value === undefined) value = next;
    }
    return value ?? (name === 'CURDIR' || name === 'PWD' ? absolute(this.cwd) : (BUILT_IN.get(name) ?? ''));
  }

  useConditions(conditions: readonly string[]): void {
    for (const condition of conditions) this.expand(condition.replace(/^(?:else )?ifn?def (.*)/, '$($1)'));
  }

  private evaluate(reference: string): string {
    const [head, name] = /^([a-z-]+)\s+/.exec(reference) ?? [];
    if (head && name) return this.callFunction(name, reference.slice(head.length));
    const [variable = '', substitution] = splitOutsideReferences(reference, ':', 2).map((part) => this.expand(part));
    const [from, to] = substitution?.split('=') ?? [];
    const value = this.value(variable);
    if (from === undefined || to === undefined) return value;
    return from.includes('%') ? replaceStems(from, to, value) : replaceStems(`%${from}`, `%${to}`, value);
  }

  private callFunction(name: string, text: string): string {
    if (name === 'shell') {
      const command = this.expand(text);
      this.shellCommands.add(command);
      return `$(${command})`;
    }
    const written = splitOutsideReferences(text, ',');
    const args = written.map((arg) => this.expand(arg));
    const [a = '', b = '', c = ''] = args;
    const map = (list: string, change: (word: string) => string) => {
      this.tree.spend(list.length * (a.length + 1));
      return wordsOf(list).map(change).join(' ');
    };
    switch (name) {
      case 'call':
        return this.within(
          args.map((arg, index) => [String(index), arg]),
          () => this.value(a.trim()),
        );
      case 'foreach':
        return map(b, (word) => this.within([[a.trim(), word]], () => this.expand(written[2] ?? '')));
      case 'addprefix':
        return map(b, (word) => a.trim() + word);
      case 'addsuffix':
        return map(b, (word) => word + a.trim());
      case 'patsubst':
        return replaceStems(a.trim(), b.trim(), c);
      case 'subst':
        this.tree.spend(c.length * b.length);
        return c.split(a).join(b);
      case 'dir':
        return wordsOf(a)
          .map((word) => `${posix.dirname(word)}/`)
          .join(' ');
      case 'if':
        return a.trim() ? b : c;
      case 'or':
        return args.find((arg) => arg.trim()) ?? '';
      // These only narrow or respell a list, so the whole list errs towards following more.
      case 'filter':
      case 'filter-out':
      case 'wildcard':
      case 'sort':
      case 'strip':
      case 'abspath':
      case 'realpath':
        return args.at(-1) ?? '';
      default:
        return UNKNOWN;
    }
  }

  private within(bindings: [string, string][], compute: () => string): string {
    const outer = bindings.map(([name]) => [name, this.bound.get(name)] as const);
    for (const [name, value] of bindings) this.bound.set(name, value);
    const result = compute();
    for (const [name, value] of outer) {
      if (value === undefined) this.bound.delete(name);
      else this.bound.set(name, value);
    }
    return result;
  }
}

function replaceStems(from: string, to: string, list: string): string {
  const replace = (word: string) => {
    const stem = stemOf(from, word);
    return stem === undefined ? word : to.replace('%', () => stem);
  };
  return wordsOf(list).map(replace).join(' ');
}

/** The index just after the reference that starts at this `$`. */
function referenceEnd(text: string, dollar: number): number {
  const open = text[dollar + 1];
  const close = open === '(' ? ')' : open === '{' ? '}' : undefined;
  if (!close) return dollar + 2;
  let depth = 0;
  for (let at = dollar + 1; at < text.length; at++) {
    if (text[at] === open) depth++;
    if (text[at] === close && --depth === 0) return at + 1;
  }
  return text.length;
}
