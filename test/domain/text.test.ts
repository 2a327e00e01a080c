import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { formatDuration, parseDuration } from '../../src/domain/duration.ts';
import { type Hold, readAnswer } from '../../src/domain/hold.ts';
import { issueFor } from '../../src/domain/issue.ts';
import { codeBlock, escapeMarkdown, inlineCode, table } from '../../src/domain/markdown.ts';
import { plain, shellWord } from '../../src/domain/text.ts';

const PIECES = [
  '`',
  '```',
  '|',
  '\\',
  '*',
  '_',
  '[a](b)',
  '<b>',
  '@a',
  '#1',
  'http://a.b',
  '\n',
  ' ',
  'a',
  '\u001b[31m',
  '\u001b',
  '\r',
  "'",
  '$(a)',
  '&lt;',
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(''));
const seeded = { seed: 1, numRuns: 500 };

test('no text becomes markup, a mention or another cell', () => {
  const markdown = new MarkdownIt({ html: true });
  const tags = (text: string) =>
    markdown
      .render(text)
      .match(/<\/?\w+/g)
      ?.join('');
  const property = fc.property(hostile, (text) => {
    expect(tags(`a ${escapeMarkdown(text)}`)).toBe('<p</p');
    expect(markdown.render(escapeMarkdown(text))).not.toMatch(/@a|#1|:\/\//);
    expect(tags(codeBlock(text))).toBe('<pre<code</code</pre');
    expect(tags(table(['a', 'b'], [[inlineCode(text), 'x']]))).toContain(
      '<tbody<tr<td<code</code</td<td</td</tr</tbody',
    );
    expect(plain(text)).not.toContain('\u001b');
  });
  fc.assert(property, seeded);
});

test('a quoted word reaches a shell as it is', () => {
  const words = fc.sample(hostile, seeded);
  expect(execFileSync('bash', ['-c', `printf '%s\\0' ${words.map(shellWord).join(' ')}`]).toString()).toBe(
    `${words.join('\0')}\0`,
  );
});

test('no payload makes the reader of answers throw, or passes for an answer without naming an option', () => {
  const hold = { id: 'h', options: [{ name: 'approve', decision: true }], unattended: false } as Hold;
  fc.assert(
    fc.property(fc.jsonValue(), (payload) => typeof readAnswer(payload, hold) === 'string'),
    seeded,
  );
  expect(readAnswer({ option: 'approve' }, hold)).toMatchObject({ option: 'approve', via: 'signal' });
  expect(readAnswer({ option: 'approve', via: 'unattended' }, hold)).toContain('forbids');
  expect(readAnswer({ option: 'approve', hold: 'earlier' }, hold)).toContain('another hold');
});

test.for([
  ['feature/oak-12-add-cache', 'OAK-12'],
  ['fix-2-bugs-ENG-40', 'ENG-40'],
  ['user/a1b-7_thing', 'A1B-7'],
  ['issue-57-change-it', 'ISSUE-57'],
  ['fix/404-page', 'fix-404-page'],
  ['release-1.2', 'release-1.2'],
  ['add-2fa', 'add-2fa'],
  ['deps/a$b', 'deps-a-b'],
])('the branch %s has the issue %s', ([branch = '', issue]) => {
  expect(issueFor({ branch, commit: 'abc' })).toBe(issue);
});

test('a prefix picks among ids, and a duration needs its unit', () => {
  expect(issueFor({ branch: 'utf-8-oak-3', commit: 'abc' }, { prefix: 'OAK' })).toBe('OAK-3');
  expect(['90s', '1H 30m', '90', '-1s'].map(parseDuration)).toEqual([90_000, 5_400_000, undefined, undefined]);
  expect([840, 1250, 59_990, 90_000, 7_200_000].map(formatDuration)).toEqual(['840ms', '1.3s', '1m', '1m30s', '2h']);
});
