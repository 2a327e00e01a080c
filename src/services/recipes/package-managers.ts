import { packageAround } from './manifests.ts';
import { Options } from './options.ts';
import { foldersOf, followScript, followScripts, type Packages } from './package-scripts.ts';
import { couldBe, moveTo } from './paths.ts';
import type { Follower, Trail } from './trail.ts';

const RUN = ['run', 'run-script', 'rum', 'urn'];
const EXEC = ['exec', 'x', 'dlx'];
const INSTALL = ['preinstall', 'install', 'postinstall', 'prepare'];

/** The scripts that a package manager's own commands run. */
const LIFECYCLES = new Map(
  Object.entries({
    test: ['test'],
    t: ['test'],
    tst: ['test'],
    start: ['start'],
    stop: ['stop'],
    restart: ['restart'],
    install: INSTALL,
    i: INSTALL,
    ci: INSTALL,
    it: [...INSTALL, 'test'],
    cit: [...INSTALL, 'test'],
    pack: ['prepare', 'prepack', 'postpack'],
  }),
);

export const followNpm: Follower = async (args, from, trail) => {
  const spelt = args.map((arg) => (arg === '-ws' ? '--workspaces' : arg));
  const options = new Options(spelt, '--prefix -C -w --workspace --loglevel --script-shell -p --package -c --call');
  const cwd = moveTo(from, options.values('--prefix -C'));
  const [command = '', ...operands] = options.operands;
  if (![...RUN, ...EXEC].includes(command) && !LIFECYCLES.has(command)) return;
  const words = [command, ...operands, ...options.rest];
  const filters = options.has('-w --workspace --workspaces --ws') ? options.values('-w --workspace') : undefined;
  for (const text of options.values('-c --call')) await trail.shell(text, { cwd });
  await followCommand(words, cwd, filters, trail);
  if (filters && options.has('--include-workspace-root')) await followCommand(words, cwd, undefined, trail);
};

export const followPnpm: Follower = async (args, from, trail) => {
  const options = aroundRun(args, '-C --dir --prefix -F --filter --filter-prod --reporter --workspace-concurrency');
  const cwd = options.has('-w --workspace-root') ? '.' : moveTo(from, options.values('-C --dir --prefix'));
  const filters = options.values('-F --filter --filter-prod');
  const recursive = filters.length > 0 || options.has('-r --recursive --parallel');
  await followCommand(options.operands, cwd, recursive ? filters : undefined, trail);
  if (options.has('--include-workspace-root')) await followCommand(options.operands, cwd, undefined, trail);
};

export const followYarn: Follower = async (args, from, trail) => {
  const options = aroundRun(args, '--cwd');
  const cwd = moveTo(from, options.values('--cwd'));
  const [command = 'install', second = '', ...rest] = options.operands;
  if (command === 'workspace') return followCommand(rest, cwd, [second], trail);
  if (command !== 'workspaces') return followCommand([command, ...options.operands.slice(1)], cwd, undefined, trail);
  if (second === 'run') return followCommand(['run', ...rest], cwd, [], trail);
  if (second !== 'foreach') return;
  const each = Options.leading(rest, '--include --exclude --from -j --jobs');
  const filters = [...each.values('--include'), ...each.values('--exclude').map((name) => `!${name}`)];
  await followCommand(each.operands, cwd, filters, trail);
};

export const followBun: Follower = async (args, from, trail) => {
  const options = aroundRun(args, '--cwd -F --filter -r --preload --env-file');
  const [command = '', ...rest] = options.operands;
  const cwd = moveTo(from, options.values('--cwd'));
  const filters = options.has('-F --filter --workspaces') ? options.values('-F --filter') : undefined;
  // These are bun's own, whatever the scripts are called.
  if (!filters && (command === 'test' || command === 'build')) return;
  const [target = '', ...targetArgs] = command === 'run' ? rest : options.operands;
  if (/\.([cm]?[jt]sx?|sh)$/.test(target))
    await trail.run([target.endsWith('.sh') ? 'sh' : 'node', target, ...targetArgs], cwd);
  await followCommand(options.operands, cwd, filters, trail);
};

/** Options may stand on either side of `run`. Those after the script's name are the script's. */
function aroundRun(args: string[], valued: string): Options {
  const { operands } = Options.leading(args, valued);
  const [command = '', ...rest] = operands;
  if (![...RUN, ...EXEC].includes(command)) return Options.leading(args, valued);
  const target = Options.leading(rest, valued).operands;
  const own = [...args.slice(0, -operands.length), ...rest.slice(0, rest.length - target.length)];
  return Options.leading([...own.filter((word) => word !== '--'), command, ...target], valued);
}

async function followCommand(words: string[], cwd: string, filters: string[] | undefined, trail: Trail): Promise<void> {
  const [command = '', ...rest] = words;
  const packages: Packages = { folder: filters ? cwd : await packageAround(trail.tree, cwd), filters };
  const lifecycle = LIFECYCLES.get(command);
  if (lifecycle) {
    for (const name of lifecycle) await followScript(name, [], packages, trail);
    return;
  }

  const target = [...RUN, ...EXEC].includes(command) ? rest : words;
  const [name = '', ...args] = target;
  const matches = /^\/.+\/$/.test(name) ? startsLike(name) : couldBe(name);
  if (matches && RUN.includes(command)) return followScripts(matches, packages, trail);
  if (!EXEC.includes(command) && (await followScript(name, args, packages, trail))) return;
  // With no such script, pnpm, yarn and bun run the program of that name.
  for (const folder of filters ? await foldersOf(trail.tree, packages) : [cwd]) await trail.run(target, folder);
}

/** pnpm's `/^test:.+/` selects scripts. A repository's regular expression is not run here: its literal start serves. */
function startsLike(pattern: string): (name: string) => boolean {
  const literal = pattern.includes('|') ? '' : (/^\/\^?([\w:-]*)(?![*?{])/.exec(pattern)?.[1] ?? '');
  return (name) => name.includes(literal);
}
