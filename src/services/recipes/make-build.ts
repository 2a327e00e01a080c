import { posix } from 'node:path';
import { type Assignment, parseMakefile, type Rule, type Statement } from '../../domain/makefile.ts';
import { MakeVariables, wordsOf } from './make-variables.ts';
import { expandGlob, resolvePath } from './paths.ts';
import type { Tree } from './tree.ts';

/** In the order in which make looks for them: a new GNUmakefile takes the place of a Makefile. */
const DEFAULT_FILES = ['GNUmakefile', 'makefile', 'Makefile'];

/** All of a make command line that decides what its makefiles say. */
export interface MakeCall {
  cwd: string;
  files: string[];
  overrides: [name: string, value: string][];
}

export type InFile<T> = T & { file: string };

/** The makefiles of one call, with their includes, indexed by target and by variable. */
export class Build {
  readonly statements: InFile<Statement>[] = [];
  /** Rules and target-specific variables, by target or pattern. */
  readonly targets = new Map<string, InFile<Rule | Assignment>[]>();
  readonly assignments = new Map<string, InFile<Assignment>[]>();
  readonly patterns: string[] = [];
  readonly phony = new Set<string>();
  firstTarget: { name: string; file: string } | undefined;
  private readonly loaded = new Set<string>();

  private constructor(
    readonly call: MakeCall,
    private readonly tree: Tree,
  ) {}

  static of(tree: Tree, call: MakeCall): Promise<Build> {
    return tree.remember(JSON.stringify(['make', call]), async () => {
      const build = new Build(call, tree);
      const usual = () => tree.first(DEFAULT_FILES.map((name) => posix.join(call.cwd, name)));
      const files = call.files.length > 0 ? call.files.map((file) => resolvePath(call.cwd, file)) : [await usual()];
      for (const file of files) await build.load(file);
      return build;
    });
  }

  /** An expander, which for a recipe also knows its automatic and target-specific variables. */
  variables(automatic: Record<string, string> = {}, specific: Assignment[] = []): MakeVariables {
    const assignmentsOf = (name: string) => [
      ...(this.assignments.get(name) ?? []),
      ...specific.filter((one) => one.name === name),
    ];
    const bound = new Map([...this.call.overrides, ...Object.entries(automatic)]);
    return new MakeVariables(assignmentsOf, bound, this.call.cwd, this.tree);
  }

  private async load(file: string | undefined): Promise<void> {
    if (file === undefined || this.loaded.has(file)) return;
    this.loaded.add(file);
    const text = (await this.tree.read(file)) ?? '';
    this.tree.spend(text.length);
    for (const statement of parseMakefile(text)) {
      this.add({ ...statement, file });
      if (statement.kind !== 'include') continue;
      for (const word of this.words(statement.argument)) {
        for (const path of await expandGlob(word, this.call.cwd, this.tree))
          await this.load(resolvePath(this.call.cwd, path));
      }
    }
  }

  private add(statement: InFile<Statement>): void {
    this.statements.push(statement);
    if (statement.kind !== 'rule' && statement.kind !== 'assignment') return;
    if (statement.kind === 'assignment' && statement.targets === undefined) {
      append(this.assignments, this.variables().expand(statement.name), statement);
      return;
    }
    for (const name of this.words(statement.targets ?? '')) {
      if (name.includes('%') && !this.targets.has(name)) this.patterns.push(name);
      append(this.targets, name, statement);
      if (statement.kind !== 'rule') continue;
      if (name === '.PHONY') for (const phony of this.words(statement.prerequisites)) this.phony.add(phony);
      if (!/^\.[^/]*$|%/.test(name)) this.firstTarget ??= { name, file: statement.file };
    }
  }

  private words(text: string): string[] {
    return wordsOf(this.variables().expand(text));
  }
}

function append<T>(map: Map<string, T[]>, key: string, item: T): void {
  const items = map.get(key) ?? [];
  items.push(item);
  map.set(key, items);
}
