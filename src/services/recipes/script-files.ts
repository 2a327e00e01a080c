import { Options } from './options.ts';
import { resolvePath } from './paths.ts';
import type { Follower, Trail } from './trail.ts';

const NODE_VALUED =
  '-r --require --import --loader --experimental-loader -C --conditions --env-file --env-file-if-exists ' +
  '--disable-warning --tsconfig -P --project -O --compiler-options --config --run';
const NODE_EXTENSIONS = ['', '.js', '.ts', '/index.js', '/index.ts'];

export function noteFile(file: string, trail: Trail): Promise<string | undefined> {
  return trail.note(['file', file], async (tree) => {
    const content = await tree.read(file);
    return content === undefined ? undefined : { file, what: file, content };
  });
}

/** Follows `./ci.sh`, and says whether the repository has that file. */
export async function followExecutable([path = '', ...args]: string[], cwd: string, trail: Trail): Promise<boolean> {
  const script = resolvePath(cwd, path);
  const text = script === undefined ? undefined : await noteFile(script, trail);
  if (text === undefined) return false;
  const isShell = text.startsWith('#!') ? /^#!.*\b(ba|da|k|z)?sh\b/.test(text) : !text.includes('\0');
  if (isShell) await trail.shell(text, { cwd, script, args });
  return true;
}

export const followBash: Follower = async (words, cwd, trail) => {
  const dashed = words.map((word) => word.replace(/^\+(?=[a-zO]+$)/, '-'));
  const options = Options.leading(dashed, '-o -O --rcfile --init-file');
  const [first, ...args] = options.operands;
  // With -n the file is only parsed, which makes it the thing under test.
  if (first === undefined || options.has('-n')) return;
  if (options.has('-c')) return trail.shell(first, { cwd, args: args.slice(1) });
  const script = resolvePath(cwd, first);
  const text = script === undefined ? undefined : await noteFile(script, trail);
  if (text !== undefined) await trail.shell(text, { cwd, script, args });
};

export const followNode: Follower = async (args, cwd, trail) => {
  const options = Options.leading(args, NODE_VALUED);
  for (const script of options.values('--run')) await trail.run(['npm', 'run', script], cwd);
  if (options.has('--run --test -e --eval -p --print -c --check')) return;
  const [path] = options.operands;
  if (path === undefined) return;
  await noteFirst(
    NODE_EXTENSIONS.map((extension) => path + extension),
    cwd,
    trail,
  );
  // `node node_modules/.bin/turbo run test`
  if (path.includes('node_modules/.bin/')) await trail.run(options.operands, cwd);
};

export const followPython: Follower = async (args, cwd, trail) => {
  const own = args.findIndex((arg) => !arg.startsWith('-') || arg.startsWith('-m'));
  const options = Options.leading(args[own] === '-m' ? args.slice(0, own + 2) : args, '-m -c -W -X');
  const [module] = options.values('-m');
  const [path] = options.operands;
  if (module === 'coverage') return trail.run(['coverage', ...args.slice(own + 2)], cwd);
  if (module !== undefined) {
    const stem = module.replaceAll('.', '/');
    return noteFirst([`${stem}/__main__.py`, `${stem}.py`], cwd, trail);
  }
  if (path !== undefined && !options.has('-c')) await noteFirst([path, `${path}/__main__.py`], cwd, trail);
};

/** An interpreter whose first operand is its script, unless one of the options in `notRun` is given. */
export function interpreter(valued: string, notRun: string): Follower {
  return async (args, cwd, trail) => {
    const options = Options.leading(args, valued);
    if (!options.has(notRun)) await noteFirst(options.operands.slice(0, 1), cwd, trail);
  };
}

async function noteFirst(paths: string[], cwd: string, trail: Trail): Promise<void> {
  for (const path of paths) {
    const file = resolvePath(cwd, path);
    if (file !== undefined && (await noteFile(file, trail)) !== undefined) return;
  }
}
