import { Options } from './options.ts';
import { moveTo } from './paths.ts';
import type { Follower } from './trail.ts';

interface Wrapper {
  /** The word that makes it one, as `run` in `uv run`. */
  verb?: string;
  /** Its options that take a value. */
  valued?: string;
  /** How many operands of its own come before the command. */
  operands?: number;
  /** Options that give the folder to run in, or a shell text to run. */
  folder?: string;
  shell?: string;
  /** Options with which it runs nothing. */
  inert?: string;
  /** What runs a script that is given with no program before it. */
  interpreter?: string;
}

const NPX: Wrapper = { valued: '-p --package -w --workspace', shell: '-c --call' };

/** Programs that run the rest of their command line. */
const WRAPPERS: Record<string, Wrapper> = {
  bundle: { verb: 'exec' },
  bunx: NPX,
  c8: { valued: '-r --reporter -x --exclude -n --include -o -c --config --lines --branches --functions --statements' },
  command: { inert: '-v -V' },
  corepack: {},
  coverage: {
    verb: 'run',
    valued: '--source --rcfile --include --omit --data-file',
    inert: '-m',
    interpreter: 'python',
  },
  'cross-env': {},
  deno: { verb: 'run', valued: '-c --config --import-map', interpreter: 'node' },
  dotenv: { valued: '-e -v -f' },
  env: { valued: '-u --unset', folder: '-C --chdir', shell: '-S --split-string' },
  exec: { valued: '-a' },
  flock: { valued: '-w --timeout -E', operands: 1 },
  hatch: { verb: 'run' },
  nice: { valued: '-n --adjustment' },
  nohup: {},
  npx: NPX,
  nyc: { valued: '-r --reporter -x --exclude -n --include --lines --branches --functions --statements' },
  pdm: { verb: 'run', interpreter: 'python' },
  pipenv: { verb: 'run' },
  pnpx: NPX,
  poetry: { verb: 'run', folder: '-C --directory' },
  stdbuf: { valued: '-i -o -e' },
  sudo: { valued: '-u --user -g --group' },
  time: { valued: '-f --format -o --output' },
  timeout: { valued: '-k --kill-after -s --signal', operands: 1 },
  uv: {
    verb: 'run',
    valued: '--with --with-requirements -p --python --project --package --group --only-group --extra --env-file',
    folder: '--directory',
    inert: '-m --module',
    interpreter: 'python',
  },
  xargs: { valued: '-n -P -I -L -d -a -s' },
  'xvfb-run': { valued: '-n -s --server-args' },
};

export const WRAPPER_FOLLOWERS = Object.entries(WRAPPERS).map(([name, wrapper]) => [name, unwrap(wrapper)] as const);

function unwrap({
  verb,
  valued = '',
  operands = 0,
  folder = '',
  shell = '',
  inert = '',
  interpreter,
}: Wrapper): Follower {
  return async (args, from, trail) => {
    const allValued = `${valued} ${folder} ${shell}`;
    const at = verb === undefined ? -1 : args.length - Options.leading(args, allValued).operands.length;
    if (verb !== undefined && args[at] !== verb) return;
    const options = Options.leading(
      args.filter((_, index) => index !== at),
      allValued,
    );
    if (options.has(inert)) return;

    const cwd = moveTo(from, options.values(folder));
    for (const text of options.values(shell)) await trail.shell(text, { cwd });
    const start = options.operands.findIndex((word, index) => index >= operands && !/^\w+=|^--?$/.test(word));
    if (start < 0) return;
    const command = options.operands.slice(start);
    const isScript = interpreter !== undefined && /\.(py|[cm]?[jt]s)$/.test(command[0] ?? '');
    await trail.run(isScript ? [interpreter, ...command] : command, cwd);
  };
}
