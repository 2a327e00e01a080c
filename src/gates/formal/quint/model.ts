import { posix } from 'node:path';
import { Fault, Refusal } from '../../../domain/errors.ts';
import type { Files } from '../../../domain/files.ts';
import { clip, oneLine } from '../../../domain/text.ts';
import { freePorts } from '../../../services/ports.ts';
import { type Bench, readSource } from '../bench.ts';
import { Defect, type Spec } from '../spec.ts';
import { isImport, type Program, resolveType } from './ir.ts';
import { outlineOf } from './source.ts';
import type { QuintTools } from './tools.ts';
import type { Itf, Variable } from './traces.ts';

const MOST_SOURCES = 200;

/** What to look for: a state that breaks one of the invariants, within so many steps. */
export interface Search {
  purpose: string;
  invariants: readonly string[];
  steps: number;
  /** Definitions to add to a copy of the main module, among them the two actions named here. */
  variant?: { definitions: string; init: string; step: string };
}

export interface SearchResult {
  result: 'upheld' | 'violated' | 'deadlock';
  /** The counterexample; after a simulation that found none, an example. */
  trace: Itf;
  /** The invariants that broke, where Quint says. */
  broken: string[];
}

interface Report extends Program {
  status?: string;
  message?: string;
  errors?: { explanation: string; locs?: { source: string; start: { line: number } }[] }[];
}

/** A spec that type-checks, staged with the files that it imports. */
export class Model {
  readonly main: Program['modules'][number];
  private searches = 0;

  private constructor(
    private readonly bench: Bench,
    private readonly tools: QuintTools,
    readonly spec: Spec,
    private readonly source: string,
    readonly program: Program,
  ) {
    const own = [...outlineOf(source).ends.keys()];
    const name = [spec.slug.replaceAll('-', '_'), 'main'].find((usual) => own.includes(usual)) ?? own.at(-1);
    const main = program.modules.find((module) => module.name === name);
    if (!main) throw new Defect('compile', 'It has no module, and so no invariant.', { file: spec.path });
    this.main = main;
  }

  static async of(bench: Bench, tools: QuintTools, files: Files, spec: Spec): Promise<Model> {
    await stage(bench, files, spec);
    const { exitCode, output } = await bench.run('type-check', [
      tools.quint,
      'typecheck',
      spec.path,
      '--out',
      'program.json',
    ]);
    const report = await readJson<Report>(bench, 'program.json');
    if (report && exitCode === 0) return new Model(bench, tools, spec, String(await files.read(spec.path)), report);
    const [error] = report?.errors ?? [];
    if (!error) throw new Fault(`quint typecheck exited ${exitCode} with no report: ${oneLine(output.slice(-1000))}`);
    const [place] = error.locs ?? [];
    const file = place?.source.replace(`${bench.setting.dir}/`, '') ?? spec.path;
    throw new Defect('compile', clip(oneLine(error.explanation), 1000), { file, line: place && place.start.line + 1 });
  }

  get hasModelChecker(): boolean {
    return this.tools.apalache !== undefined;
  }

  /** What the main module calls a name of another module; undefined if it cannot see it. */
  nameInMain(module: string, name: string): string | undefined {
    if (module === this.main.name) return name;
    for (const { protoName, defName, qualifiedName, qualifier, kind } of this.main.declarations.filter(isImport)) {
      if (protoName !== module || (defName && defName !== '*' && defName !== name)) continue;
      const prefix = qualifiedName ?? qualifier ?? (kind === 'import' && !defName ? module : undefined);
      return prefix ? `${prefix}::${name}` : name;
    }
    return undefined;
  }

  /** A trace names an instance's variable by the path to it, such as `main::bank::balance`. */
  variablesOf({ vars }: Itf): Variable[] {
    const declared = this.program.modules.flatMap(({ name: module, declarations }) =>
      declarations.flatMap((one) => (one.kind === 'var' ? { module, ...one } : [])),
    );
    const unqualified = this.main.declarations.filter(isImport).filter((one) => !one.qualifiedName);
    return [...new Set(vars)]
      .filter((name) => !name.startsWith('mbt::'))
      .map((name) => {
        const path = name.split('::');
        const namesakes = declared.filter((one) => one.name === path.at(-1));
        const declaration = namesakes.find(({ module }) => module === (path.at(-2) ?? this.main.name)) ?? namesakes[0];
        if (!declaration) throw new Fault(`Quint's trace has a variable, ${name}, that the spec does not declare.`);
        const inScope =
          path.length === 1
            ? (this.nameInMain(declaration.module, name) ?? name)
            : path
                .filter(
                  (part, index) =>
                    index === path.length - 1 ||
                    (index > 0 && !unqualified.some(({ protoName }) => protoName === part)),
                )
                .join('::');
        return { name, inScope, type: resolveType(this.program, declaration.typeAnnotation) };
      });
  }

