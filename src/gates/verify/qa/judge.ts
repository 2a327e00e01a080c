import type { Anchor } from '../../../agents/anchors.ts';
import type { QaReply } from './role.ts';

export interface Judged extends Omit<QaReply, 'criteria'> {
  verdict: 'Pass' | 'Partial' | 'Fail';
  reasoning: string;
  criteria: {
    number: number;
    text: string;
    status: 'met' | 'partial' | 'unmet';
    reasoning: string;
    evidence: Anchor[];
  }[];
}

/** One verdict from the replies for all parts of a diff. Where parts disagree on a criterion, the worst stands. */
export function judgeQa(texts: readonly string[], replies: readonly QaReply[]): Judged {
  const criteria = texts.map((text, index): Judged['criteria'][number] => {
    const rulings = replies.flatMap((reply) => reply.criteria.filter(({ number }) => number === index + 1));
    for (const status of ['unmet', 'partial', 'met'] as const) {
      const ruling = rulings.find((candidate) => candidate.status === status);
      if (ruling) return { ...ruling, status, text };
    }
    return { number: index + 1, text, status: 'unmet', reasoning: 'No part of the diff bears on it.', evidence: [] };
  });
  const tally = (status: string): number => criteria.filter((criterion) => criterion.status === status).length;
  const verdict = texts.length === 0 || tally('unmet') > 0 ? 'Fail' : tally('partial') > 0 ? 'Partial' : 'Pass';
  return {
    verdict,
    reasoning:
      texts.length === 0
        ? 'The ticket has no acceptance criteria. Add them to it, as a list under that heading.'
        : `Of ${texts.length} criteria, ${tally('met')} met, ${tally('partial')} partial and ${tally('unmet')} unmet.`,
    criteria,
    omissions: [...new Set(replies.flatMap((reply) => reply.omissions))],
    scopeCreep: replies.flatMap((reply) => reply.scopeCreep),
    bugs: replies.flatMap((reply) => reply.bugs),
  };
}
