import type { Level } from '../../policy/sections/review.ts';
import { type Candidate, type Defeated, isAtLeast, placeOf } from './findings.ts';
import type { Ruling } from './roles.ts';

export interface Ruled {
  standing: Candidate[];
  defeated: Defeated[];
}

/** Candidates are numbered from 1, in order. One that nobody ruled on stands. */
export function applyRulings(candidates: readonly Candidate[], rulings: readonly Ruling[]): Ruled {
  const ruled: Ruled = { standing: [], defeated: [] };
  for (const [index, candidate] of candidates.entries()) {
    const { ruling = 'stands', basis = '', duplicateOf } = rulings.find(({ finding }) => finding === index + 1) ?? {};
    const original = ruling === 'duplicate' && candidates[Number(duplicateOf) - 1];
    if (ruling === 'stands') ruled.standing.push(candidate);
    else ruled.defeated.push({ ...candidate, basis: original ? `It repeats ${placeOf(original)}. ${basis}` : basis });
  }
  return ruled;
}

export function judgeReview(standing: readonly Candidate[], failOn: Level): 'pass' | 'fail' {
  return standing.some(({ level }) => isAtLeast(level, failOn)) ? 'fail' : 'pass';
}
