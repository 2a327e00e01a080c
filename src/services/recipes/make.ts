import type { Assignment, Rule, Statement } from '../../domain/makefile.ts';
import { Build, type InFile, type MakeCall } from './make-build.ts';
import { type MakeVariables, stemOf, wordsOf } from './make-variables.ts';
import { Options } from './options.ts';
import { couldBe, moveTo } from './paths.ts';
import { type Follower, partOf, type RecipeChange, type Trail } from './trail.ts';

const VALUED = '-C --directory -f --file --makefile -I --include-dir -o --old-file -W --what-if --eval';

/** These bear on every recipe, though none names them. */
const SPECIAL_VARIABLES = ['SHELL', '.SHELLFLAGS', 'MAKEFLAGS', 'GNUMAKEFLAGS', '.RECIPEPREFIX', 'PATH'];
const SPECIAL_TARGETS = ['.IGNORE', '.ONESHELL', '.POSIX', '.DEFAULT', '.EXPORT_ALL_VARIABLES'];

const MAX_PATTERN_CHAIN = 3;

export const followMake: Follower = async (args, from, trail) => {
  const options = new Options(args, VALUED);
  // A bare number is the optional value of -j.
  const words = [...options.operands, ...options.rest].filter((word) => !/^\d+$/.test(word));
  const call: MakeCall = {
    cwd: moveTo(from, options.values('-C --directory')),
    files: options.values('-f --file --makefile'),
    overrides: words.filter((word) => word.includes('=')).map((word) => word.split(/:?=(.*)/s, 2) as [string, string]),
  };
  const build = await Build.of(trail.tree, call);
  const make = new MakeTrail(build, trail);
  const candidates = (goal: string) => [...build.targets.keys()].filter(couldBe(goal) ?? (() => false));
  const goals = words.filter((word) => !word.includes('=')).flatMap((goal) => [goal, ...candidates(goal)]);
  await make.followSettings();
  for (const goal of goals.length > 0 ? goals : await make.defaultGoal()) await make.followTarget(goal, []);
};

class MakeTrail {
  constructor(
    private readonly build: Build,
    private readonly trail: Trail,
  ) {}

  async defaultGoal(): Promise<string[]> {
    const goal = await this.note(['goal'], (build) => {
      const file = build.assignments.get('.DEFAULT_GOAL')?.at(-1)?.file ?? build.firstTarget?.file;
      const name = build.variables().value('.DEFAULT_GOAL') || build.firstTarget?.name;
      return file === undefined ? undefined : partOf(file, 'the default goal', name);
    });
    return wordsOf(goal ?? '');
  }

  async followSettings(): Promise<void> {
    if (!(await this.trail.isNew('make settings', this.build.call))) return;
    const variables = this.build.variables();
    for (const name of SPECIAL_VARIABLES) variables.value(name);
    for (const name of SPECIAL_TARGETS) await this.noteTarget(name);
    for (const statement of this.build.statements) {
      if (statement.kind === 'assignment' && statement.exported && !statement.targets) variables.value(statement.name);
      if (statement.kind === 'export')
        for (const name of wordsOf(variables.expand(statement.argument))) variables.value(name);
      if (isDirective(statement)) variables.expand(statement.text);
    }
    await this.note(['directives'], (build) =>
      describe('the top-level directives', build.statements.filter(isDirective)),
    );
    await this.trail.run(wordsOf(variables.value('SHELL')), this.build.call.cwd);
    await this.followUses(variables);
  }

  /** `chain` holds the pattern rules that led here. As in make, none serves twice in one chain. */
  async followTarget(name: string, chain: string[]): Promise<void> {
    if (!(await this.trail.isNew('make target', this.build.call, name))) return;
    const rules = await this.followRules(name, name, undefined, []);
    const isMade = this.build.phony.has(name) || rules.some((rule) => rule.recipe.length > 0);
    this.trail.tree.spend(this.build.patterns.length);
    for (const pattern of this.build.patterns) {
      const stem = stemOf(pattern, name);
      if (stem === undefined || chain.includes(pattern) || chain.length >= MAX_PATTERN_CHAIN) continue;
      const setsVariables = this.build.targets.get(pattern)?.some(({ kind }) => kind === 'assignment');
      if (!isMade || setsVariables) await this.followRules(pattern, name, stem, [...chain, pattern]);
    }
  }

