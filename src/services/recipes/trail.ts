import { UNKNOWN } from './paths.ts';
import type { Tree } from './tree.ts';

export interface RecipeChange {
  file: string;
  /** Such as `the script "test" in package.json`, or `scripts/ci.sh`. */
  what: string;
  /** The head's version of just that piece; empty if it is gone. */
  content: string;
}

/** One thing that a command runs, as a way to read it from either commit. Undefined where it does not exist. */
export type Piece = (tree: Tree) => Promise<RecipeChange | undefined>;

export interface Invocation {
  cwd: string;
  /** `$0` and `$@`, for a script file. */
  script?: string;
  args?: string[];
}

/** Follows one program, given the words after its name. */
export type Follower = (args: string[], cwd: string, trail: Trail) => Promise<void>;

const COST_OF_A_STEP = 200;

/** The pieces that a command reaches in one commit. */
export class Trail {
  readonly pieces = new Map<string, Piece>();
  private readonly visited = new Set<string>();

  constructor(
    readonly tree: Tree,
    private readonly followShell: (text: string, invocation: Invocation, trail: Trail) => Promise<void>,
    private readonly followProgram: Follower,
  ) {}

  async shell(text: string, invocation: Invocation): Promise<void> {
    if (await this.isNew('shell', text, invocation)) await this.followShell(text, invocation, this);
  }

  async run(words: string[], cwd: string): Promise<void> {
    if (await this.isNew('run', words, cwd)) await this.followProgram(words, cwd, this);
  }

  /** Records a piece, also one that this commit lacks, and returns its content here. */
  async note(id: unknown[], piece: Piece): Promise<string | undefined> {
    this.tree.spend(COST_OF_A_STEP);
    this.pieces.set(JSON.stringify(id), piece);
    return (await piece(this.tree))?.content;
  }

  /** True once for each step, which is what ends cycles. Awaiting it also unwinds the stack on a long chain. */
  async isNew(...step: unknown[]): Promise<boolean> {
    const key = JSON.stringify(step);
    this.tree.spend(COST_OF_A_STEP + key.length);
    return this.visited.size < this.visited.add(key).size;
  }
}

/** A named part of a file, such as `the script "test"`. */
export function partOf(file: string, part: string, content: string | undefined): RecipeChange | undefined {
  return content === undefined ? undefined : { file, what: `${part.replaceAll(UNKNOWN, '…')} in ${file}`, content };
}
