/** The two back ends behind one face. */
import type { Environment, Files } from '../../domain/files.ts';
import type { FormalPolicy } from '../../policy/sections/formal.ts';
import type { Bench } from './bench.ts';
import { examineQuint, readQuint } from './quint/examine.ts';
import { findQuint } from './quint/tools.ts';
import { examineRocq } from './rocq/examine.ts';
import { findRocq } from './rocq/tools.ts';
import type { Backend, Examination, Spec } from './spec.ts';

export interface Checker {
  versions(bench: Bench): Promise<string[]>;
  examine(bench: Bench, files: Files, spec: Spec): Promise<Examination>;
  /** Does no more than it takes to learn what the statements mean. */
  read(bench: Bench, files: Files, spec: Spec): Promise<Examination>;
}

/** Undefined if the back end's tools are not on PATH. */
export async function findChecker(
  backend: Backend,
  env: Environment,
  policy: FormalPolicy,
): Promise<Checker | undefined> {
  if (backend === 'rocq') {
    const tools = findRocq(env);
    if (!tools) return undefined;
    const examine: Checker['examine'] = (bench, files, spec) => examineRocq(bench, tools, files, spec, policy.axioms);
    return { versions: async (bench) => [await versionOf(bench, tools.compile)], examine, read: examine };
  }
  const tools = await findQuint(env);
  if (!tools) return undefined;
  return {
    versions: async (bench) => [
      `Quint ${await versionOf(bench, [tools.quint])}`,
      ...(tools.apalache ? [`Apalache ${tools.apalache}`] : []),
    ],
    examine: (bench, files, spec) => examineQuint(bench, tools, files, spec, policy),
    read: (bench, files, spec) => readQuint(bench, tools, files, spec),
  };
}

async function versionOf(bench: Bench, program: readonly string[]): Promise<string> {
  return (await bench.run('ask for the version', [...program, '--version'])).output.split('\n')[0] ?? '';
}
