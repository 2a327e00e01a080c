import type { Files } from '../../../domain/files.ts';
import { count, some } from '../../../domain/text.ts';
import type { FormalPolicy } from '../../../policy/sections/formal.ts';
import { type Bench, readSource } from '../bench.ts';
import { Defect, type Examination, examination, type Spec } from '../spec.ts';
import { looseTag } from '../tags.ts';
import { isAllowed } from './conformance.ts';
import { type Invariant, invariantsOf, statementOf } from './invariants.ts';
import { Model, type SearchResult } from './model.ts';
import { outlineOf } from './source.ts';
import type { QuintTools } from './tools.ts';
import { type Itf, readTrace, replayable, stateTable, tracePaths } from './traces.ts';

const SAMPLES = 200;
const SIMULATED_STEPS = 20;

/** Reads the invariants, and checks nothing. */
export function readQuint(bench: Bench, tools: QuintTools, files: Files, spec: Spec): Promise<Examination> {
  return examination(async (found) => void (await load(found, bench, tools, files, spec)));
}

/** Simulates first, which is quick and can refute. Only the model checker, at the end, can uphold. */
export function examineQuint(
  bench: Bench,
  tools: QuintTools,
  files: Files,
  spec: Spec,
  policy: FormalPolicy,
): Promise<Examination> {
  return examination(async (found) => {
    const { model, invariants } = await load(found, bench, tools, files, spec);
    if (found.findings.length > 0) return;
    const names = invariants.map(({ name }) => name);
    const steps = Math.max(SIMULATED_STEPS, policy.steps);
    const simulated = await model.simulate({ purpose: 'simulate', invariants: names, steps }, SAMPLES);
    requireUpheld(model, invariants, simulated);
    const example = simulated.trace.states.length > 0 ? simulated.trace : await initialState(model);

    if (simulated.trace.states.length === 1)
      found.doubts.push('In simulation, step was never enabled, so only initial states may have been checked.');
    for (const { name, readsState } of invariants)
      if (!readsState) found.doubts.push(`${name} reads no state variable, so no behaviour could break it.`);

    const variables = model.variablesOf(example);
    if (variables.length === 0) throw new Defect('no-state', 'The spec has no state variable.', { file: spec.path });
    for (const path of policy.replay ? tracePaths(await files.list(), spec.slug, policy.traces) : []) {
      const trace = readTrace(path, (await readSource(files, path)) ?? '', variables);
      if (!(await isAllowed(model, path, trace, variables)))
        found.doubts.push(`Simulation cannot tell whether the spec allows ${path}. A model checker can.`);
      found.traces.push(replayable(path, trace, variables));
    }

    if (!model.hasModelChecker) return;
    requireUpheld(
      model,
      invariants,
      await model.verify({ purpose: 'model-check', invariants: names, steps: policy.steps }),
    );
    found.bound = policy.steps;
  });
}

async function load(
  found: Examination,
  bench: Bench,
  tools: QuintTools,
  files: Files,
  spec: Spec,
): Promise<{ model: Model; invariants: Invariant[] }> {
  const { tagged, looseTags } = outlineOf((await readSource(files, spec.path)) ?? '');
  found.statements = tagged.map(statementOf);
  found.findings.push(...looseTags.map((tag) => looseTag(tag, spec.path, 'a top-level val or invariant')));
  const model = await Model.of(bench, tools, files, spec);
  const invariants = invariantsOf(model, tagged);
  found.statements = invariants.map(({ readsState: _, ...statement }) => statement);
  if (invariants.length > 0) return { model, invariants };
  const message = 'It has no invariant to check. Put a comment such as // US-1: … before a val.';
  throw new Defect('no-proposition', message, { file: spec.path });
}

/** Every invariant holds where there are no states. A rare initial state can escape simulation, but no model checker. */
async function initialState(model: Model): Promise<Itf> {
  const search = { purpose: 'find an initial state', invariants: ['false'], steps: 0 };
  const { result, trace } = await (model.hasModelChecker ? model.verify(search) : model.simulate(search, 10 * SAMPLES));
  if (result === 'violated') return trace;
  const message = 'No state was found that satisfies init, so every invariant holds for want of states.';
  throw new Defect('unsatisfiable-init', message, { file: model.spec.path });
}

function requireUpheld(model: Model, invariants: readonly Invariant[], { result, trace, broken }: SearchResult): void {
  if (result === 'upheld') return;
  const named = invariants.filter(({ name }) => broken.includes(name));
  const suspects = named.length > 0 ? named : invariants;
  const list = some(suspects.map(({ name }) => name));
  const after = `after ${count(trace.states.length - 1, 'step')}`;
  const message =
    result === 'deadlock'
      ? `The model reaches a deadlock ${after}. Give step an action that is enabled there.`
      : `${named.length === 0 && suspects.length > 1 ? 'One of the invariants' : 'The invariant'} ${list} is violated ${after}.`;
  const output = stateTable(trace, model.variablesOf(trace));
  throw new Defect(result === 'deadlock' ? result : 'violation', message, {
    file: model.spec.path,
    line: suspects[0]?.line,
    output,
  });
}
