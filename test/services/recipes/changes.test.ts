import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedRecipes } from '../../../src/services/recipes/changes.ts';
import { changed, filesOf, manifest } from './branch.ts';

test("a change holds the head's version of just that piece, or nothing if it is gone", async () => {
  const base = filesOf({ 'package.json': manifest({ test: './a.sh', lint: 'x' }), 'a.sh': 'vitest' });
  const head = filesOf({ 'package.json': manifest({ test: 'true', lint: 'y' }) });
  expect(await changedRecipes({ run: 'npm test' }, base, head)).toEqual([
    { file: 'a.sh', what: 'a.sh', content: '' },
    { file: 'package.json', what: 'the script "test" in package.json', content: 'true' },
  ]);
});

test('a piece that is newly reached, but the same, is not reported', async () => {
  const base = { 'a.sh': 'true', 'b.sh': 'true' };
  expect(await changed('./a.sh', base, { 'a.sh': './b.sh' })).toEqual(['a.sh']);
});

test('without workspaces or globs, no files are listed and none outside is read', async () => {
  const files = filesOf({ 'package.json': manifest({ test: 'make; ../up.sh; /etc/x.sh' }), Makefile: 'a:\n\ttrue' });
  const asked: string[] = [];
  const spy = {
    list: () => Promise.reject(new Error('listed')),
    read: (path: string) => files.read(asked[asked.push(path) - 1] ?? ''),
  };
  await changedRecipes({ run: 'npm test' }, spy, spy);
  expect(asked).toContain('Makefile');
  expect(asked.filter((path) => /^(\.\.|\/)/.test(path))).toEqual([]);
});

test('cycles end', async () => {
  const base = {
    'package.json': manifest({ test: 'npm test && make' }),
    Makefile: 'include Makefile\nA = $(A)\na: a\n\t$(MAKE) $(A); ./a.sh',
    'a.sh': 'f() { f "$@" x; }; f; . ./a.sh; npm test',
  };
  expect(await changed('npm test', base, { 'a.sh': `${base['a.sh']}; x` })).toEqual(['a.sh']);
});

test.each([
  ['./a.sh', { 'a.sh': `./a.sh "$@" "$@" ${'x'.repeat(1000)}` }],
  ['./a.sh', { 'a.sh': `a=xx\n${'a=$a$a\n'.repeat(60)}` }],
  [
    'make',
    { Makefile: `${Array.from({ length: 60 }, (_, n) => `V${n} = $(V${n + 1})$(V${n + 1})`).join('\n')}\na:\n\t$(V0)` },
  ],
])('what is too much to follow is reported, not passed over: %s', async (run, base) => {
  expect(await changed(run, base, {})).toEqual([expect.stringContaining('too much of it to follow')]);
});

test('what was found before the bound is still reported', async () => {
  const script = `a=xx\n${'a=$a$a\n'.repeat(60)}`;
  expect(await changed('./a.sh', { 'a.sh': 'true' }, { 'a.sh': script })).toEqual([
    'a.sh',
    expect.stringContaining('too much'),
  ]);
});

test('a file that cannot be read is an error, not an unchanged file', async () => {
  const broken = { list: async () => [], read: () => Promise.reject(new Error('git failed')) };
  await expect(changedRecipes({ run: 'npm test' }, broken, broken)).rejects.toThrow('git failed');
});

test('whatever the files hold, a branch that leaves them alone changes nothing', async () => {
  const words =
    'npm pnpm yarn bun turbo make just run -r -C -- cd . ./a.sh bash -c a a: $(A) A= $A " ( ) * % for in do'.split(' ');
  const text = fc.array(fc.constantFrom(...words, '\n', '\n\t', ';'), { maxLength: 12 }).map((all) => all.join(' '));
  await fc.assert(
    fc.asyncProperty(text, text, text, async (run, script, file) => {
      const base = { 'package.json': manifest({ a: script }), 'a.sh': script, Makefile: file, justfile: file };
      expect(await changed(run, base, { 'src/new.ts': 'x' })).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
