import { expect, test } from 'vitest';
import { Anchors, stands } from '../../src/agents/anchors.ts';

const files = (texts: Record<string, string>) => ({
  list: async () => Object.keys(texts),
  read: async (path: string) => texts[path],
});
const CODE = 'function f() {\n  const key = "hunter22";\n  return  key;\n}\n';
const anchors = new Anchors({
  head: files({ 'a.js': CODE }),
  removed: async (file) => new Map(file === 'gone.js' ? [[9, 'check(user);']] : []),
  mask: async (text) => text.replace('hunter22', '***'),
});

test.for([
  ['a.js', 3, 'return key', undefined],
  ['a.js', 2, 'const key = "***"', undefined],
  ['a.js', 3, 'return key;\n}', undefined],
  ['gone.js', 9, 'check(user)', undefined],
  ['a.js', 2, 'return key', 'line 3'],
  ['a.js', 1, 'const key = "hunter22";\nreturn key;', 'line 2'],
  ['a.js', 3, 'return value', 'does not stand'],
  ['a.js', 50, 'nowhere', 'has 4 lines'],
  ['b.js', 1, 'f', 'no such file'],
] as const)('%s:%i quoting %j', async ([file, line, quote, complaint]) => {
  expect(await anchors.check([{ file, line, quote }])).toEqual(complaint ? [expect.stringContaining(complaint)] : []);
});

test('code still stands when it moves or is indented, and not when a line beside it changes', async () => {
  const text = Array.from({ length: 20 }, (_, line) => `line ${line + 1}`).join('\n');
  const within = new Anchors({ head: files({ a: text }), removed: async () => new Map(), mask: async (same) => same });
  const code = await within.codeAt({ file: 'a', line: 10, quote: 'line 10' });
  const after = [`new\n${text}`, text.replaceAll('line', '  line'), text.replace('line 9', 'guard\nline 9'), ''];
  expect(await Promise.all(after.map((a) => stands(code, files({ a }))))).toEqual([true, true, false, false]);
});
