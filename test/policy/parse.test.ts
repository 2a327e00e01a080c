import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { z } from 'zod';
import { parsePolicy } from '../../src/policy/parse.ts';
import { readYaml } from '../../src/policy/yaml.ts';
import { refusalOf } from './refusal.ts';

const parse = (text: string) => parsePolicy('plimsoll.yaml', text);
const refusal = (text: string) => refusalOf('plimsoll.yaml', text);
const names = (text: string) => parse(text).checks.map(({ name }) => name);

describe('reading', () => {
  test('only checks is needed', () => {
    expect(parse('checks: [npm test]')).toMatchObject({
      checks: [{ name: 'npm test', run: 'npm test', needs: [], env: {}, timeoutMs: 1_800_000 }],
      jobs: 1,
      reports: 'Logs/Verify',
      warnings: [],
    });
  });

  test("a check has its own timeout, or else the policy's", () => {
    const { checks } = parse('timeout: 90s\nchecks: [a, {run: b, timeout: 1h}]');
    expect(checks.map(({ timeoutMs }) => timeoutMs)).toEqual([90_000, 3_600_000]);
  });

  test('CRLF, a BOM and letter case in keys change nothing, but names under env keep theirs', () => {
    const policy = parsePolicy(
      'Plimsoll.YML',
      '\ufeffChecks:\r\n  - RUN: a\r\n    Env: {Run: x, run: y}\r\nISSUEPREFIX: OAK\r\n',
    );
    expect(policy).toEqual(parse('checks: [{run: a, env: {Run: x, run: y}}]\nissuePrefix: OAK'));
    expect(policy.checks[0]?.env).toEqual({ Run: 'x', run: 'y' });
  });

  test('a key with no value is absent', () => {
    expect(parse('base: ""\nsecurity:\nsetup:\nchecks:\n  - run: a\n    when:\n')).toEqual(parse('checks: [a]'));
  });

  test('text that looks like a number or a boolean stays as it was written', () => {
    expect(parse('base: 1.10\nchecks: [true, {run: a, env: {V: 3.10, D: True, E: ""}}]')).toMatchObject({
      base: '1.10',
      checks: [{ run: 'true' }, { env: { V: '3.10', D: 'True', E: '' } }],
    });
  });

  test.each([
    ['true', 'Logs/Verify'],
    ['False', null],
    ['./audit//verify/', 'audit/verify'],
  ])('reports: %s', (written, folder) => {
    expect(parse(`checks: [a]\nreports: ${written}`).reports).toBe(folder);
  });

  test('aliases and merges are followed', () => {
    const { checks } = parse('checks:\n- &one {run: a, cwd: web/, when: &g [x]}\n- {run: b, <<: *one, inputs: *g}');
    expect(checks[1]).toMatchObject({ run: 'b', cwd: 'web', when: ['x'], inputs: ['x'] });
  });

  test('every check gets a distinct name on one line', () => {
    expect(names('checks: [a, a, {name: a (2), run: b}, a, "x\\n  y"]')).toEqual([
      'a',
      'a (3)',
      'a (2)',
      'a (4)',
      'x y',
    ]);
    expect(names('checks: [a, {name: a, run: b}]')).toEqual(['a (2)', 'a']);
  });

  test('needs may point forwards, meet again and form a long chain', () => {
    const chain = Array.from({ length: 12_000 }, (_, n) => `- {run: c${n}, needs: [c${n + 1}, end]}\n`).join('');
    expect(names(`checks:\n${chain}- c12000\n- end`)).toHaveLength(12_002);
  });

  test('any schema serves as the guide, with records of objects too', () => {
    const schema = z.strictObject({ agents: z.record(z.string(), z.strictObject({ use: z.string() })).optional() });
    expect(readYaml('f', 'Agents: {Mine: {USE: x}}', schema).value).toEqual({ agents: { Mine: { use: 'x' } } });
    expect(() => readYaml('f', 'agents:\n  a:\n    sue: x', schema)).toThrow(
      "f:3: unknown key 'sue' in 'agents.a'. Did you mean 'use'?",
    );
  });
});

