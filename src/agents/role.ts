import type { z } from 'zod';
import type { Anchors } from './anchors.ts';

/** What an agent is asked to do, what it must reply, and how code tells whether it did. */
export interface Role<Reply = unknown, Facts = unknown> {
  instructions: string;
  /** Every field is required, and nullable if need be: OpenAI's structured output takes no other kind. */
  reply: z.ZodType<Reply>;
  /** What is wrong with a reply of the right shape, in words that the agent can act on. */
  validate(reply: Reply, facts: Facts, anchors: Anchors): Promise<string[]>;
}

/** Complaints unless the reply names each expected id exactly once, and no other. */
export function coverage<Id>(noun: string, expected: readonly Id[], given: readonly Id[]): string[] {
  return [
    ...expected.filter((id) => !given.includes(id)).map((id) => `You left out ${noun} ${id}.`),
    ...given.filter((id) => !expected.includes(id)).map((id) => `There is no ${noun} ${id}.`),
    ...given.filter((id, index) => given.indexOf(id) !== index).map((id) => `You gave ${noun} ${id} twice.`),
  ];
}

/** Complaints unless each item is ruled on, and the violated ones are just those that the findings cite. */
export function rulingsAgree<Id>(
  expected: readonly Id[],
  items: readonly { id: Id; status: string }[],
  cited: readonly Id[],
  known: readonly Id[] = [],
): string[] {
  const violated = items.filter(({ status }) => status === 'violated').map(({ id }) => id);
  return [
    ...coverage(
      'item',
      expected,
      items.map(({ id }) => id),
    ),
    ...violated
      .filter((id) => !cited.includes(id) && !known.includes(id))
      .map((id) => `Item ${id} is violated, with no finding.`),
    ...cited
      .filter((id) => !violated.includes(id))
      .map((id) => `A finding cites item ${id}, which you did not rule violated.`),
  ];
}

export function numbersUpTo(last: number): number[] {
  return Array.from({ length: last }, (_, index) => index + 1);
}
