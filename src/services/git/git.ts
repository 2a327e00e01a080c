import { realpath } from 'node:fs/promises';
import { Fault, Refusal } from '../../domain/errors.ts';
import type { Environment } from '../../domain/files.ts';
import { unlessMissing } from '../disk.ts';
import { type Captured, capture } from '../process/capture.ts';

/** A replacement object would let us judge other content than a push sends. */
const SETTINGS = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_REPLACE_OBJECTS: '1', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };

/** git in one folder, with one environment. Hooks are off: nothing here is an event that they should see. */
export class Git {
  constructor(
    readonly dir: string,
    readonly env: Environment,
  ) {}

  in(dir: string): Git {
    return new Git(dir, this.env);
  }

  attempt(args: readonly string[], input?: string | Uint8Array): Promise<Captured> {
    const options = ['--literal-pathspecs', '-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false'];
    return capture('git', [...options, ...args], { cwd: this.dir, env: { ...this.env, ...SETTINGS }, input });
  }

  async bytes(args: readonly string[], input?: string | Uint8Array): Promise<Buffer> {
    const { code, stdout, stderr } = await this.attempt(args, input);
    if (code !== 0) throw new Fault(`git ${args.join(' ').slice(0, 200)} failed in ${this.dir}: ${stderr.trim()}`);
    return stdout;
  }

  async text(args: readonly string[], input?: string | Uint8Array): Promise<string> {
    return (await this.bytes(args, input)).toString().replace(/\n$/, '');
  }

  /** Undefined where git says no. */
  async maybe(args: readonly string[]): Promise<string | undefined> {
    const { code, stdout } = await this.attempt(args);
    return code === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
  }

  /** The fields of a command that was given `-z`. */
  async fields(args: readonly string[]): Promise<string[]> {
    return (await this.bytes(args)).toString().split('\0').slice(0, -1);
  }

  commitOf(revision: string): Promise<string | undefined> {
    return this.maybe(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
  }

  async isAncestor(ancestor: string, commit: string): Promise<boolean> {
    return (await this.attempt(['merge-base', '--is-ancestor', ancestor, commit])).code === 0;
  }
}

export interface Checkout {
  git: Git;
  /** The git folder that all worktrees of the repository share. */
  commonDir: string;
}

/** The checkout that holds a folder. */
export async function openCheckout(folder: string, env: Environment): Promise<Checkout> {
  const dir = await unlessMissing(realpath(folder));
  if (!dir) throw new Refusal(`There is no folder ${folder}. Check the path given to -C.`);
  const args = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir'];
  const { code, stdout, stderr } = await new Git(dir, env).attempt(args);
  const [root, commonDir] = stdout.toString().split('\n');
  if (code === 0 && root && commonDir) return { git: new Git(root, env), commonDir };
  const cause = /not a git repository/.test(stderr)
    ? 'is not in a git repository'
    : `is no checkout (${stderr.trim()})`;
  throw new Refusal(`${dir} ${cause}. Run Plimsoll inside one, or point to one with -C DIR.`);
}
