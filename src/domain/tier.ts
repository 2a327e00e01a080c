import type { Flag } from './result.ts';

export const TIERS = ['quick', 'standard', 'heavy'] as const;
export type Tier = (typeof TIERS)[number];

export function isBelow(tier: Tier, other: Tier): boolean {
  return TIERS.indexOf(tier) < TIERS.indexOf(other);
}

/** The tier that runs: the one asked for, else the highest that the ticket or the policy states. */
export function settleTier(
  asked: Tier | undefined,
  statements: readonly (Tier | undefined)[],
  commit: string,
): { tier: Tier; flags: Flag[] } {
  const stated = TIERS.findLast((tier) => statements.includes(tier));
  const tier = asked ?? stated ?? 'standard';
  if (!stated || !isBelow(tier, stated)) return { tier, flags: [] };
  const message = `Verified at tier ${tier}, below the stated ${stated}.`;
  return { tier, flags: [{ kind: 'tier-lowered', message, key: `tier-lowered ${tier} ${commit}` }] };
}
