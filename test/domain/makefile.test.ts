import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseMakefile } from '../../src/domain/makefile.ts';

test.each([
  ['A := x \\\n  y # note', { kind: 'assignment', name: 'A', operator: ':=', value: 'x y' }],
  ['override export A+=a:b\\#c', { name: 'A', operator: '+=', value: 'a:b#c', exported: true }],
  ['define A\nx: y\n\tz\nendef', { kind: 'assignment', name: 'A', value: 'x: y\n\tz' }],
  ['a b: A = 1', { kind: 'assignment', targets: 'a b', name: 'A', value: '1' }],
  ['a:: $(B:.c=.o) | d ## help', { kind: 'rule', targets: 'a', prerequisites: '$(B:.c=.o) | d' }],
  ['a: ; X=1 b "#"', { kind: 'rule', prerequisites: '', recipe: [{ text: 'X=1 b "#"' }] }],
  ['a.o: %.o: %.c', { targets: 'a.o', pattern: '%.o', prerequisites: '%.c' }],
  ['a:\n\tb \\\n c\n\n# note\n\t@# note\n\td', { recipe: [{ text: 'b \\\n c' }, { text: 'd' }] }],
  ['-include a.mk', { kind: 'include', argument: 'a.mk' }],
  ['export A B', { kind: 'export', argument: 'A B' }],
  ['$(eval a: b)', { kind: 'other' }],
  ['ifdef A\nelse\nB = 1\nendif', { name: 'B', conditions: ['ifdef A', 'else'] }],
  ['a:\nifdef A\n\tb\nendif\n\tc', { recipe: [{ conditions: ['ifdef A'] }, { text: 'c', conditions: [] }] }],
])('%j', (text, statement) => {
  expect(parseMakefile(text)).toMatchObject([statement]);
});

test('comments and blank lines change no statement', () => {
  const line = fc.constantFrom('a: b', '\tc', 'A = 1', 'ifdef A', 'else', 'endif', 'include x', '%.o: %.c');
  fc.assert(
    fc.property(fc.array(fc.tuple(line, fc.constantFrom('', '# a: b', '  ', '\t# c'))), (pairs) => {
      expect(parseMakefile(pairs.flat().join('\n'))).toEqual(parseMakefile(pairs.map(([code]) => code).join('\n')));
    }),
    { seed: 1 },
  );
});

test('no later text changes an earlier assignment', () => {
  const piece = fc.constantFrom(...'a $( ) : = ; # \\ define endef ifeq else endif export'.split(' '), ' ', '\n', '\t');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (pieces) => {
      expect(parseMakefile(`A = 1\n${pieces.join('')}`)[0]).toMatchObject({ name: 'A', value: '1' });
    }),
    { seed: 1, numRuns: 1000 },
  );
});
