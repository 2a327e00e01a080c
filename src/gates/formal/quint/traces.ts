import { Refusal } from '../../../domain/errors.ts';
import { table } from '../../../domain/markdown.ts';
import { clip } from '../../../domain/text.ts';
import { matcher } from '../../../policy/paths.ts';
import { Defect, type Replayable } from '../spec.ts';
import type { Type } from './ir.ts';
import { altered, literal, Mistyped } from './values.ts';

const MOST_TRACES = 50;
const MOST_STATES = 200;

export type State = Record<string, unknown>;

export interface Itf {
  '#meta'?: { status?: string };
  vars: string[];
  states: State[];
}

export interface Variable {
  /** As a trace names it. */
  name: string;
  /** As the main module names it. */
  inScope: string;
  type: Type;
}

export function tracePaths(paths: readonly string[], slug: string, globs: readonly string[]): string[] {
  const listed = matcher(globs.map((glob) => glob.replaceAll('{slug}', slug)));
  const beside = (path: string): boolean => path.startsWith(`specs/${slug}.`) && /^specs\/[^/]*\.itf\.json$/.test(path);
  const found = paths.filter((path) => beside(path) || (listed(path) && path.endsWith('.json')));
  if (found.length > MOST_TRACES)
    throw new Refusal(`${slug} has ${found.length} traces, and the limit is ${MOST_TRACES}.`);
  return found;
}

/** A committed trace, with a value of the right type for each variable in each state. */
export function readTrace(path: string, text: string, variables: readonly Variable[]): Itf {
  const invalid = (why: string): Defect =>
    new Defect('invalid-trace', `${why} Make the trace again with quint run --mbt --out-itf.`, { file: path });
  let trace: Itf | null;
  try {
    trace = JSON.parse(text) as Itf | null;
  } catch {
    throw invalid('It is not JSON.');
  }
  if (!Array.isArray(trace?.states) || trace.states.length < 2) throw invalid('It has no step to replay.');
  if (trace.states.length > MOST_STATES)
    throw new Refusal(`${path} is over the limit of ${MOST_STATES} states. Split it.`);
  for (const [index, state] of trace.states.entries()) {
    for (const { name, type } of variables) {
      try {
        literal(state?.[name], type);
      } catch (error) {
        throw error instanceof Mistyped ? invalid(`${name} in state ${index}: ${error.message}.`) : error;
      }
    }
  }
  return trace;
}

/** The last state is the one to change: a driver sees it only if it follows the trace to its end. */
export function replayable(path: string, trace: Itf, variables: readonly Variable[]): Replayable {
  const last = trace.states.at(-1) as State;
  const copies = variables.flatMap(({ name, type }) => {
    const value = altered(last[name], type);
    const states = trace.states.with(-1, { ...last, [name]: value });
    return value === undefined ? [] : [[name, JSON.stringify({ ...trace, states })]];
  });
  return { path, faithful: JSON.stringify(trace), tampered: Object.fromEntries(copies) };
}

export function stateTable({ states }: Itf, variables: readonly Variable[]): string {
  const action = states.some((state) => 'mbt::actionTaken' in state);
  const rows = states.map((state, index) => [
    String(index),
    ...(action ? [String(state['mbt::actionTaken'])] : []),
    ...variables.map((variable) => clip(shown(state, variable), 120)),
  ]);
  return table(['State', ...(action ? ['Action'] : []), ...variables.map(({ inScope }) => inScope)], rows);
}

function shown(state: State, { name, type }: Variable): string {
  try {
    return literal(state[name], type).replace(/variant\("(\w+)", (\(\)\))?/g, (_, tag, bare) =>
      bare ? tag : `${tag}(`,
    );
  } catch {
    return JSON.stringify(state[name]) ?? '';
  }
}
