import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { MethodKeys } from '../../src/policy/method-keys.ts';
import { readSections } from '../../src/policy/method-lines.ts';
import { parsePolicy } from '../../src/policy/parse.ts';
import { refusalOf } from './refusal.ts';

const FILE = 'method.config.md';
const parse = (text: string) => parsePolicy(FILE, text);
const fence = (body: string, language = '') => `\`\`\`${language}\n${body}\n\`\`\`\n`;
const gate = (body: string) => `## Pre-Deploy Gate\n${fence(body, 'bash')}`;
const withKeys = (keys: string) => parse(`${keys}\n${gate('true')}`);
const commands = (text: string) => parse(text).checks.map(({ run }) => run);

const cases: { name: string; text: string; expect: object }[] = parseYaml(
  readFileSync(new URL('method-config.cases.yaml', import.meta.url), 'utf8'),
);

describe.each(cases)('$name', ({ text, expect: expected }) => {
  test.each([
    ['as written', text],
    ['with a BOM and CRLF', `\ufeff${text.replace(/\r?\n/g, '\r\n')}`],
    [
      'in upper case',
      text.replace(/Integration branch|Require QA review|Pre-Deploy Gate/g, (key) => key.toUpperCase()),
    ],
  ])('%s', (_, variant) => {
    const { base, qa, checks } = parsePolicy('Method.Config.MD', variant);
    expect({ base, qa, commands: checks.map(({ run }) => run) }).toEqual(expected);
  });
});

describe('keys', () => {
  test('each has its place in the policy', () => {
    const keys = fence(`Migration dir: db/migrations/
      Security categories: docs/security.md
      Security gate report path: Audit/
      Project display name: Oak: the app
      Issue prefix: OAK
      Team name: ignored`);
    expect(withKeys(keys)).toMatchObject({
      base: undefined,
      migrations: { dir: 'db/migrations' },
      security: { categories: 'docs/security.md', reports: 'Audit', project: 'Oak: the app' },
      issuePrefix: 'OAK',
    });
  });

  test.each([
    '`dev` \\| `main`',
    '_(your trunk)_',
    '(none)',
    'e.g. `dev`',
    'path',
    '`XXX`',
    'YourTeam',
    'your-branch',
    '00000000-0000-0000-0000-000000000000',
    '',
  ])('the placeholder %j is unset', (value) => {
    expect(withKeys(`| **Integration branch** | ${value} | note |`).base).toBeUndefined();
  });

  test.each([
    ['a note after a cell', '| **Integration branch** | `dev` _(for (now))_ |', 'dev'],
    ['a comment in a cell', '| **Integration branch** | <!-- was main --> dev |', 'dev'],
    ['an empty fenced line', `${fence('Integration branch: # none')}| **Integration branch** | dev |`, 'dev'],
    ['a second fenced line', fence('Integration branch:\nIntegration branch: b'), undefined],
    ['a key that is not bold', '| Integration branch | dev |', undefined],
    ['a line outside a fence', 'Integration branch: dev', undefined],
    ['an indented fence', '  ```\n  Integration branch: dev\n  ```', undefined],
    ['a fence in a comment', `<!--\n\n${fence('Integration branch: dev')}-->`, undefined],
  ])('%s', (_, text, base) => {
    expect(withKeys(text).base).toBe(base);
  });

  test('two values that disagree give a warning, and two that agree give none', () => {
    const row = '| **Integration branch** | dev |\n';
    expect(withKeys(row + fence('Integration branch: main')).warnings).toEqual([
      "method.config.md:1: 'Integration branch' is 'dev' here, but 'main' on line 3 is used. Keep only one.",
    ]);
    expect(withKeys(row + fence('Integration branch: `dev`')).warnings).toEqual([]);
  });

  test('any key and any cell can be looked up', () => {
    const keys = new MethodKeys(readSections('| **Execution** | classifier | | `medium` |'));
    expect(keys.cells('execution').slice(0, 3)).toEqual(['classifier', '', 'medium']);
  });
});

