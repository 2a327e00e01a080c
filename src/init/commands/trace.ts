import { posix } from 'node:path';
import { Options } from '../../services/recipes/options.ts';
import { followProgram } from '../../services/recipes/programs.ts';
import { followShell } from '../../services/recipes/shell-scripts.ts';
import { type Invocation, Trail } from '../../services/recipes/trail.ts';
import { TooMuchToFollow } from '../../services/recipes/tree.ts';
import type { Project } from '../project.ts';
import { pythonTasks } from './python-tasks.ts';
import { type Tool, toolOf } from './tools.ts';

/** One program that a command comes to run. */
export interface Call {
  /** The first is the program's bare name. */
  words: string[];
  cwd: string;
  tool?: Tool;
  /** It only passes the work on, as `npm run` does. */
  delegates: boolean;
  /** Its failure is ignored. */
  muted: boolean;
}

const IGNORES_FAILURE = /^[^\n]*\|\| *(true|:|exit 0|echo [^;&|\n]*)$/;

/** Every program behind a command, through scripts, targets and task runners. Undefined if there are too many. */
export async function trace(project: Project, run: string, cwd: string): Promise<Call[] | undefined> {
  const tracer = new Tracer(project);
  project.tree.renewBudget();
  try {
    await tracer.shell(run, { cwd });
    return tracer.calls;
  } catch (error) {
    if (error instanceof TooMuchToFollow) return undefined;
    throw error;
  }
}

class Tracer extends Trail {
  readonly calls: Call[] = [];
  private caller: Call | undefined;
  private muted = false;

  constructor(private readonly project: Project) {
    super(project.tree, followShell, (words, cwd) => this.record(words, cwd));
  }

  override async shell(text: string, invocation: Invocation): Promise<void> {
    const { muted } = this;
    if (this.caller) this.caller.delegates = true;
    this.muted ||= IGNORES_FAILURE.test(text.trim());
    await super.shell(text, invocation);
    this.muted = muted;
  }

  override async run(words: string[], cwd: string): Promise<void> {
    if (this.caller) this.caller.delegates = true;
    // A script that does not exist arrives here as a program of its name. With --if-present, nothing runs and it passes.
    const asked = this.caller?.words ?? [];
    if (!(asked.includes('--if-present') && asked.includes(words[0] ?? '') && !toolOf(words)))
      await super.run(words, cwd);
  }

  private async record(written: string[], cwd: string): Promise<void> {
    const { caller } = this;
    const [program = '', ...args] = written;
    const words = [posix.basename(program).replace(/(?<=.)@.*|(?<=^python|^pip)[\d.]+$/s, ''), ...args];
    words.push(...forwardedBy(caller).filter((arg) => !args.includes(arg)));
    const muted = this.muted || args.includes('--exit-zero');
    const call: Call = { words, cwd, tool: toolOf(words), delegates: false, muted };
    this.calls.push(call);

    this.caller = call;
    const inner = launchedBy(words);
    if (inner) await this.run(inner, cwd);
    for (const task of await pythonTasks(this.project, words, cwd)) await this.shell(task, { cwd });
    if (!call.delegates) await followProgram(written, cwd, this);
    this.caller = caller;
  }
}

/** `turbo run format -- --check` hands the option to each script. */
function forwardedBy(caller: Call | undefined): string[] {
  const [program, ...args] = caller?.words ?? [];
  return program === 'turbo' || program === 'npm' ? new Options(args).rest : [];
}

/** The installed tool that `python -m` or `uvx` starts. */
function launchedBy([program = '', ...args]: string[]): string[] | undefined {
  if (program === 'uvx') return Options.leading(args, '--from --with -p --python').operands;
  if (program === 'pipx' && args[0] === 'run') return Options.leading(args.slice(1), '--spec --python').operands;
  if (program !== 'python' && !(['coverage', 'uv'].includes(program) && args[0] === 'run')) return undefined;
  const own = Options.leading(program === 'python' ? args : args.slice(1), '-W -X --source --rcfile');
  return own.has('-m') ? own.operands : undefined;
}
