import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nearest } from '../../src/domain/nearest.ts';

const KNOWN = ['base', 'checks', 'env', 'gates', 'qa', 'run', 'timeout'];

test.each([
  ['chekcs', 'checks'],
  ['check', 'checks'],
  ['rnu', 'run'],
  ['TIMEOUT', 'timeout'],
  ['time_out', 'timeout'],
  ['environment', 'env'],
  ['banana', undefined],
  ['x', undefined],
  ['', undefined],
])('%j is nearest to %s', (word, meant) => {
  expect(nearest(word, KNOWN)).toBe(meant);
});

test('a known word is its own nearest', () => {
  const words = fc.uniqueArray(fc.stringMatching(/^[a-z]{1,8}$/), { minLength: 1 });
  fc.assert(
    fc.property(words, (known) => known.every((word) => nearest(word, known) === word)),
    { seed: 1 },
  );
});
