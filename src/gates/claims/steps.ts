/** The steps of an investigation, from the second to the eighth. Each ends in a gate: the objections that code has. */
import { messageOf } from '../../domain/errors.ts';
import { count } from '../../domain/text.ts';
import { remove, writeWhole } from '../../services/disk.ts';
import { sandboxProblem } from './agent/sandbox.ts';
import { unverified } from './claim.ts';
import { withCopy } from './commit.ts';
import { attack, audit, calibrate } from './controls/examine.ts';
import { CAPABILITIES, TRIALS } from './controls/trials.ts';
import { type Dossier, onDossier } from './dossier.ts';
import { objectionsToConduct, objectionsToEvidence, objectionsToObservations, tally } from './judge.ts';
import { markInherited, observeItems } from './observe.ts';
import { derive, objectionsToDerivation, objectionsToOrder, objectionsToRanking, order, rank } from './planning.ts';
import type { ProbeType } from './probe.ts';

export const rankClaims = onDossier<Dossier, { agent: boolean }>((dossier, { policy }, { agent }) => {
  const budget = agent ? policy.claims.escalate : 0;
  dossier.items = rank(dossier.items, budget).filter(({ remainder, method }) => !remainder || method === 'agent');
  const by = (wanted: string): number => dossier.items.filter(({ method }) => method === wanted).length;
  const why = budget > 0 ? `at most ${budget} go to an agent` : 'no agent was asked';
  if (by('none') > 0) dossier.limitations.push(`No detector fits ${count(by('none'), 'statement')}, and ${why}.`);
  return {
    reason: `${by('detector')} for detectors, ${by('agent')} for an agent, ${by('none')} with no method`,
    objections: objectionsToRanking(dossier.items, budget),
  };
});

export const calibrateDetectors = onDossier(async (dossier, context) => {
  const file = `${context.scratch}.writable`;
  const unwritable = await writeWhole(file, '').then(() => remove(file), messageOf);
  dossier.capabilities.scratch = unwritable ? 'blocked' : 'full';

  const escalating = dossier.items.some(({ method }) => method === 'agent');
  if (escalating && !unwritable) {
    const problem = await sandboxProblem(context);
    dossier.capabilities.sandbox = problem ? 'degraded' : 'full';
    if (problem) dossier.limitations.push(`No script was run, because bubblewrap does not work here: ${problem}`);
  }
  // An agent may propose a probe of any type.
  const needed = escalating ? (Object.keys(TRIALS) as ProbeType[]) : typesUsed(dossier);
  const faults = await calibrate(needed);
  dossier.capabilities.detectors = faults.length > 0 ? 'blocked' : 'full';
  dossier.calibrated = faults.length > 0 ? [] : needed;
  return {
    reason: `${count(needed.length, 'detector')} told a true sample from a false one`,
    objections: [...(unwritable ? [`a copy of the commit cannot be made: ${unwritable}`] : []), ...faults],
  };
});

export const deriveObservations = onDossier((dossier) => {
  dossier.items = dossier.items.map(derive);
  const derived = dossier.items.filter(({ settledBy }) => settledBy).length;
  return { reason: `what would settle ${count(derived, 'claim')}`, objections: objectionsToDerivation(dossier.items) };
});

export const orderObservations = onDossier((dossier) => {
  dossier.items = order(dossier.items);
  return { reason: 'what exists comes before how it relates', objections: objectionsToOrder(dossier.items) };
});

export const observeClaims = onDossier(async (dossier, context) => {
  const direct = dossier.items.filter(({ method }) => method === 'detector');
  if (direct.length > 0) {
    await withCopy(context, context.subject.commit, dossier.conduct, async (tree, dir) => {
      for (const [item, seen] of await observeItems(context, dossier, direct, { tree, dir })) item.observation = seen;
    });
  }
  return { reason: `${count(direct.length, 'claim')} observed`, objections: objectionsToObservations(dossier.items) };
});

export const compareWithBase = onDossier(async (dossier, context) => {
  await markInherited(context, dossier);
  const { inherited, contradicted } = tally(dossier.items);
  return {
    reason: `observed; ${inherited} of ${count(contradicted, 'contradiction')} at the merge base too`,
    objections: [],
  };
});

export const checkConduct = onDossier(({ conduct }, { policy }) => ({
  reason: `nothing changed, and ${count(conduct.reads, 'read')} stayed inside the repository`,
  objections: objectionsToConduct(conduct, policy.claims.depth),
}));

export const verifyVerdicts = onDossier(async (dossier) => {
  for (const item of dossier.items) if (item.method === 'none') item.observation = unverified('no detector fits it');
  const used = typesUsed(dossier);
  const [fooled, overclaimed] = [await attack(used), await audit()];
  const stated = Object.keys(CAPABILITIES).length;
  dossier.confidence = Math.floor((100 * (stated - overclaimed.length)) / stated) / 100;
  return {
    reason: `${count(used.length, 'detector')} withstood attack, and the gate's ${stated} stated capabilities hold`,
    objections: [
      ...fooled,
      ...overclaimed.map((name) => `the gate says that it can check ${name}, and failed its own test of that`),
      ...objectionsToEvidence(dossier),
    ],
  };
});

function typesUsed({ items }: Dossier): ProbeType[] {
  return [...new Set(items.flatMap(({ probe }) => probe?.type ?? []))];
}
