import { expect, test } from 'vitest';
import { Anchors } from '../../../src/agents/anchors.ts';
import { applyRulings, judgeReview } from '../../../src/gates/review/judge.ts';
import { lens, type Ruling, refuter } from '../../../src/gates/review/roles.ts';
import { filesOf } from '../../services/recipes/branch.ts';
import { finding, finds } from '../../support/lenses.ts';
import { CHANGE } from '../../support/reviewer.ts';
import { candidate } from './samples.ts';

const anchors = new Anchors({
  head: filesOf({ 'change.txt': 'change\n' }),
  removed: async () => new Map(),
  mask: async (text) => text,
});
const ruling = (finding: number, ruling: Ruling['ruling'], more = {}): Ruling => ({
  finding,
  ruling,
  basis: 'So.',
  evidence: [],
  duplicateOf: null,
  ...more,
});
const duplicate = (finding: number, duplicateOf: number | null) => ruling(finding, 'duplicate', { duplicateOf });

test.each([
  [{ findings: [], nothingFound: false }, /not neither/],
  [{ ...finds(finding('a', { gap: 'Procedural' })), nothingFound: true }, /not both/],
  [finds(finding('a')), /its kind/],
  [finds(finding('a', { gap: 'Procedural', confidence: 1 })), /percentage/],
  [finds(finding('a', { gap: 'Procedural', anchor: { ...CHANGE, line: 9 } })), /does not stand there/],
])('a reply of the gap scan is sent back (%#)', async (reply, complaint) => {
  expect(await lens.validate(lens.reply.parse(reply), { gapScan: true }, anchors)).toEqual([
    expect.stringMatching(complaint),
  ]);
});

test.each([
  [[ruling(1, 'stands'), duplicate(2, 1)], undefined],
  [[ruling(1, 'refuted', { evidence: [CHANGE] }), ruling(2, 'stands')], undefined],
  [[ruling(1, 'stands')], /left out finding 2/],
  [[ruling(1, 'stands'), ruling(2, 'stands'), ruling(3, 'stands')], /no finding 3/],
  [[ruling(1, 'refuted'), ruling(2, 'stands')], /no evidence/],
  [[ruling(1, 'refuted', { evidence: [{ ...CHANGE, quote: 'guard' }] }), ruling(2, 'stands')], /does not stand/],
  [[duplicate(1, 2), ruling(2, 'stands')], /at least as severe/],
  [[duplicate(1, 1), ruling(2, 'stands')], /one that stands/],
  [[ruling(1, 'stands'), duplicate(2, null)], /one that stands/],
  [[ruling(1, 'refuted', { evidence: [CHANGE] }), duplicate(2, 1)], /one that stands/],
])('the refuter rules on each finding, adds none, and loses none as a duplicate (%#)', async (rulings, complaint) => {
  const docket = [{ number: 1, level: 'Critical' } as const, { number: 2, level: 'Suggestion' } as const];
  expect(await refuter.validate({ rulings }, docket, anchors)).toEqual(
    complaint ? [expect.stringMatching(complaint)] : [],
  );
});

test('a finding with no ruling stands, a duplicate names its original, and only what stands at the level fails', () => {
  const candidates = [candidate(), candidate({ level: 'Important', line: 2 }), candidate({ level: 'Suggestion' })];
  const { standing, defeated } = applyRulings(candidates, [ruling(1, 'refuted'), duplicate(3, 2)]);
  expect(standing).toMatchObject([{ level: 'Important' }]);
  expect(defeated.map(({ basis }) => basis)).toEqual(['So.', 'It repeats a.ts:2. So.']);
  expect([
    judgeReview(standing, 'Critical'),
    judgeReview(standing, 'Important'),
    judgeReview(standing, 'Suggestion'),
  ]).toEqual(['pass', 'fail', 'fail']);
});
