import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits, editFor } from '../../../src/gates/claims/fix/edits.ts';
import { extract } from '../../../src/gates/claims/reading/extract.ts';
import { NARRATION } from '../../../src/gates/claims/reading/narration.ts';
import { inside, Tree } from '../../../src/gates/claims/tree.ts';
import { check } from './check.ts';

const SEEDED = { seed: 8, numRuns: 200 };
const PIECES = [
  '`',
  '```',
  '\n',
  '\n\n',
  '- ',
  '> ',
  '# ',
  '| ',
  '[',
  '](',
  ')',
  '<a href="',
  '">',
  '\0',
  '..',
  '/',
  ' ',
  '. ',
];
const WORDS = ['src/a.ts', 'npm run ', 'make ', 'cd ', 'is defined in', 'Nothing imports', 'A', '%', '---', '"', '$('];
const soup = fc
  .array(fc.constantFrom(...PIECES, ...WORDS), { maxLength: 40, size: 'max' })
  .map((pieces) => pieces.join(''));

test('any text gives claims on its own lines, a coverage that adds up, and a verdict for each', async () => {
  const tree = await Tree.holding({ 'src/a.ts': 'const A = 1', 'package.json': '{', Makefile: 'a:' });
  const property = fc.asyncProperty(soup, async (text) => {
    const { lines, checkable, prose, silent } = extract('a.md', text).coverage;
    expect([checkable + prose + silent, Math.min(checkable, prose, silent, 0)]).toEqual([lines, 0]);
    for (const { line } of await check(text, tree)) expect(text.split('\n')[line - 1]?.trim()).toBeTruthy();
  });
  await fc.assert(property, SEEDED);
});

test('a claim is on the line of its own words, whatever comes before them', () => {
  const before = [
    '---\ntitle: A\n---\n',
    'Some `code that\nwraps` and ',
    '> Quoted\n> ',
    '- a\n\n  b\n  ',
    '| a |\n|---|\n| b |\n| ',
    '```\nx\n```\n',
    'One. Two\nthree. Four\n',
    '<p>\n</p>\n\n',
  ];
  const property = fc.property(fc.array(fc.constantFrom(...before), { minLength: 1, maxLength: 4 }), (parts) => {
    const text = `${parts.join('x\n\n')}\`src/here.ts\``;
    const claim = extract('a.md', text).claims.find(({ probe }) => probe?.type === 'path');
    expect(claim?.line).toBe(text.split('\n').length);
  });
  fc.assert(property, SEEDED);
});

test('no written path resolves to one outside the repository', () => {
  const written = fc
    .array(fc.constantFrom('..', '.', '', 'a', 'b\0'), { maxLength: 6 })
    .map((parts) => parts.join('/'));
  const property = fc.property(fc.constantFrom('', 'docs', 'a/b'), written, (folder, path) => {
    expect(inside(folder, path) ?? '').not.toMatch(/^\/|(^|\/)\.\.(\/|$)|\0/);
  });
  fc.assert(property, SEEDED);
});

test.each([
  ['- [x] Move the parser', 'closed-task'],
  ['Step 2 is superseded by step 4.', 'stale-mark'],
  ['The loader (formerly the reader) comes first.', 'earlier-name'],
  ['Approved on 2026-03-02.', 'dated-action'],
  ['We switched to queues.', 'change-note'],
  ['A queue is used to buffer them.', undefined],
  ['Lock the row, because totals were changed by two writers.', undefined],
  ['The flag was removed in Node 22.', undefined],
  ['Set `superseded` on the row.', undefined],
  ['The offer ends on 2027-01-01.', undefined],
])('in a plan, %j is %s', (text, rule) => {
  expect(extract('docs/plan.md', text).narration).toEqual(rule ? [{ line: 1, rule }] : []);
  for (const file of ['CHANGELOG.md', 'README.md']) expect(extract(file, text).narration).toEqual([]);
});

test('no description of a rule would itself be reported', () => {
  const descriptions = Object.entries(NARRATION).map(([rule, { means }]) => `${rule}: ${means}.`);
  expect(extract('plan.md', descriptions.join('\n\n')).narration).toEqual([]);
});

async function repaired(text: string) {
  const files = { 'src/b.ts': 'const a = 1', 'src/c.ts': 'const b = 1, LIMIT = 5, TEXT = "a`b"', 'lib/util.ts': '' };
  const items = (await check(text, files)).map((claim) => ({ ...claim, observation: claim }));
  const edits = items
    .filter(({ verdict }) => verdict === 'contradicted')
    .map((item) => editFor(item as never, items as never, text));
  return applyEdits(
    text,
    edits.filter((edit) => typeof edit !== 'string'),
  );
}

test.each([
  ['[src/util.ts](src/util.ts#L1), not src/util.tsx', '[lib/util.ts](lib/util.ts#L1), not src/util.tsx'],
  ['`LIMIT` is 3, for 30 or 3.5 users.', '`LIMIT` is 5, for 30 or 3.5 users.'],
  ['`b` is defined in `src/b.ts`.', '`b` is defined in `src/c.ts`.'],
])('%j is repaired', async (text, expected) => {
  expect(await repaired(text)).toBe(expected);
});

test.each(['`LIMIT` is 3, as step 3 says.', '`a` and `b` are defined in `src/b.ts`.', '`TEXT` is `plain`.'])(
  '%j is left for a person',
  async (text) => {
    expect(await repaired(text)).toBe(text);
  },
);
