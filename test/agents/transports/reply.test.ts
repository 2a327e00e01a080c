import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseReply } from '../../../src/agents/transports/reply.ts';

const replies = fc.dictionary(fc.string(), fc.jsonValue()).map((reply) => JSON.stringify(reply));
const seeded = { seed: 4, numRuns: 300 };

test('any JSON is taken as it is', () => {
  const taken = fc.property(replies, (json) => {
    expect(parseReply(`\ufeff ${json}\r\n`)).toEqual({ reply: JSON.parse(json) });
  });
  fc.assert(taken, seeded);
});

test('no part of a reply passes for a reply', () => {
  const refused = fc.property(replies, fc.nat(), (json, cut) => {
    expect(parseReply(json.slice(0, cut % json.length))).toHaveProperty('invalid');
  });
  fc.assert(refused, seeded);
});
