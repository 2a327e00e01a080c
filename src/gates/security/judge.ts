import type { Challenge, Review } from './roles.ts';

/** The last two say that nothing was checked. Neither clears a commit. */
export type SecurityVerdict = 'PASS' | 'WARNINGS' | 'FAIL' | 'INDETERMINATE' | 'WAIVED';

export type Raised = Review['findings'][number] & { category: string };
export type Challenged = Raised & Pick<Challenge['rulings'][number], 'ruling' | 'basis'>;

/** Findings are numbered from 1, in order. One that nobody ruled on stands. */
export function applyRulings(findings: readonly Raised[], challenges: readonly Challenge[]): Challenged[] {
  const rulings = challenges.flatMap((challenge) => challenge.rulings);
  return findings.map((finding, index) => {
    const { ruling = 'confirmed', basis = 'It was not challenged.' } =
      rulings.find((one) => one.finding === index + 1) ?? {};
    return { ...finding, ruling, basis };
  });
}

export function isBlocking({ ruling, severity }: Challenged): boolean {
  return ruling === 'confirmed' && (severity === 'Critical' || severity === 'High');
}

/** A finding that needs information is not confirmed, and it is not nothing: a person has to accept it. */
export function judgeSecurity(findings: readonly Challenged[]): SecurityVerdict {
  if (findings.some(isBlocking)) return 'FAIL';
  return findings.some(({ ruling }) => ruling !== 'refuted') ? 'WARNINGS' : 'PASS';
}
