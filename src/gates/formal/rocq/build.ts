import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { Fault } from '../../../domain/errors.ts';
import type { Files } from '../../../domain/files.ts';
import { clip, oneLine } from '../../../domain/text.ts';
import { type Bench, readSource } from '../bench.ts';
import { Defect, type Spec } from '../spec.ts';
import { type Project, projectOf, type Source } from './project.ts';
import type { RocqTools } from './tools.ts';

/** A command, or a tactic that prints. */
export type Query = string | { tactic: string };

/** Notations can be redefined and long terms are elided, so answers use neither. */
const PLAIN_PRINTING = 'Set Printing All. Set Printing Depth 100000. Set Printing Width 100000.';

/** A spec, compiled afresh from its sources, that answers questions about itself. */
export class Build {
  private constructor(
    private readonly bench: Bench,
    private readonly tools: RocqTools,
    private readonly project: Project,
    /** The files that the spec needs, in build order. */
    readonly sources: Source[],
  ) {}

  static async of(bench: Bench, tools: RocqTools, files: Files, spec: Spec): Promise<Build> {
    const project = await projectOf(files, spec);
    for (const { path, staged } of project.sources) await bench.write(staged, (await readSource(files, path)) ?? '');

    const sorting = [...tools.depend, ...project.loadPath, '-sort', project.main.staged];
    const { output } = await bench.run('find the build order', sorting);
    const order = (output.split('\n').at(-1) ?? '')
      .split(' ')
      .map((path) => posix.normalize(path).replace(/\.vo$/, '.v'));
    const needed = order.flatMap((path) => project.sources.find(({ staged }) => staged === path) ?? []);
    // Where the order could not be found, the compiler says why in better words.
    const build = new Build(bench, tools, project, [...new Set([...needed, project.main])]);

    for (const source of build.sources) {
      if (/^(Coq|Stdlib|Corelib)\./.test(source.library)) {
        const message = `It would be named ${source.library}, and could pass its own axioms off as the standard library's.`;
        throw new Defect('project', message, { file: source.path });
      }
      await build.insist('compile', `compile ${source.path}`, build.compiling(source.staged), source);
    }
    return build;
  }

  get library(): string {
    return this.project.main.library;
  }

  /** Has the standalone kernel check every file that was built. Installed libraries are taken on trust. */
  async recheck(): Promise<void> {
    const libraries = this.sources.flatMap(({ library }) => ['-norec', library]);
    const argv = [...this.tools.check, '-silent', ...this.project.loadPath, ...libraries];
    await this.insist('kernel', 'check the compiled proofs', argv, this.project.main);
  }

  /** Asks from a file that loads the spec and does not import it, out of reach of its notations. */
  async ask(purpose: string, queries: readonly Query[], preamble = ''): Promise<string[]> {
    if (queries.length === 0) return [];
    const { script, answers } = this.redirected(queries);
    await this.bench.write(
      'plimsoll_probe.v',
      `Require ${this.library}.\n${PLAIN_PRINTING}\n${preamble}\n${script.join('\n')}\n`,
    );
    return answers(purpose, [...this.tools.compile, '-q', ...this.project.loadPath, 'plimsoll_probe.v']);
  }

  /** Asks from places inside a copy of the spec. That replaces the compiled spec, so it must come last. */
  async askWithin(
    purpose: string,
    source: string,
    queries: readonly { offset: number; query: Query }[],
  ): Promise<string[]> {
    if (queries.length === 0) return [];
    const { script, answers } = this.redirected(queries.map(({ query }) => query));
    const insertions = queries.map(({ offset }, index) => ({ offset, text: script[index] }));
    const copy = insertions
      .sort((one, other) => other.offset - one.offset)
      .reduce((text, at) => `${text.slice(0, at.offset)} ${at.text} ${text.slice(at.offset)}`, source);
    await this.bench.write(this.project.main.staged, copy);
    return answers(purpose, this.compiling(this.project.main.staged));
  }

  /** A spec can print anything and write files, so each answer goes to a file whose name it cannot know. */
  private redirected(queries: readonly Query[]): {
    script: string[];
    answers(purpose: string, argv: string[]): Promise<string[]>;
  } {
    const secret = randomUUID();
    const script = queries.map((query, index) => {
      const redirect = `Redirect "${posix.join(this.bench.setting.dir, `${secret}-${index}`).replaceAll('"', '""')}"`;
      return typeof query === 'string' ? `${redirect} ${query}.` : `Goal Prop. ${redirect} (${query.tactic}). Abort.`;
    });
    const answers = async (purpose: string, argv: string[]): Promise<string[]> => {
      const { exitCode, output } = await this.bench.run(purpose, argv);
      const texts = await Promise.all(queries.map((_, index) => this.bench.read(`${secret}-${index}.out`)));
      if (exitCode !== 0 || texts.includes(undefined))
        throw new Fault(`Rocq gave no answer when asked to ${purpose}: ${oneLine(output.slice(-1000))}`);
      return texts.map((text) => String(text).trim());
    };
    return { script, answers };
  }

  private compiling(file: string): string[] {
    return [...this.tools.compile, '-q', ...this.project.loadPath, ...this.project.options, file];
  }

  private async insist(rule: string, purpose: string, argv: string[], { path, staged }: Source): Promise<void> {
    const { exitCode, output: said } = await this.bench.run(purpose, argv);
    if (exitCode === 0) return;
    const output = said.replaceAll(`./${staged}`, path).replaceAll(staged, path);
    const [, line, message = output] = /.*^File "[^\n]*", line (\d+)[^\n]*\n(Error:.*)/ms.exec(output) ?? [];
    const at = { file: path, line: line ? Number(line) : undefined, output };
    throw new Defect(rule, clip(oneLine(message), 1000) || `The checker exited ${exitCode}.`, at);
  }
}
