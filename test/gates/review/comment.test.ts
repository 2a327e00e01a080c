import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { type Review, renderComment } from '../../../src/gates/review/comment.ts';
import { MEMO_CHARACTERS, readMemo, writeMemo } from '../../../src/gates/review/memo.ts';
import { BASE, COMMIT, candidate, reviewOf, SEEDED } from './samples.ts';

const site = 'https://forge.example/acme/shop';
const markdown = new MarkdownIt({ html: true, linkify: true });
markdown.linkify.set({ fuzzyLink: false });

test('a link goes to the reviewed commit, and for a removed line to the merge base under the old name', () => {
  const standing = [
    candidate({ file: 'a (é)#.md', line: 3 }),
    candidate({ source: 'old.ts', removed: true, level: 'Important' }),
  ];
  const body = renderComment(reviewOf({ standing }), { site, head: COMMIT });
  expect(body).toContain(
    `Critical \\[X\\] [\`a (é)#.md:3\`](${site}/blob/${COMMIT}/a%20%28%C3%A9%29%23.md?plain=1#L3)`,
  );
  expect(body).toContain(`Important \\[X\\] [\`old.ts:1\`](${site}/blob/${BASE}/old.ts?plain=1#L1) (removed)`);
  expect(body).not.toMatch(/moved on|New:|Left out/);
});

test("whatever an agent or a file's name says, the comment has the same markup, and mentions nobody", () => {
  const pieces = [
    '@octo',
    '![x](http://e.example/x)',
    '<img src=x>',
    '<!--',
    '-->',
    '`',
    '```',
    '\n\n# ',
    '**',
    '_',
    '](',
    '\\',
    '#12',
    '|',
    ' ',
    'a',
    '&#64;octo',
    'www.e.example',
    '~~',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join('').trim() || 'a');
  const htmlOf = (title: string, rationale: string, file: string) => {
    const one = candidate({ title, rationale, file, tag: title });
    const review = reviewOf({
      standing: [one],
      defeated: [{ ...one, basis: rationale }],
      unread: [file],
      misread: [{ file, is: 'added' }],
    });
    const earlier = { commit: BASE, panel: 'code', findings: [['other', title] as [string, string]] };
    return markdown.render(renderComment(review, { site, earlier }));
  };
  const tagsIn = (html: string) => html.match(/<\/?[\w!]+/g);
  const property = fc.property(text, text, text, (...texts) => {
    const html = htmlOf(...texts);
    expect(tagsIn(html)).toEqual(tagsIn(htmlOf('a', 'a', 'a')));
    expect(html.replace(/<code>.*?<\/code>/g, '')).not.toMatch(/@\w|#12/);
  });
  fc.assert(property, SEEDED);
});

test('what is new or gone is marked against the same panel only, and never by a review that read nothing', () => {
  const [stays, goes, comes] = ['stays', 'goes', 'comes'].map((key) => candidate({ key, title: key }));
  const earlier = readMemo(`${writeMemo(reviewOf({ commit: BASE, standing: [stays, goes] } as Review))}\r\nText`);
  const marks = (more: object) =>
    renderComment(reviewOf({ standing: [stays, comes], ...more } as Review), { earlier }).match(/.*(New|Gone).*/g);
  expect(marks({})).toEqual([
    expect.stringMatching(/New.*comes/),
    '### Gone since the review of bbbbbbb',
    '- Gone: a.ts: goes',
  ]);
  expect(marks({ panel: 'formal' })).toBeNull();
  expect(marks({ skipped: 'trivial', standing: [] })).toBeNull();
  for (const damaged of ['', 'e30=', '!!!']) expect(readMemo(`<!-- plimsoll:review ${damaged} -->`)).toBeUndefined();
});

test("it fits GitHub's limit with its memo, keeps the first findings, and counts what it left out", () => {
  const size = (max: number) => fc.integer({ min: 1, max });
  const property = fc.property(
    size(500),
    size(300),
    size(2000),
    fc.constantFrom('a', '@', '語', '"'),
    (many, short, long, letter) => {
      const standing = Array.from({ length: many }, (_, n) =>
        candidate({
          key: String(n).padStart(10),
          line: n + 1,
          title: letter.repeat(short),
          rationale: `WHY${letter.repeat(long)}`,
        }),
      );
      const review = reviewOf({ standing });
      const [memo, body] = [writeMemo(review), renderComment(review, { site })];
      expect(memo.length).toBeLessThan(MEMO_CHARACTERS);
      expect(`${memo}\n${body}`.length).toBeLessThanOrEqual(65_536);
      const said = (pattern: RegExp) => Number(pattern.exec(body)?.[1] ?? 0);
      const lines = [...body.matchAll(/#L(\d+)/g)].map(([, line]) => Number(line));
      expect(lines).toEqual(standing.slice(0, many - said(/the last (\d+)/)).map(({ line }) => line));
      expect(body.split('WHY').length - 1).toBe(lines.length - said(/the reasoning of (\d+)/));
    },
  );
  fc.assert(property, { ...SEEDED, numRuns: 25 });
});
