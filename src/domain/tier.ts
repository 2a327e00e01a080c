export const TIERS = ['quick', 'standard', 'heavy'] as const;
export type Tier = (typeof TIERS)[number];

export function isBelow(tier: Tier, other: Tier): boolean {
  return TIERS.indexOf(tier) < TIERS.indexOf(other);
}
