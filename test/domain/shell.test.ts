// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's expansions
import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseShell, simpleCommands } from '../../src/domain/shell.ts';
import { shellWord } from '../../src/domain/text.ts';

const commands = (text: string) => simpleCommands(text).map((words) => words.join('·'));

test.each([
  ['a b && c || d | e |& f; g & h\ni', ['a·b', 'c', 'd', 'e', 'f', 'g', 'h', 'i']],
  [`a 'b; c' "d && \\"e\\"" f\\ g '' $'h\\ti'`, ['a·b; c·d && "e"·f g··h\ti']],
  ['a \\\n  b # c; d\ne#f', ['a·b', 'e#f']],
  ['A=1 B="x y" a C=2', ['a·C=2']],
  ['a >out 2>&1 <in b &>>log', ['a·b']],
  ['(a; (b)) && { c; }', ['a', 'b', 'c']],
  ['a "$(b ")" $(c))" `d`', ['c', 'b·)·$(c)', 'd', 'a·$(b ")" $(c))·`d`']],
  ["a '$(b)' ${x:-$(c)} $((1 << 2)) $", ['c', 'a·$(b)·${x:-$(c)}·$((1 << 2))·$']],
  ['diff <(a) <(b)', ['a', 'b', 'diff·<(a)·<(b)']],
  ['a <<E && b\nno $(c)\nE\nd', ['c', 'a', 'b', 'd']],
  ["a <<-'E' <<F\n\t$(no)\n\tE\nno\nF\nb", ['a', 'b']],
  ['if ! a; then b; elif c; then { d; }; else e; fi', ['a', 'b', 'c', 'd', 'e']],
  ['while a; do b done; done', ['a', 'b·done']],
  ['(case $x in a|b) c;;\n (./no) d;; esac); e', ['case·$x·in', 'c', 'd', 'e']],
  ['f() { a; }\nfunction g {\n b\n}\nf', ['a', 'b', 'f']],
  ['x=(./no\n ./nor); ((i++)); a', ['a']],
  ['a "unclosed; b', ['a·unclosed; b']],
])('%j', (text, expected) => {
  expect(commands(text)).toEqual(expected);
});

test('the tree keeps subshells, assignments and here-documents', () => {
  expect(parseShell('(A=1 a <<E\nbody\nE\n)')).toEqual([
    {
      kind: 'subshell',
      body: [
        {
          kind: 'command',
          keywords: [],
          assignments: [{ name: 'A', value: ['1'] }],
          words: [['a']],
          redirections: [{ operator: '<<', target: ['body\n'] }],
        },
      ],
    },
  ]);
});

test.each(['(', '$(', '"$(', '${', '{ ', '((', '`', '<<a\n', 'a', '1', ' ', ';; ', 'if ', 'x=('])(
  'a command before a long run of %j is found',
  (unit) => {
    expect(commands(`first\n${unit.repeat(20_000)}`)[0]).toBe('first');
  },
);

test('quoted words come back whole, whatever joins their commands', () => {
  const command = fc.array(fc.string({ unit: 'binary-ascii' }), { maxLength: 4 }).map((args) => ['x', ...args]);
  fc.assert(
    fc.property(fc.array(command), fc.constantFrom(';', ' && ', '||', '|', '\n'), (script, joint) => {
      expect(simpleCommands(script.map((words) => words.map(shellWord).join(' ')).join(joint))).toEqual(script);
    }),
    { seed: 1 },
  );
});

test('words are split and unquoted as bash does it', () => {
  const piece = fc.constantFrom(
    'a',
    ' ',
    '\\ ',
    '\\\\',
    '\\\n',
    "'b \\'",
    '"c\\"\\d \'"',
    '""',
    "\\'",
    'e#',
    '"\\$"',
    '=',
  );
  const lines = fc.sample(fc.array(piece), { seed: 1, numRuns: 200 }).map((pieces) => `say x ${pieces.join('')} y`);
  const script = `say() { printf '%s·' say "$@"; echo; }\n${lines.join('\n')}`;
  const printed = execFileSync('bash', ['--norc', '-c', script], { encoding: 'utf8', env: { PATH: process.env.PATH } });
  expect(commands(lines.join('\n')).join('·\n')).toBe(printed.replace(/·\n$/, ''));
});

test('any text is read to its end', () => {
  const piece = fc.constantFrom(
    ...'a $ ( ) { } ` " \' \\ < > << ; & | = # case in if () 1'.split(' '),
    ' ',
    '\n',
    '\r',
  );
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 30, size: 'max' }),
      (pieces) => commands(`first\n${pieces.join('')}`)[0] === 'first',
    ),
    { seed: 1, numRuns: 5000 },
  );
});
