import { stringify } from 'yaml';
import { proposePolicy } from '../../src/init/propose.ts';
import { parsePolicy } from '../../src/policy/parse.ts';
import { filesOf } from '../services/recipes/branch.ts';

export { manifest } from '../services/recipes/branch.ts';

export const CI = '.github/workflows/ci.yml';

/** The proposal for these files, with its text as the policy reader takes it. */
export async function propose(contents: Record<string, string>, options: { base?: string; reports?: boolean } = {}) {
  const proposal = await proposePolicy(filesOf(contents), { reports: true, ...options });
  const policy = proposal.checks.length > 0 ? parsePolicy('plimsoll.yaml', proposal.text) : undefined;
  const runs = (policy?.checks ?? []).map(({ run, cwd }) => (cwd ? `${cwd}$ ${run}` : run));
  return { ...proposal, policy, runs };
}

export async function runsFor(contents: Record<string, string>) {
  return (await propose(contents)).runs;
}

/** A workflow for pull requests with one job, `ci`. A string is a `run` step. */
export function workflow(steps: (string | object)[], job = {}, rest = {}) {
  const written = steps.map((step) => (typeof step === 'string' ? { run: step } : step));
  return stringify({ on: 'pull_request', jobs: { ci: { ...job, steps: written } }, ...rest });
}
