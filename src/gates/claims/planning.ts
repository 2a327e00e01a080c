/** What to examine, how and in which order. Pure, and each decision has a check that is written apart from it. */
import { KINDS, type Kind } from './claim.ts';
import { type Item, placeOf } from './dossier.ts';
import { settledBy } from './probe.ts';

/** How much harm a false claim of each kind does to whoever acts on it. */
const RISK: Record<Kind, number> = {
  identity: 0.9,
  behavior: 0.8,
  relation: 0.8,
  structure: 0.7,
  state: 0.7,
  change: 0.6,
  probability: 0.3,
  meaning: 0.2,
};

/** `coverage` is the chance that a method settles a claim, and `cost` is in the same unit as a claim's weight. */
const METHODS = {
  detector: { coverage: 0.9, cost: 0 },
  agent: { coverage: 0.6, cost: 0.05 },
  none: { coverage: 0, cost: 0 },
};

export function weightOf({ file, kind, probe, doubt }: Item): number {
  // Agents act on their instructions without a second look.
  const audience = /(^|\/)(agents|claude)\.md$/i.test(file) ? 1 : 0.8;
  const uncertainty = doubt ? 0.3 : probe ? 0.7 : 1;
  return Math.round(RISK[kind] * audience * uncertainty * 100) / 100;
}

/** Weightiest first. At most `budget` claims go to an agent. */
export function rank(items: readonly Item[], budget: number): Item[] {
  let left = budget;
  const weighed = items.map((item) => ({ ...item, weight: weightOf(item) })).sort((a, b) => b.weight - a.weight);
  return weighed.map((item) => {
    const worth = (method: keyof typeof METHODS): number =>
      item.weight * METHODS[method].coverage - METHODS[method].cost;
    const possible: (keyof typeof METHODS)[] = item.probe
      ? ['detector', 'none']
      : left > 0
        ? ['agent', 'none']
        : ['none'];
    const method = possible.reduce((best, other) => (worth(other) > worth(best) ? other : best));
    if (method === 'agent') left--;
    return { ...item, method };
  });
}

export function objectionsToRanking(items: readonly Item[], budget: number): string[] {
  const escalated = items.filter(({ method }) => method === 'agent');
  const lightest = Math.min(...escalated.map(({ weight = 0 }) => weight));
  const passedOver = items.filter(({ method, weight = 0 }) => method === 'none' && weight > lightest);
  return [
    ...items.filter(({ method }) => !method).map((item) => `${placeOf(item)} has no method`),
    ...passedOver.map((item) => `${placeOf(item)} is passed over for a lighter claim`),
    ...(escalated.length > budget
      ? [`${escalated.length} claims would go to an agent, over the limit of ${budget}`]
      : []),
  ];
}

export function derive(item: Item): Item {
  if (item.probe) return { ...item, settledBy: settledBy(item.probe) };
  return item.method === 'agent' ? { ...item, settledBy: 'a probe or a tested script that an agent proposes' } : item;
}

export function objectionsToDerivation(items: readonly Item[]): string[] {
  const vague = items.filter(({ method, settledBy }) => method !== 'none' && !settledBy);
  return vague.map((item) => `nothing is named that would settle ${placeOf(item)}`);
}

const stageOf = ({ method, kind }: Item): number => KINDS.indexOf(kind) + (method === 'detector' ? 0 : KINDS.length);

/** Detectors before agents, and existence before relation. Within a stage the ranking stands. */
export function order(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => stageOf(a) - stageOf(b));
}

export function objectionsToOrder(items: readonly Item[]): string[] {
  const late = items.filter((item, index) => stageOf(item) < stageOf(items[index - 1] ?? item));
  return late.map((item) => `${placeOf(item)} comes after a claim that may rest on it`);
}
