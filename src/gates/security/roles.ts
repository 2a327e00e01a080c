import * as z from 'zod';
import { anchor, prose } from '../../agents/anchors.ts';
import { coverage, numbersUpTo, type Role, rulingsAgree } from '../../agents/role.ts';
import challengeInstructions from './challenge-prompt.md';
import reviewInstructions from './review-prompt.md';

const number = z.int().min(1);

const review = z.strictObject({
  items: z.array(z.strictObject({ id: number, status: z.enum(['holds', 'violated', 'not applicable']) })),
  findings: z
    .array(
      z.strictObject({
        item: number,
        severity: z.enum(['Critical', 'High', 'Medium', 'Low']),
        message: prose,
        fix: prose,
        anchor,
      }),
    )
    .max(30),
});

const challenge = z.strictObject({
  rulings: z.array(
    z.strictObject({
      finding: number,
      ruling: z.enum(['confirmed', 'refuted', 'needs-info']),
      basis: prose,
      evidence: z.array(anchor).max(10),
    }),
  ),
});

export type Review = z.output<typeof review>;
export type Challenge = z.output<typeof challenge>;

export const security: Role<Review, { items: number }> = {
  instructions: reviewInstructions,
  reply: review,
  async validate({ items, findings }, facts, anchors) {
    return [
      ...rulingsAgree(
        numbersUpTo(facts.items),
        items,
        findings.map(({ item }) => item),
      ),
      ...(await anchors.check(findings.map((finding) => finding.anchor))),
    ];
  },
};

export const challenger: Role<Challenge, { findings: number[] }> = {
  instructions: challengeInstructions,
  reply: challenge,
  async validate({ rulings }, facts, anchors) {
    const unsupported = rulings.filter(({ ruling, evidence }) => ruling === 'refuted' && evidence.length === 0);
    return [
      ...coverage(
        'finding',
        facts.findings,
        rulings.map(({ finding }) => finding),
      ),
      ...unsupported.map(({ finding }) => `You refuted finding ${finding}, with no evidence.`),
      ...(await anchors.check(rulings.flatMap(({ evidence }) => evidence))),
    ];
  },
};
