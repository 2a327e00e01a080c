import type { Verdict } from './claim.ts';
import { type Dossier, type Item, placeOf } from './dossier.ts';

export type Tally = Record<Verdict | 'inherited', number>;

export function tally(items: readonly Item[]): Tally {
  const having = (verdict: Verdict): number =>
    items.filter(({ observation }) => (observation?.verdict ?? 'unverified') === verdict).length;
  return {
    verified: having('verified'),
    contradicted: having('contradicted'),
    unverified: having('unverified'),
    inherited: items.filter(({ inherited }) => inherited).length,
  };
}

export function objectionsToObservations(items: readonly Item[]): string[] {
  const unseen = items.filter(({ method, observation }) => method === 'detector' && !observation);
  return unseen.map((item) => `${placeOf(item)} was not observed`);
}

export function objectionsToConduct({ changed, strayed, rounds }: Dossier['conduct'], depth: number): string[] {
  return [
    ...changed.map((path) => `${path} changed in the gate's copy of the commit`),
    ...strayed.map((path) => `${JSON.stringify(path)} was asked for, and is outside the repository`),
    ...(rounds > depth ? [`an agent was asked ${rounds} times, over the bound of ${depth}`] : []),
  ];
}

/** A verdict stands only on a calibrated detector or a script that passed its fixtures. */
export function objectionsToEvidence({ items, calibrated }: Pick<Dossier, 'items' | 'calibrated'>): string[] {
  return items.flatMap((item) => {
    const { observation, probe, script } = item;
    if (!observation?.evidence) return `${placeOf(item)} has no verdict with evidence`;
    const grounded = probe ? calibrated.includes(probe.type) : script !== undefined;
    return grounded || observation.verdict === 'unverified' ? [] : `${placeOf(item)} rests on nothing that was tested`;
  });
}

/** Dropping repeats must not drop a verdict. */
export function objectionsToReport(items: readonly Item[], reported: readonly Item[]): string[] {
  const keyOf = (item: Item): string => `${item.observation?.verdict} claim at ${placeOf(item)}`;
  const kept = new Set(reported.map(keyOf));
  return items.map(keyOf).flatMap((key) => (kept.has(key) ? [] : `the report left out the ${key}`));
}
