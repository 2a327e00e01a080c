import * as z from 'zod';
import { anchor, prose } from '../../../agents/anchors.ts';
import { coverage, numbersUpTo, type Role } from '../../../agents/role.ts';
import instructions from './prompt.md';

const anchored = z.array(z.strictObject({ message: prose, anchor })).max(50);

const reply = z.strictObject({
  criteria: z.array(
    z.strictObject({
      number: z.int().min(1),
      status: z.enum(['met', 'partial', 'unmet', 'elsewhere']),
      reasoning: prose,
      evidence: z.array(anchor).max(10),
    }),
  ),
  omissions: z.array(prose).max(50),
  scopeCreep: anchored,
  bugs: anchored,
});

export type QaReply = z.output<typeof reply>;

export interface QaFacts {
  criteria: number;
  /** Whether this reviewer has only a part of the diff. */
  split: boolean;
  /** The header rows of evidence.txt, by line. */
  evidence: Record<number, string>;
}

export const qa: Role<QaReply, QaFacts> = {
  instructions,
  reply,
  async validate({ criteria, scopeCreep, bugs }, facts, anchors) {
    const unsupported = criteria.filter(
      ({ status, evidence }) => (status === 'met' || status === 'partial') && evidence.length === 0,
    );
    const dodged = facts.split ? [] : criteria.filter(({ status }) => status === 'elsewhere');
    const cited = [
      ...criteria.flatMap(({ evidence }) => evidence),
      ...[...scopeCreep, ...bugs].map((item) => item.anchor),
    ];
    return [
      ...coverage(
        'criterion',
        numbersUpTo(facts.criteria),
        criteria.map(({ number }) => number),
      ),
      ...unsupported.map(({ number, status }) => `Criterion ${number} is ${status}, with no evidence.`),
      ...dodged.map(({ number }) => `You have the whole diff, so criterion ${number} cannot be elsewhere.`),
      ...(await anchors.check(cited, facts.evidence)),
    ];
  },
};
