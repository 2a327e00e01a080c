/** Whether the spec allows a trace. Without this, a trace could be written to fit the code instead of the spec. */
import { Defect } from '../spec.ts';
import type { Model, Search } from './model.ts';
import type { Itf, State, Variable } from './traces.ts';
import { literal } from './values.ts';

/** Tries at each state: enough for a few dozen choices, and then a reserve for the state where the search sticks. */
const TRIES_EACH = 50;
const TRIES_IN_RESERVE = 1000;
/** With so many tries for each successor that was seen, there is most likely no other. */
const SATURATION = 20;

const KNOWN = 'plimsoll_known';
const TRIED = 'plimsoll_tried';

/**
 * Throws if the spec does not allow the trace. Reaching its end is proof that it does, however that was found.
 * False if simulation cannot tell and there is no model checker to ask.
 */
export async function isAllowed(
  model: Model,
  path: string,
  trace: Itf,
  variables: readonly Variable[],
): Promise<boolean> {
  const { length } = trace.states;
  const search = (from: number, tries: number): Search => ({
    purpose: `follow ${path} through the spec; exit 1 means that its end was reached`,
    invariants: ['plimsoll_unfinished'],
    steps: 2 * tries,
    variant: { definitions: follower(trace.states, variables, from), init: 'plimsoll_init', step: 'plimsoll_step' },
  });
  const walk = await model.simulate(search(0, TRIES_EACH * length + TRIES_IN_RESERVE), 1);
  if (walk.result === 'violated') return true;

  const knownIn = (state?: State): number => Number(literal(state?.[KNOWN], { kind: 'int' }));
  const stuck = knownIn(walk.trace.states.at(-1));
  const refusal = (what: string): Defect =>
    new Defect('trace-not-allowed', `The spec does not allow this trace: ${what}.`, { file: path });
  if (model.hasModelChecker) {
    if ((await model.verify(search(stuck, length - stuck))).result === 'violated') return true;
    throw refusal(`no run of it goes through the states from ${stuck} to the end`);
  }
  const tries = walk.trace.states.filter((state) => state[TRIED] && knownIn(state) === stuck);
  const successors = new Set(
    tries.map((state) => variables.map(({ name, type }) => literal(state[name], type)).join()),
  );
  if (tries.length < successors.size * SATURATION) return false;
  const move = stuck === 0 ? 'init never gave state 0' : `step never led from state ${stuck - 1} to state ${stuck}`;
  throw refusal(`in ${tries.length} tries, ${move}`);
}

/**
 * A machine that alternates two moves. It lets the spec make one of its own; then it counts that move if it arrived at
 * the trace's next state, and goes back to the last state that is known to be reachable.
 */
function follower(states: readonly State[], variables: readonly Variable[], from: number): string {
  const column = (index: number): string => `plimsoll_column${index}`;
  const each = (line: (name: string, values: string) => string): string =>
    variables.map(({ inScope }, index) => line(inScope, column(index))).join(', ');
  const columns = variables.map(
    ({ name, type }, index) =>
      `pure val ${column(index)} = [${states.map((state) => literal(state[name], type)).join(', ')}]`,
  );
  return `${columns.join('\n')}
    var ${KNOWN}: int
    var ${TRIED}: bool
    val plimsoll_arrived = and { ${TRIED}, ${each((name, values) => `${name} == ${values}[${KNOWN}]`)} }
    val plimsoll_unfinished = not(plimsoll_arrived and ${KNOWN} == ${states.length - 1})
    action plimsoll_load(plimsoll_n: int): bool = all {
      ${each((name, values) => `${name}' = ${values}[if (plimsoll_n == 0) 0 else plimsoll_n - 1]`)},
      ${KNOWN}' = plimsoll_n, ${TRIED}' = false,
    }
    action plimsoll_init = plimsoll_load(${from})
    action plimsoll_step = any {
      all { not(${TRIED}), ${KNOWN} == 0, init, ${KNOWN}' = ${KNOWN}, ${TRIED}' = true },
      all { not(${TRIED}), ${KNOWN} > 0, step, ${KNOWN}' = ${KNOWN}, ${TRIED}' = true },
      plimsoll_load(if (plimsoll_arrived and plimsoll_unfinished) ${KNOWN} + 1 else ${KNOWN}),
    }`;
}
