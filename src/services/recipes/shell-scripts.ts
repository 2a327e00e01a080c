import { type Command, parseShell, type Script, substitutionsIn } from '../../domain/shell.ts';
import { expandGlob, resolvePath, UNKNOWN } from './paths.ts';
import { noteFile } from './script-files.ts';
import { ShellState } from './shell-state.ts';
import type { Invocation, Trail } from './trail.ts';

const COST_OF_A_COMMAND = 100;

/**
 * Every function is read where it is defined. Reading it again at each call, with the arguments, multiplies the work,
 * so that is kept for short wrappers such as `step() { echo "$1"; shift; "$@"; }`.
 */
const MAX_WRAPPER_COMMANDS = 40;
const MAX_CALL_DEPTH = 2;

/** Follows every command in a shell text. No condition is decided, so each branch counts as run. */
export async function followShell(text: string, invocation: Invocation, trail: Trail): Promise<void> {
  await walk(parseShell(text), new ShellState(invocation, trail.tree), trail);
}

async function walk(script: Script, state: ShellState, trail: Trail): Promise<void> {
  for (const [index, node] of script.entries()) {
    trail.tree.spend(COST_OF_A_COMMAND);
    if (node.kind === 'function' && node.body.length <= MAX_WRAPPER_COMMANDS) state.functions.set(node.name, node.body);
    if (node.kind !== 'command') {
      await walk(node.body, state.fork(node.kind === 'function' ? [UNKNOWN] : state.args), trail);
      continue;
    }
    await walk(substitutionsIn(node), state, trail);
    const words = state.fields(node.words);
    if (words[0] === 'for') await walkLoop(words, loopBody(script, index), state, trail);
    else await followCommand(words, node, state, trail);
  }
}

async function followCommand(words: string[], command: Command, state: ShellState, trail: Trail): Promise<void> {
  const [name, ...args] = words;
  if (name === undefined) {
    for (const { name, value } of command.assignments) state.variables.set(name, state.text(value));
    return;
  }
  state.apply(words);
  if (name === 'source' || name === '.') return source(args[0] ?? UNKNOWN, state, trail);
  if (name === 'eval') return trail.shell(args.join(' '), { cwd: state.cwd });

  const body = state.functions.get(name);
  if (body && state.callDepth < MAX_CALL_DEPTH && (await trail.isNew('function', state.script, words, state.cwd))) {
    const inside = state.fork(args);
    inside.callDepth++;
    await walk(body, inside, trail);
  }
  await trail.run(withScriptFromStdin(words, command, state), state.cwd);
}

/** A sourced file runs in the same shell, so its variables and functions stay. */
async function source(written: string, state: ShellState, trail: Trail): Promise<void> {
  const file = resolvePath(state.cwd, written);
  const caller = state.script;
  if (file === undefined || !(await trail.isNew('source', file, caller, state.cwd))) return;
  const text = (await noteFile(file, trail)) ?? '';
  trail.tree.spend(text.length);
  state.script = file;
  await walk(parseShell(text), state, trail);
  state.script = caller;
}

/** `bash < ci.sh` as `bash ci.sh`, and a here-document as `bash -c`. */
function withScriptFromStdin(words: string[], { redirections }: Command, state: ShellState): string[] {
  const input = redirections.findLast(({ operator }) => /^(<+|<<-)$/.test(operator));
  const [name = '', ...args] = words;
  if (!input || !/^(ba|da|z)?sh$/.test(name) || !args.every((arg) => arg.startsWith('-'))) return words;
  const text = state.text(input.target);
  return input.operator === '<' ? [name, text] : [name, '-c', text];
}

/** Goes round once for each value that is known. `walk` then passes over the body with the variable unknown. */
async function walkLoop(head: string[], body: Script, state: ShellState, trail: Trail): Promise<void> {
  const [, name = '', , ...items] = head;
  trail.tree.spend(body.length);
  for (const item of items) {
    for (const value of await expandGlob(item, state.cwd, trail.tree)) {
      const round = state.fork();
      round.variables.set(name, value);
      await walk(body, round, trail);
    }
  }
  state.variables.delete(name);
}

function loopBody(script: Script, head: number): Script {
  let depth = 0;
  let end = head + 1;
  for (; end < script.length; end++) {
    const node = script[end];
    const keywords = node?.kind === 'command' ? node.keywords : [];
    if (keywords.includes('do')) depth++;
    if (keywords.includes('done') && --depth <= 0) break;
  }
  return script.slice(head + 1, end);
}
