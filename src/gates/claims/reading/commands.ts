import { posix } from 'node:path';
import { simpleCommands } from '../../../domain/shell.ts';
import type { Probe } from '../probe.ts';

export interface Invoked {
  probe: Probe;
  doubt?: string;
}

/** Where a block's commands have got to. Null is the document's own folder. */
export interface Shell {
  folder: string | null;
  /** Set once the commands have made or fetched a project, and may be about that one. */
  elsewhere?: boolean;
}

const BUILT_IN =
  /^(add|install|i|ci|remove|rm|update|up|upgrade|exec|dlx|x|create|init|link|publish|pack|audit|outdated|why|list|ls|global|config|store|workspaces?|set|version|import|rebuild|prune|dedupe|patch|login|info|approve-builds)$/;
const INTERPRETERS = /^(node|tsx|ts-node|python3?|bash|sh|zsh|ruby)$/;

/** What one line of shell takes for granted: scripts, make targets and script files. */
export function invokedBy(line: string, shell: Shell): Invoked[] {
  // `<name>` would be read as two redirections.
  const commands = simpleCommands(line.replace(/^\s*[$%>] /, '').replace(/<([\w -]+)>/g, '{$1}'));
  return commands.flatMap(([program = '', ...args]) => {
    if (program === 'cd') shell.folder = posix.join(shell.folder ?? '.', args[0] ?? '~');
    if (/^[/~]/.test(program === 'cd' ? (args[0] ?? '') : '')) shell.elsewhere = true;
    if (/^(npx|npm|pnpm|yarn|bunx?) (\S+ )?(create|init|degit)/.test(`${program} ${args.join(' ')}`))
      shell.elsewhere = true;
    const invoked = invocation(program, args, shell.folder);
    return shell.elsewhere ? invoked.map((one) => ({ ...one, doubt: 'it may be about another project' })) : invoked;
  });
}

function invocation(program: string, args: readonly string[], folder: string | null): Invoked[] {
  if (/^(npm|pnpm|yarn|bun)$/.test(program)) return packageScript(program, args, folder);
  if (program === 'make') return makeTargets(args, folder);
  const file = program.startsWith('./') ? program : INTERPRETERS.test(program) ? args[0] : undefined;
  if (!file || !/^[\w.][\w./-]*\/[\w.-]+\.\w+$/.test(file)) return [];
  return [{ probe: { type: 'path', path: folder ? posix.join(folder, file) : file, expect: 'mentioned' } }];
}

function packageScript(program: string, args: readonly string[], folder: string | null): Invoked[] {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  // These choose another package, by a name or a path that may have been written from anywhere.
  if (own.some((arg) => /^(-[wrFC]|-ws|--(workspaces?|filter|recursive|prefix|dir|cwd|if-present))(=|$)/.test(arg)))
    return [];
  const [first = '', second] = own.filter((arg) => !arg.startsWith('-'));
  const explicit = first === 'run' || first === 'run-script';
  const name = explicit ? second : first;
  if (!name || !/^\w[\w:.-]*$/.test(name)) return [];
  const probe: Probe = { type: 'script', name, folder };
  if (program === 'npm') return explicit || name === 'test' || name === 'start' ? [{ probe }] : [];
  if (!explicit && (BUILT_IN.test(name) || (program === 'bun' && /^(test|build)$/.test(name)))) return [];
  const surely = name.includes(':') || /^(build|dev|test|start|lint|format|typecheck)$/.test(name);
  return [{ probe, doubt: surely ? undefined : `${program} also runs programs by name` }];
}

function makeTargets(args: readonly string[], folder: string | null): Invoked[] {
  const [flag, path, ...rest] = args;
  if (flag === '-C' && path) return makeTargets(rest, posix.join(folder ?? '.', path));
  if (args.some((arg) => /^-(?!j\d*$|s$|B$)/.test(arg)) || /^(sure|a|an|the|it|your)$/.test(flag ?? '')) return [];
  return args
    .filter((arg) => /^[a-z][\w./-]*$/i.test(arg))
    .map((name) => ({ probe: { type: 'target', name, folder } }));
}
