import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CATEGORIES, readCategories } from '../../../src/gates/security/categories.ts';

const NAMES = ['Auth', 'Payments', 'User input', 'External APIs', 'File storage', 'PII'];
const FENCE = '```';
const read = (text: string) => readCategories('c.md', text);
const payments = (text: string) => read(text).categories[1];

const PATHS = 'bills/**, jobs/*.{ts,js}';
const KEYWORDS = 'charge(, total';
const FIELDS = `Paths:     ${PATHS}\nKeywords:  ${KEYWORDS}\nCorrect:   use priceOf();\n           never the body.`;

test.each([
  `## Payments — invoices\n${FENCE}\n# EXAMPLE\n${FIELDS}\n${FENCE}\nSome prose.`,
  `\ufeff## PAYMENTS\r\n${FIELDS.replaceAll('\n', '\r\n').replace('Paths', 'PATHS')}`,
  `### 2. 💳 Payment (cards)\n\n${FIELDS}\n\nSome prose.`,
  `# Payments\n<!--\nPaths: old/**\n-->\n${FIELDS}`,
  `**Payments**\n${FIELDS}\n**Auth**\nPaths: other/**`,
  `## Payments\n- **Paths:** \`bills/**\`, \`jobs/*.{ts,js}\`\n- **Keywords**: \`charge(\`, "total"\n- **Correct pattern** — use priceOf();\n  never the body.`,
  `## Payments\n### Paths\n\n- bills/** (all of it)\n- jobs/*.{ts,js}\n### Keywords\n${FENCE}\ncharge(\ntotal\n${FENCE}\n### Correct\nuse priceOf(); never the body.`,
  `## Payments\nPaths: bills/**,\n  jobs/*.{ts,js} # nightly\n### Cards\nKeywords: ${KEYWORDS}, <more>\nCorrect: use priceOf(); never the body.`,
  `## Payments\n| Paths | ${PATHS} |\n| Keywords | ${KEYWORDS} |\n| Correct | use priceOf(); never the body. |`,
])('reads %j', (text) => {
  expect(payments(text)).toEqual({
    name: 'Payments',
    paths: ['bills/**', 'jobs/*.{ts,js}'],
    keywords: ['charge(', 'total'],
    correct: 'use priceOf(); never the body.',
    generic: false,
  });
});

test('keywords and globs are literal text', () => {
  const text =
    '## Payments\nPaths:**/pay/**, app/(shop)/**\nKeywords: sql`, public: true, gql`, `a,b`,\n  auth\n  **bold';
  expect(payments(text)).toMatchObject({
    paths: ['**/pay/**', 'app/(shop)/**'],
    keywords: ['sql`', 'public: true', 'gql`', 'a,b', 'auth', '**bold'],
  });
});

test.each([
  `## Not applicable\n${FENCE}\nPayments: N/A — it is free.\nPII: N/A — none.\n${FENCE}`,
  '## Not Applicable\n- **Payments** — it is\n  free.\n- PII: none',
  '## Payments\nN/A: it is free.',
  '## Payments — n/a - it is free.',
])('%j exempts a category', (text) => {
  expect(payments(text)).toEqual({
    name: 'Payments',
    paths: [],
    keywords: [],
    notApplicable: 'it is free.',
    generic: false,
  });
});

test.each([
  ['', 'c.md: Payments has no paths or keywords, so the generic ones are used.'],
  ['## Payments\nPaths: TBD\nKeywords: N/A', 'c.md: Payments has no paths'],
  ['## Not applicable\nPayments will come next year.', 'c.md: Payments has no paths'],
  [`## Not applicable\n${FENCE}\n# Payments: N/A — free\n${FENCE}`, 'c.md:3: the N/A line for Payments is a comment'],
  ['## Payments\n## Crypto\nPaths: keys/**', 'c.md:3: this names none of the six categories'],
])('%j leaves the generic signals, and says so', (text, warning) => {
  expect(payments(text)).toEqual({ ...CATEGORIES[1], checklist: undefined, generic: true });
  expect(read(text).warnings).toContainEqual(expect.stringContaining(warning));
});

test('signals outrank an N/A line', () => {
  const { categories, warnings } = read('## Payments\nPaths: bills/**\n## Not applicable\nPayments: N/A — free');
  expect(categories[1]).toEqual({ name: 'Payments', paths: ['bills/**'], keywords: [], generic: false });
  expect(warnings).toContain('c.md:4: Payments is marked N/A but has signals, so it applies.');
});

test('any text gives six categories, each with a signal or a reason, whatever the line ends', () => {
  const pieces = [
    ...NAMES,
    '\n',
    '\n## ',
    '\nPaths: ',
    '\nKeywords: ',
    ': N/A',
    FENCE,
    ',',
    '`',
    '**',
    '  ',
    '{',
    '#',
    'x',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { size: 'medium' }), (parts) => {
      const text = parts.join('');
      const { categories } = read(text);
      expect(categories.map(({ name }) => name)).toEqual(NAMES);
      for (const { paths, keywords, notApplicable } of categories) {
        expect([...paths, ...keywords]).not.toContain('');
        expect(paths.length + keywords.length > 0).toBe(!notApplicable);
      }
      expect(read(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(read(text));
    }),
    { seed: 1, numRuns: 300 },
  );
});
