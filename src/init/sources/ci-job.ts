import type { Environment } from '../../domain/files.ts';
import { simpleCommands } from '../../domain/shell.ts';
import { clip, oneLine } from '../../domain/text.ts';
import { Options } from '../../services/recipes/options.ts';
import { resolvePath } from '../../services/recipes/paths.ts';
import { type Candidate, originOf } from '../candidate.ts';
import { runsHooks, startsService } from '../commands/hazards.ts';
import { splitScript } from '../commands/split.ts';
import { trace } from '../commands/trace.ts';
import type { Project } from '../project.ts';

export interface Step {
  script: string;
  folder: string;
  env: Environment;
  title?: string;
  obstacle?: string;
}

const ONLY_IN_CI = /\$\{\{|\$\{?(GITHUB|RUNNER|CI)_/;
const SECRET = /\bsecrets\.(\w+)/g;

/** Tokens for a cache, a rate limit or an upload, without which a check still runs. */
const OPTIONAL_SECRET = /^(GITHUB|GH|TURBO|NX|CODECOV|COVERALLS|NPM|SONAR)_/;
/** Variables for CI's own logs and caches. */
const NOT_FOR_CHECKS =
  /COLOR|CACHE|_VERSION$|^(TURBO_|NX_|GITHUB_|GO111MODULE$|CARGO_INCREMENTAL$|RUST_BACKTRACE$|UV_SYSTEM_PYTHON$|PATH$|HOME$)/;

/** Turns the steps of one job, on any CI, into candidates. What a step starts or installs bears on those after it. */
export class CiJob {
  readonly candidates: Candidate[] = [];
  /** As in `Candidate`, for the steps to come. */
  given: string | undefined;
  obstacle: string | undefined;
  private readonly pipInstalls: string[][] = [];

  constructor(
    private readonly project: Project,
    private readonly origin: { file: string; place: string },
  ) {}

  async add({ script, folder, env, title, obstacle = this.obstacle }: Step): Promise<void> {
    const cwd = ONLY_IN_CI.test(folder) ? undefined : resolvePath('.', folder);
    for (const piece of splitScript(script, cwd ?? '.')) {
      const { run } = piece;
      const calls = (await trace(this.project, run, piece.cwd)) ?? [];
      if (calls.some(startsService)) this.given ??= 'the services that its job starts with Docker';
      this.pipInstalls.push(...packagesInstalledBy(run));
      // The hooks' own file says which of them only read.
      if (/\b(pre.commit|prek|lefthook) run\b/.test(run) && calls.some(runsHooks)) continue;

      const [inCommand] = secretsIn([run]);
      const [inEnvironment] = secretsIn(Object.values(env));
      const candidate: Candidate = {
        ...this.origin,
        run,
        cwd: piece.cwd,
        env: portable({ ...env, ...piece.env }),
        title,
        obstacle: inCommand ? `needs the secret ${inCommand}` : obstacle,
        given: this.given ?? (inEnvironment && `the secret ${inEnvironment}`),
        pipInstalls: [...this.pipInstalls],
      };
      if (inCommand || (cwd !== undefined && !ONLY_IN_CI.test(run))) this.candidates.push(candidate);
      else if (calls.some(({ tool }) => tool)) this.leaveOut(candidate);
    }
  }

  private leaveOut(candidate: Candidate): void {
    const command = clip(oneLine(candidate.run), 80);
    this.project.warn(`\`${command}\` (${originOf(candidate)}) was left out: it uses a value that only CI has.`);
  }
}

function secretsIn(texts: string[]): string[] {
  const names = texts.flatMap((text) => (text.includes('${{') ? [...text.matchAll(SECRET)] : []));
  return names.map(([, name = '']) => name).filter((name) => !OPTIONAL_SECRET.test(name));
}

/** A policy's `env` is not expanded, so a value that refers to another cannot come along. */
function portable(env: Environment): Environment {
  const isPortable = ([name, value]: [string, string]) =>
    /^[A-Za-z]\w*$/.test(name) && !NOT_FOR_CHECKS.test(name) && /^[^$]+$/.test(value);
  return Object.fromEntries(Object.entries(env).filter(isPortable));
}

function packagesInstalledBy(script: string): string[][] {
  return simpleCommands(script).flatMap((words) => {
    const at = words.findIndex((word, index) => /^pip3?$/.test(word) && words[index + 1] === 'install');
    const { operands } = new Options(words.slice(at + 2), '-r --requirement -e --editable -c --constraint --group');
    return at < 0 ? [] : [operands.filter((word) => /^[a-z][\w.[\],=<>~!-]*$/i.test(word))];
  });
}
