import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isAtLeast, tagsOf } from '../../../src/gates/review/findings.ts';
import { sift } from '../../../src/gates/review/sift.ts';
import { LEVELS } from '../../../src/policy/sections/review.ts';
import { changed, raised, SEEDED } from './samples.ts';

const FILE = changed('a.ts', [' one', '-two', '-three', '+four', ' five', ' six', ' seven', ' eight']);

test.each([
  ['a line of context', { line: 1 }, true],
  ['an added line', { line: 2 }, true],
  ['a removed line', { line: 3, removed: true }, true],
  ['a path with ./', { file: './a.ts' }, true],
  ['80% confidence', { confidence: 80 }, true],
  ['79% confidence', { confidence: 79 }, false],
  ['a line past the hunk', { line: 7 }, false],
  ['a removed line that is not removed', { line: 1, removed: true }, false],
  ['another file', { file: 'b.ts' }, false],
])('a finding with %s', (_, more, kept) => {
  const { candidates, dropped } = sift([raised(more)], [FILE]);
  expect([candidates.length, dropped.length]).toEqual(kept ? [1, 0] : [0, 1]);
});

test('a line that a rename removes is found under either name, and a bare rename covers its file', () => {
  const files = [{ ...FILE, from: 'old.ts' }, changed('moved.ts', [], { from: 'was.ts' })];
  for (const file of ['a.ts', 'old.ts']) {
    expect(sift([raised({ file, line: 3, removed: true })], files).candidates).toMatchObject([
      { file: 'a.ts', source: 'old.ts', line: 3, position: 2 },
    ]);
  }
  expect(sift([raised({ file: 'moved.ts', line: 40 })], files).candidates).toHaveLength(1);
});

test('near-duplicates merge under the worst, and two faults on one line stay two', () => {
  const { candidates } = sift(
    [
      raised({ tag: 'A', level: 'Suggestion', title: 'The loop skips the last item' }),
      raised({ tag: 'B', line: 3, title: 'Loop skips last items' }),
      raised({ tag: 'C', line: 3, title: 'The path is not escaped' }),
      raised({ tag: 'D', line: 6, title: 'Loop skips last items' }),
      raised({ tag: 'E', line: 3, title: 'Loop skips last items', confidence: 50 }),
    ],
    [FILE],
  );
  expect(candidates.map((one) => `${one.level} ${tagsOf(one)}`)).toEqual(['Critical B,A', 'Critical C', 'Critical D']);
});

test("a finding's key follows its code, and neither its line number nor its wording", () => {
  const keyAt = (rows: string[], line: number, title = 'It') =>
    sift([raised({ line, title })], [changed('a.ts', rows)]).candidates[0]?.key;
  expect(keyAt(['+x = 1'], 1)).toBe(keyAt(['+new', '+  x = 1'], 2, 'Other words'));
  expect(keyAt(['+x = 1'], 1)).not.toBe(keyAt(['+x = 2'], 1));
});

test('every finding is kept or dropped, and none that passes the filters loses its tag or severity', () => {
  const findings = fc.record({
    tag: fc.constantFrom('A', 'B', 'C'),
    level: fc.constantFrom(...LEVELS),
    confidence: fc.integer({ min: 70, max: 100 }),
    line: fc.integer({ min: 1, max: 8 }),
    title: fc.constantFrom('loop skips last item', 'loop skips item', 'bad path', '…'),
  });
  const property = fc.property(fc.array(findings.map(raised), { maxLength: 12 }), (all) => {
    const { candidates, dropped } = sift(all, [FILE]);
    expect(candidates.length + dropped.length).toBe(all.length);
    for (const one of all.filter(({ confidence, line }) => confidence >= 80 && line <= 6)) {
      const carriers = candidates.filter(
        (lead) => tagsOf(lead).includes(one.tag) && Math.abs(lead.line - one.line) <= 2,
      );
      expect(carriers.some(({ level }) => isAtLeast(level, one.level))).toBe(true);
    }
    for (const { level, title, line } of candidates)
      expect(all).toContainEqual(expect.objectContaining({ level, title, line }));
  });
  fc.assert(property, SEEDED);
});
