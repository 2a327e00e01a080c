/** The holds of the formal gate. */
import type { HoldOption, Question } from '../../domain/hold.ts';
import { BACKENDS, type Backend, type Spec } from './spec.ts';

export type Missing = 'checker' | 'model checker';

export const HOW_TO_INSTALL: Record<Backend, string> = {
  rocq: 'Install Rocq (apt-get install coq, brew install rocq, or opam install rocq-prover), so that rocq, or coqc, coqchk and coqdep, are on PATH.',
  quint: 'Install Quint (npm install --global @informalsystems/quint), so that quint is on PATH.',
};

const RETRY: HoldOption = { name: 'retry', description: 'check again, once it is installed', decision: false };
const DOWNGRADE: HoldOption = {
  name: 'downgrade',
  description: 'go on with no formal evidence, at tier E1; the reason goes into the pull request',
  decision: true,
  needsReason: true,
};
const SCAFFOLD: HoldOption = {
  name: 'scaffold',
  description: 'write a provider skill and a starter spec into the checkout',
  decision: true,
};

export function missingQuestion(missing: Missing, { backend, path }: Spec, run: string): Question {
  const ways = [
    `Install it, then: plimsoll resume ${run}`,
    `Or downgrade to E1: plimsoll approve ${run} --option downgrade --reason TEXT`,
  ];
  if (missing === 'checker') {
    return {
      kind: 'formal-tool',
      question: `${path} cannot be checked: ${BACKENDS[backend].name} is not installed. Scaffold, install it and resume, or downgrade?`,
      quote: [HOW_TO_INSTALL[backend], ...ways, `Or scaffold: plimsoll approve ${run} --option scaffold`].join('\n'),
      options: [SCAFFOLD, RETRY, DOWNGRADE],
    };
  }
  const how = `Put java on PATH, and run "quint verify ${path}" once yourself: Quint then downloads Apalache into ~/.quint, or $QUINT_HOME. Plimsoll starts no download.`;
  return {
    kind: 'model-checker',
    question: `Nothing in ${path} failed, but simulation earns no tier, and the model checker (Apalache, with Java) is missing.`,
    quote: [how, ...ways].join('\n'),
    options: [RETRY, DOWNGRADE],
  };
}
