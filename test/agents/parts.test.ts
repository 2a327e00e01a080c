import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitDiff } from '../../src/agents/parts.ts';
import type { FileDiff } from '../../src/services/git/diff.ts';

const text = fc.nat(900).map((length) => 'x'.repeat(length));

test('however a diff is split, every character is in one part, under its file and line, and no part is too large', () => {
  const property = fc.property(
    fc.array(fc.array(fc.array(text, { minLength: 1, maxLength: 5 }), { maxLength: 3 }), { maxLength: 5 }),
    fc.integer({ min: 200, max: 3000 }),
    (drawn, size) => {
      const expected = new Map<string, string>();
      const files = drawn.map((hunks, file) => {
        let line = 0;
        const numbered = hunks.map((hunk) => hunk.map((text) => ({ side: 'added', line: ++line, text })));
        for (const one of numbered.flat()) expected.set(`f${file}:${one.line}`, one.text);
        return { path: `f${file}`, fate: 'added', hunks: numbered } as FileDiff;
      });
      const found = new Map<string, string>();
      for (const part of splitDiff(files, size)) {
        expect(part.length).toBeLessThanOrEqual(size);
        let file = 'none';
        for (const row of part.split('\n')) {
          file = /^=== "(\w+)"/.exec(row)?.[1] ?? file;
          const [, line, piece] = /^(\d+) \+ (x*)$/.exec(row) ?? [];
          if (line) found.set(`${file}:${line}`, (found.get(`${file}:${line}`) ?? '') + piece);
        }
      }
      expect(found).toEqual(expected);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});
