import { isDeepStrictEqual } from 'node:util';
import type { Environment } from '../../domain/files.ts';
import { type Command, parseShell, type Word, wordText } from '../../domain/shell.ts';
import { resolvePath } from '../../services/recipes/paths.ts';

export interface Piece {
  run: string;
  cwd: string;
  env: Environment;
}

const CHANGES_THE_SHELL = /^(cd|pushd|popd|export|source|\.|eval|trap|unset|shopt|exit|for|case|read|declare)$/;

/** The commands of a script, each on its own. A script whose commands depend on each other's shell stays whole. */
export function splitScript(script: string, cwd: string): Piece[] {
  const text = script.trim();
  const commands = text
    .replace(/(?<![ \t])[ \t]+\\\n\s*/g, ' ')
    .replace(/(&&|\|)[ \t]*\n\s*/g, '$1 ')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'))
    .flatMap((line) => (/\|\||[;#]/.test(line) ? line : line.split(' && ').map((command) => command.trim())));
  // A cut inside a quote, a bracket or a here-document changes what is read.
  const isClean = isDeepStrictEqual(commands.flatMap(parseShell), parseShell(text));
  // CI stops at the first command that fails. So does a check, but unasked only if it has several lines.
  const whole = { run: text.includes(';') && !text.includes('\n') ? `set -e; ${text}` : text, cwd, env: {} };
  return (isClean && standingAlone(commands, cwd)) || [whole];
}

/** Turns `cd` and `export` into settings of the commands after them. */
function standingAlone(commands: string[], start: string): Piece[] | undefined {
  const pieces: Piece[] = [];
  let cwd: string | undefined = start;
  let env: Environment = {};
  for (const run of commands) {
    const script = parseShell(run);
    const [only] = script;
    const [name, ...args] = script.length === 1 && only?.kind === 'command' ? literal(only.words) : [];
    if (name === 'set' || /^(source|\.) \S*bin\/activate$/.test(run)) continue;
    if (name === 'cd' && args.length === 1 && !/^[-~]/.test(args[0] ?? '')) cwd = resolvePath(cwd, args[0] ?? '');
    else if (name === 'export' && args.every((arg) => arg.includes('=')))
      env = { ...env, ...Object.fromEntries(args.map((arg) => arg.split(/=(.*)/s, 2))) };
    else if (/^\}|\{$|&$|;/.test(run) || script.some((node) => node.kind === 'command' && !standsAlone(node)))
      return undefined;
    else pieces.push({ run, cwd, env });
    if (cwd === undefined || only?.kind === 'function') return undefined;
  }
  return pieces;
}

function standsAlone({ keywords, words: [name] }: Command): boolean {
  return keywords.every((keyword) => keyword === '!') && name !== undefined && !CHANGES_THE_SHELL.test(wordText(name));
}

function literal(words: Word[]): string[] {
  return words.flat().every((part) => typeof part === 'string') ? words.map(wordText) : [];
}