describe('commands', () => {
  test.each([
    ['a ||\n  b |\n\n  # why\n  c', ['a || b | c']],
    ['## not a heading\na', ['a']],
    ['a # then b &&\nb', ['a # then b &&', 'b']],
    ['a # see C:\\\nb', ['a # see C:\\', 'b']],
    ['a && # first\nb', ['a && b']],
    ['echo "x # y" &&\nb', ['echo "x # y" && b']],
    ['echo \\\\\nb', ['echo \\\\', 'b']],
    ['a \\\n\nb', ['a', 'b']],
    ['grep "<!--" x\nb\ngrep -e "-->" x', ['grep "<!--" x', 'b', 'grep -e "-->" x']],
  ])('%j', (body, expected) => {
    expect(commands(gate(body))).toEqual(expected);
  });

  test.each(['Comments open with `<!--`.', 'A stray <!-- in prose.'])('%j hides no check', (prose) => {
    expect(commands(`${gate('a')}${prose}\n\n${fence('b', 'Shell')}\nx --> y`)).toEqual(['a', 'b']);
  });

  test('a lone cd or export runs, with a warning', () => {
    const { checks, warnings } = parse(gate('cd web\nexport A=1\ncd web && a'));
    expect(checks).toHaveLength(3);
    expect(warnings).toEqual([
      expect.stringContaining("method.config.md:3: 'cd web' has no effect"),
      expect.stringContaining("method.config.md:4: 'export A=1' has no effect"),
    ]);
  });

  test('a fence that looks like checks and is not run gives a warning', () => {
    const { checks, warnings } = parse(`${gate('a')}${fence('b')}  \`\`\`bash\n  c\n  \`\`\`\n${fence('d', 'text')}`);
    expect(checks).toHaveLength(1);
    expect(warnings).toEqual([expect.stringContaining(':5: this fence is not run'), expect.stringContaining(':8: ')]);
  });
});

test.each([
  ['', 1, 'no checks configured'],
  [`\n${gate('# none yet')}`, 2, 'no checks configured'],
  [`## Pre-Deploy Gate (old)\n${fence('a', 'bash')}`, 1, "under the heading '## Pre-Deploy Gate'"],
  [gate('<your test command>'), 3, 'only a placeholder'],
  [gate('a\nb &&'), 4, 'ends in an operator'],
  ['## Pre-Deploy Gate\n```bash\na\n\nSome prose.', 2, 'never closed'],
  [`${gate('a')}| **Require QA review** | yes |`, 5, "'Require QA review' must be true or false"],
  [`${gate('a')}| **Migration dir** | ../db |`, 5, "'Migration dir' must be a relative path"],
])('%j is refused on line %i: %s', (text, line, cause) => {
  expect(refusalOf(FILE, text)).toContain(`${FILE}:${line}: `);
  expect(refusalOf(FILE, text)).toContain(cause);
});

test.each(['<!-- ', ' ', '`', '_(', '| **', '\\', 'a &&\n', '```\n', 'k: v\n'])('a long run of %j is read', (unit) => {
  const run = unit.repeat(200_000 / unit.length);
  expect(commands(`${gate('a')}## Other\n| **Key** | ${run} |\n${run}\n${fence(`Key: ${run}`)}`)).toEqual(['a']);
});

test('prose around the fences never adds, drops or reorders a command', () => {
  const command = fc.stringMatching(/^x[a-z]{0,5}( [a-z=]{1,4}){0,2}$/);
  const prose = fc.constantFrom('', 'Run `these`.', '### More', `<!--\n${fence('no', 'bash')}-->`, fence('no', 'text'));
  fc.assert(
    fc.property(fc.array(fc.tuple(prose, command), { minLength: 1 }), (blocks) => {
      const body = blocks.map(([before, run]) => `${before}\n${fence(run, 'bash')}`).join('');
      expect(commands(`## Pre-Deploy Gate\n${body}`)).toEqual(blocks.map(([, run]) => run));
    }),
    { seed: 1 },
  );
});