  /** Random runs, with a fixed seed. The default back end would download an evaluator. */
  async simulate(search: Search, samples: number): Promise<SearchResult> {
    const options = ['--backend', 'typescript', '--seed', '1', '--max-samples', String(samples)];
    const { exitCode, output, trace } = await this.look(
      'run',
      search,
      search.variant ? options : [...options, '--mbt'],
    );
    const status = trace?.['#meta']?.status;
    if (trace && status === (exitCode === 0 ? 'ok' : 'violation')) {
      const broken = [...output.matchAll(/❌ (\S+)/g)].map(([, name]) => String(name));
      return { result: exitCode === 0 ? 'upheld' : 'violated', trace, broken };
    }
    const message = /\[QNT\d+\].*/.exec(output)?.[0];
    if (!message || search.variant)
      throw new Fault(`quint run exited ${exitCode} (${search.purpose}): ${oneLine(output.slice(-1000))}`);
    const [, file = this.spec.path, line] = /([^\s(]+\.qnt):(\d+)/.exec(output) ?? [];
    throw new Defect('simulation', message, { file, line: line ? Number(line) : undefined, output });
  }

  /**
   * Every run up to the bound. On a port of its own, since Quint believes whatever answers on the usual one; and
   * silently, since Quint downloads an evaluator to print a counterexample.
   */
  async verify(search: Search): Promise<SearchResult> {
    const [port] = await freePorts(1);
    const out = `verdict-${this.searches}.json`;
    const server = ['--apalache-version', String(this.tools.apalache), '--server-endpoint', `localhost:${port}`];
    const {
      exitCode,
      output,
      trace = { vars: [], states: [] },
    } = await this.look('verify', search, [...server, '--verbosity', '0', '--out', out]);
    const { status, message = output } = (await readJson<Report>(this.bench, out)) ?? {};
    if (exitCode === 0 && status === 'ok') return { result: 'upheld', trace, broken: [] };
    if (exitCode !== 0 && status === 'violation')
      return { result: /deadlock/.test(message) ? 'deadlock' : 'violated', trace, broken: [] };
    throw new Fault(
      `quint verify exited ${exitCode} with no verdict (${search.purpose}): ${clip(oneLine(message), 1000)}`,
    );
  }

  private async look(
    command: string,
    { purpose, invariants, steps, variant }: Search,
    options: string[],
  ): Promise<{ exitCode: number; output: string; trace?: Itf }> {
    const out = `trace-${this.searches++}.itf.json`;
    const target = variant
      ? [await this.extended(variant.definitions), '--init', variant.init, '--step', variant.step]
      : [this.spec.path];
    const bounds = ['--main', this.main.name, '--max-steps', String(steps), '--out-itf', out];
    const ran = await this.bench.run(purpose, [
      this.tools.quint,
      command,
      ...target,
      ...bounds,
      ...options,
      '--invariants',
      ...invariants,
    ]);
    return { ...ran, trace: await readJson<Itf>(this.bench, out) };
  }

  private async extended(definitions: string): Promise<string> {
    const path = this.spec.path.replace(/\.qnt$/, '.plimsoll.qnt');
    const end = outlineOf(this.source).ends.get(this.main.name);
    await this.bench.write(path, `${this.source.slice(0, end)}\n${definitions}\n${this.source.slice(end)}`);
    return path;
  }
}

async function stage(bench: Bench, files: Files, spec: Spec): Promise<void> {
  const importers = new Map([[spec.path, spec.path]]);
  for (const [path, file] of importers) {
    const text = path.startsWith('/') ? undefined : await readSource(files, path);
    if (text === undefined) throw new Defect('compile', `It imports ${path}, which is not in the commit.`, { file });
    await bench.write(path, text);
    for (const name of outlineOf(text).imports) {
      const imported = `${posix.isAbsolute(name) ? name : posix.join(posix.dirname(path), name)}.qnt`;
      if (!importers.has(imported)) importers.set(imported, path);
    }
    if (importers.size > MOST_SOURCES) throw new Refusal(`${spec.path} imports more than ${MOST_SOURCES} files.`);
  }
}

async function readJson<T>(bench: Bench, path: string): Promise<T | undefined> {
  const text = await bench.read(path);
  return text === undefined ? undefined : (JSON.parse(text) as T);
}
