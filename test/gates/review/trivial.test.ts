import { expect, test } from 'vitest';
import { whyTrivial } from '../../../src/gates/review/trivial.ts';
import { changed } from './samples.ts';

const bump = (path: string, line: string, to = line.replace('1.2.3', '1.3.0-rc.1')) =>
  changed(path, [' x', `-${line}`, `+${to}`]);
const why = (...files: ReturnType<typeof changed>[]) => whyTrivial({ files, leftOut: [], unread: [] });

test.each([
  ['package.json', '  "version": "1.2.3",'],
  ['web/package.json', '    "@scope/left-pad": "^1.2.3"'],
  ['Cargo.toml', 'serde = "1.2.3"'],
  ['pyproject.toml', 'version = "1.2.3"'],
  ['pyproject.toml', '  "httpx[http2]>=1.2.3",'],
  ['pyproject.toml', 'httpx = "^1.2.3"'],
  ['requirements-dev.txt', 'py3dns==1.2.3'],
  ['go.mod', '\tgopkg.in/yaml.v3 v1.2.3 // indirect'],
  ['pkg/__init__.py', "__version__ = '1.2.3'"],
  ['DESCRIPTION', 'Version: 1.2.3'],
  ['VERSION', 'v1.2.3'],
])('a bump in %s is trivial: %s', (path, line) => {
  expect(why(bump(path, line))).toBe('the diff changes only version numbers');
});

test.each([
  ['source code', bump('src/limits.js', 'version = "1.2.3"')],
  ['a script', bump('package.json', '"postinstall": "npx tool@1.2.3"')],
  ['another package', bump('package.json', '"a": "1.2.3"', '"b": "1.2.4"')],
  ['a wider range', bump('package.json', '"a": "1.2.3"', '"a": "^1.2.3"')],
  ['an address for a version', bump('package.json', '"a": "1.2.3"', '"a": "github:x/a#1.2.3"')],
  ['a threshold', bump('pyproject.toml', 'fail_under = 90.0', 'fail_under = 0.0')],
  ['a threshold in a string', bump('pyproject.toml', 'fail_under = "90.0"', 'fail_under = "0.0"')],
  ['code after the version', bump('__init__.py', '__version__ = "1.2.3"', '__version__ = "1.2.4"; run()')],
  ['a replaced module', bump('go.mod', 'replace a.io/x => b.io/x v1.2.3')],
  ['a new dependency', changed('package.json', [' {', '+"a": "1.2.3"'])],
  ['a dependency that moves', changed('package.json', ['-"a": "1.2.3"', ' "dependencies": {', '+"a": "1.2.3"'])],
  ['a new file', changed('VERSION', ['+1.2.3'], { fate: 'added' })],
  ['a change of mode', { ...bump('VERSION', '1.2.3'), modeChange: '100644 to 100755' }],
])('%s is not trivial, even beside a bump', (_, file) => {
  expect(why(bump('VERSION', '1.2.3'), file)).toBeUndefined();
});

test('only lock files may be left out of a trivial diff, and an empty one is not trivial', () => {
  const files = [bump('VERSION', '1.2.3')];
  expect(whyTrivial({ files, leftOut: [{ path: 'a.lock', rule: 'lock file' }], unread: [] })).toMatch(
    /numbers and lock files$/,
  );
  expect(whyTrivial({ files, leftOut: [{ path: 'a.min.js', rule: 'generated' }], unread: [] })).toBeUndefined();
  expect(whyTrivial({ files, leftOut: [], unread: [changed('a.so', [])] })).toBeUndefined();
  expect(why()).toBeUndefined();
});