describe('refusing', () => {
  test.each([
    ['', 1, 'no checks configured. List the commands'],
    ['# nothing yet\n', 1, 'no checks configured'],
    ['base: main\nchecks:\n', 2, 'no checks configured'],
    ['base: main\nchecks: []', 2, 'no checks configured'],
    ['checks:\n  - # later\n', 1, 'no checks configured'],
    ['checks:\n  - a\n  - # later\n', 3, "'checks[1]' is empty"],
    ['checks:\n  - "# later"', 2, 'only a comment'],
    ['checks:\n  - run: |\n      # one\n\n      # two', 2, 'only a comment'],
    ['checks:\n  - <your test command>', 2, 'only a placeholder'],
    ['checks: [" "]', 1, 'must not be empty'],
    ['base: main\nchekcs: [a]', 2, "unknown key 'chekcs'. Did you mean 'checks'?"],
    ['checks:\n  - run: a\n    timout: 1m', 3, "unknown key 'timout' in 'checks[0]'. Did you mean 'timeout'?"],
    ['checks:\n  - rnu: a', 2, "Did you mean 'run'?"],
    ['checks: [a]\napprovals:\n  unatended:', 3, "Did you mean 'unattended'?"],
    ['checks: [a]\nbanana: 1', 2, "The keys here are 'base', "],
    ['checks: [a]\n__proto__: {jobs: 2}', 2, "unknown key '__proto__'"],
    ['checks: [a]\nChecks: [b]', 2, "duplicate key 'checks', first set on line 1"],
    ['checks:\n  - run: a\n    env: {A: 1, A: 2}', 3, "duplicate key 'A'"],
    ['checks:\n\t- a', 2, 'Indent with spaces'],
    ['checks: [a\n', 1, 'not valid YAML'],
    ['checks: [a]\n---\nchecks: [b]', 2, 'a second YAML document'],
    ['checks:\n  - echo a: b', 2, 'in quotes'],
    ['checks:\n  - run: echo a: b', 2, 'in quotes'],
    ['checks:\n  - [ -f x ]', 2, 'reads it as a list. If it is text, put the whole value in quotes'],
    ['checks: [a]\nsetup:\n  - echo a: b', 3, 'reads it as a map'],
    ['checks:\n  - ! grep -r TODO src', 2, "leading '!'"],
    ['checks:\n  - run: a\n    when: *.ts', 3, 'For a glob'],
    ['- npm test', 1, 'the policy must be a map of keys'],
    ['checks: npm test', 1, "'checks' must be a list"],
    ['checks:\n  - name: a', 2, "'checks[0].run' is missing"],
    ['checks:\n  - run: a\n    timeout: 20', 3, 'a duration with its unit'],
    ['checks: [a]\ntimeout: 99d', 2, 'at most 24d'],
    ['checks:\n  - run: a\n    when: []', 3, 'must not be an empty list'],
    ['checks:\n  - run: a\n    inputs: []', 3, 'must not be an empty list'],
    ['checks:\n  - run: a\n    cwd: ../x', 3, 'inside the repository'],
    ['checks:\n  - run: a\n    cwd: /etc', 3, 'inside the repository'],
    ['checks: [a]\nreports: /tmp/x', 2, 'inside the repository'],
    ['checks:\n  - run: a\n    env:\n      A-B: 1', 4, 'letters, digits and _'],
    ['checks: [a]\njobs: 0', 2, "'jobs' must be at least 1"],
    ['checks: [a]\njobs: 1.5', 2, 'a whole number'],
    ['checks: [a]\nqa: yes', 2, "'qa' must be true or false"],
    ['checks: [a]\ntier: huge', 2, 'one of: quick, standard, heavy'],
    ['checks: [a]\nreports: off', 2, 'Write true or false'],
    ['checks: [a]\ngates:\n  - nonesuch', 3, "unknown gate 'nonesuch'. This release has "],
    ['checks:\n- {name: x, run: a}\n- {name: x, run: b}', 3, "two checks are named 'x'"],
    ['checks:\n- {name: build, run: a}\n- {run: b, needs: biuld}', 3, "Did you mean 'build'?"],
    ['checks:\n- {run: a, needs: b}\n- {run: b, needs: a}', 3, "cycle: 'a' needs 'b' needs 'a'"],
    ['checks:\n- {run: a, needs: a}', 2, "cycle: 'a' needs 'a'"],
    ['checks:\n- &a {<<: *a}', 2, 'inside its own anchor'],
  ])('%j on line %i: %s', (text, line, cause) => {
    expect(refusal(text)).toContain(`plimsoll.yaml:${line}: `);
    expect(refusal(text)).toContain(cause);
  });

  test('a policy over 1 MB, counted in bytes', () => {
    expect(refusal(`checks: [a]\n# ${'é'.repeat(600_000)}`)).toContain('1 MB');
  });

  test('aliases that multiply', () => {
    const doubling = Array.from({ length: 40 }, (_, n) => `- &a${n + 1} {<<: [*a${n}, *a${n}]}\n`).join('');
    expect(refusal(`checks:\n- &a0 {run: a}\n${doubling}`)).toContain('too large');
    expect(refusal(`checks:\n- &a ${'x'.repeat(100_000)}\n${'- *a\n'.repeat(500)}`)).toContain('too large');
    expect(refusal(`checks:\n- &a x\n${'- *a\n'.repeat(2000)}`)).toContain('more than 1000 aliases');
  });

  test('nesting without end', () => {
    expect(refusal(`checks: ${'['.repeat(20_000)}${']'.repeat(20_000)}`)).toContain('nested too deeply');
  });

  test('without repeating terminal escapes', () => {
    expect(refusal('"\\e[31mred": 1')).toContain("unknown key 'red'");
  });
});

describe('properties', () => {
  test('commands come back as they were written, in order, under distinct names', () => {
    const command = fc.string().map((rest) => `x${rest}`.trim());
    fc.assert(
      fc.property(fc.array(command, { minLength: 1 }), (commands) => {
        const { checks } = parse(stringify({ checks: commands }));
        expect(checks.map(({ run }) => run)).toEqual(commands);
        expect(new Set(checks.map(({ name }) => name)).size).toBe(commands.length);
      }),
      { seed: 1 },
    );
  });

  test('any text is read, or refused with a line', () => {
    const pieces = 'checks:|run:|env:|needs:|<<:|a|1|~|\n|\n  |- | |[|]|{|}|,|&a |*a|!|"|#|? |: |\t'.split('|');
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 14 }), (parts) => {
        expect(refusal(`checks: ${parts.join('')}`) ?? 'read').toMatch(/^read$|^plimsoll\.yaml:[1-9]\d*: [^\n]+$/);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});
