import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failureToStart } from '../../../../src/gates/adherence/runner/diagnostics.ts';
import { findingsOf } from '../../../../src/gates/adherence/runner/findings.ts';
import { OUTPUTS } from '../cases.ts';

const PATHS = [
  ...['tests/test_rules.py', 'tests/rules.test.js', 'pkg/fare/fare_test.go', 'a/twin.go', 'b/twin.go', 'AGENTS.md'],
  ...['app.py', 'a.ts', 'b.js', 'lib.rs'].map((name) => `src/${name}`),
];
const declaration = { command: 'make rules', file: 'AGENTS.md', line: 4 };
const read = (output: string) => findingsOf({ declaration, reason: 'exited 1', output, dir: '/project', paths: PATHS });
const places = (output = '') => read(output).map(({ test, file, line }) => `${test} @ ${file}:${line}`);

const PYTEST = [
  'tests/test_rules.py::test_no_print @ tests/test_rules.py:7',
  'tests/test_rules.py::TestLayers::test_order[1] @ tests/test_rules.py:12',
];
const RUFF = ['F401 @ src/app.py:1', 'F821 @ src/app.py:3'];
const GO = ['TestRound/up @ pkg/fare/fare_test.go:7'];

test.for(
  Object.entries({
    pytest: PYTEST,
    'pytest-short': PYTEST,
    ruff: RUFF,
    'ruff-concise': RUFF,
    go: GO,
    'go-v': GO,
    vitest: ['tests/rules.test.js > layers > point down @ tests/rules.test.js:3'],
    jest: ['layers › point down @ tests/rules.test.js:3'],
    eslint: ['no-debugger @ src/b.js:2'],
    tsc: ['TS2322 @ src/a.ts:2'],
    'cargo-test': ['rounds @ src/lib.rs:3'],
    'cargo-check': ['E0308 @ src/lib.rs:2'],
  }),
)('the output of %s', ([tool, expected]) => {
  expect(places(OUTPUTS[tool])).toEqual(expected);
});

test('plain lines count where they name a file of the commit', () => {
  const output =
    '12:30:01 starting\n./src/a.ts:9:console.log(x)\n/usr/lib/x.py:3: boom\nmake: *** [Makefile:2: rules] Error 1';
  expect(read(output)).toMatchObject([{ file: 'src/a.ts', line: 9, message: 'console.log(x)' }]);
});

test('what has no place, or several, stands on the declaration', () => {
  expect(places('no good')).toEqual(['make rules @ AGENTS.md:4']);
  expect(places('--- FAIL: TestTwin (0.00s)\n    twin.go:3: no')).toEqual(['TestTwin @ AGENTS.md:4']);
});

test('any mixture of outputs gives a blocking finding, and none outside the commit', () => {
  const lines = fc.array(fc.oneof(fc.constantFrom(...Object.values(OUTPUTS).join('\n').split('\n')), fc.string()));
  const property = fc.property(lines, (output) => {
    const findings = read(output.join('\n'));
    expect(findings).not.toEqual([]);
    for (const { severity, file } of findings)
      expect([severity, PATHS.includes(`${file}`)]).toEqual(['blocking', true]);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test("a wrapper's missing tool is told from a failed check", () => {
  expect(failureToStart('make: pytest: No such file or directory\nmake: *** [Makefile:2: x] Error 127')).toMatch(/127/);
  expect(failureToStart('/usr/bin/python3: No module named pytest')).toMatch(/pytest/);
  expect(Object.values(OUTPUTS).flatMap((output) => failureToStart(output) ?? [])).toEqual([]);
});