  private async followRules(key: string, target: string, stem: string | undefined, chain: string[]): Promise<Rule[]> {
    await this.noteTarget(key);
    const statements = this.build.targets.get(key) ?? [];
    const rules = statements.filter((statement) => statement.kind === 'rule');
    const specific = statements.filter((statement): statement is InFile<Assignment> => statement.kind === 'assignment');
    for (const rule of rules) {
      const ownStem = stem ?? stemOf(rule.pattern ?? '', target) ?? '';
      const header = this.build.variables();
      const needed = wordsOf(header.expand(rule.prerequisites))
        .filter((word) => word !== '|')
        .map((word) => word.replace('%', () => ownStem));
      const automatic = { '@': target, '<': needed[0] ?? '', '^': needed.join(' '), '*': ownStem };
      header.useConditions(rule.conditions);
      await this.followUses(header);
      await this.followRecipe(rule, this.build.variables(automatic, specific), specific);
      for (const prerequisite of needed) await this.followTarget(prerequisite, chain);
    }
    return rules;
  }

  private async followRecipe({ recipe }: Rule, variables: MakeVariables, specific: Assignment[]): Promise<void> {
    for (const { value } of specific) variables.expand(value);
    const lines = recipe.map(({ text, conditions }) => {
      variables.useConditions(conditions);
      return variables.expand(text).replace(/(?<!\\\n)^[ \t@+-]+/gm, '');
    });
    // A variable may also reach the recipe through the environment.
    for (const [, name = ''] of lines.join('\n').matchAll(/\$\{?([A-Za-z_]\w*)/g)) variables.value(name);
    const scripts = this.build.targets.has('.ONESHELL') ? [lines.join('\n')] : lines;
    for (const script of scripts) await this.trail.shell(script, { cwd: this.build.call.cwd });
    await this.followUses(variables);
  }

  private async followUses({ used, shellCommands }: MakeVariables): Promise<void> {
    for (const name of used) {
      await this.note(['variable', name], (build) =>
        describe(`the variable "${name}"`, build.assignments.get(name) ?? []),
      );
    }
    for (const command of shellCommands) await this.trail.shell(command, { cwd: this.build.call.cwd });
  }

  /** Whether it is phony is part of a target: if `test` is not, a folder of that name stops it from running. */
  private async noteTarget(name: string): Promise<void> {
    await this.note(['target', name], (build) => {
      const piece = describe(`the target "${name}"`, build.targets.get(name) ?? []);
      return piece && build.phony.has(name) ? { ...piece, content: `.PHONY: ${name}\n${piece.content}` } : piece;
    });
  }

  private note(id: string[], read: (build: Build) => RecipeChange | undefined): Promise<string | undefined> {
    const { call } = this.build;
    return this.trail.note(['make', call, ...id], async (tree) => read(await Build.of(tree, call)));
  }
}

/** Lines such as `$(eval …)` and a bare `export`, whose reach cannot be told. Messages have none. */
function isDirective({ kind, text }: Statement): boolean {
  return (kind === 'export' || kind === 'other') && !/^\$[({](info|warning|error) /.test(text);
}

function describe(part: string, statements: InFile<Statement>[]): RecipeChange | undefined {
  const lines = statements.flatMap((statement) => [
    ...statement.conditions,
    statement.text,
    ...(statement.kind === 'rule' ? statement.recipe : []).flatMap(({ text, conditions }) => [
      ...conditions.slice(statement.conditions.length),
      `\t${text}`,
    ]),
  ]);
  const last = statements.at(-1);
  return last && partOf(last.file, part, lines.join('\n'));
}
