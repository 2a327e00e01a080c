import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chooseRunner } from '../../../../src/gates/adherence/runner/choose.ts';
import { findRunners } from '../../../../src/gates/adherence/runner/find.ts';
import { inMemory, RUNNER_CASES } from '../cases.ts';

const find = (files: Record<string, string>) => findRunners(inMemory(files));
const commands = async (files: Record<string, string>) => (await find(files)).map(({ command }) => command);
const workflow = (job: string) => ({ '.github/workflows/ci.yml': `on: push\njobs:\n${job}` });

test.for(RUNNER_CASES)('$name', async ({ base, expect: { outcome, ...runner } }) => {
  const found = await find(base);
  expect(found).toMatchObject({ none: [], found: [runner], conflict: [{}, {}] }[outcome]);
});

describe('the instructions', () => {
  test.for([
    'Adherence: `make rules`',
    '- `make rules`: the mechanical adherence gate',
    '- **Adherence command:** `make rules`',
    'Our ADHERENCE GATE is `make rules`, and `make test` runs the tests.',
    '`make rules` is the project’s adherence check.',
    '- `make test` — unit tests\n- `make rules` — adherence gate',
    'Run `make test` for tests. Run `make rules` for adherence.',
    'Run `make rules` (the adherence gate) before you push.',
    'To check adherence, run `make rules`.',
    'Run `make rules` to verify adherence to the project rules.',
    'Run the adherence checks with `make rules`.',
    'Adherence is enforced by `make rules`.',
    'Never skip the adherence gate: `make rules`.',
    'The adherence command is\n`make rules`.',
    '`make lint` is not the adherence command. The adherence command is `make rules`.',
    'The adherence command is ~~`make lint`~~ `make rules`.',
    'After `make test`, the adherence gate is `make rules`.',
    'The adherence command is:\n\n```console\n$ make rules\nrules ok\n```',
    '```sh\nmake test   # unit tests\nmake rules  # adherence gate\n```',
    '```\n# Adherence\nmake rules\n\n# Tests\nmake test\n```',
    '## Adherence checks\n\nRun `make rules` before a review. See `make help` for more.',
    '## Adherence\n\n```sh\nmake rules\n```\n\nIt prints:\n\n```text\nok\n```',
    '| Command | Purpose |\n|---|---|\n| `make rules` | Runs the adherence checks |\n| `make quick` | Skips adherence |',
  ])('declare it: %j', async (text) => {
    expect(await commands({ 'agents.md': text })).toEqual(['make rules']);
  });

  test.for([
    'The adherence command was `make lint`.',
    'The old adherence command is `make lint`.',
    'Do not use `make lint` as the adherence command.',
    'For example, the adherence command is `make lint` in a C project.',
    'The adherence gate `make lint` was removed.',
    'Run `make lint` to check adherence to PEP 8.',
    'The adherence tests are in `tests/adherence/`.',
    'Adherence tests: `tests/test_rules.py`',
    'Mark adherence tests `@pytest.mark.adherence`.',
    '```md\nThe adherence command is `make lint`.\n```',
    '## Adherence to semver\n\n```sh\nmake release\n```',
    '## Adherence\n\nDo not run this:\n\n```sh\nmake lint\n```',
    'The adherence command is `npx plimsoll adherence`.',
  ])('do not: %j', async (text) => {
    expect(await commands({ 'AGENTS.md': text })).toEqual([]);
  });

  test('two commands in one sentence conflict, and a block of two is one script', async () => {
    expect(await commands({ 'AGENTS.md': 'The adherence checks are `make a` and `make b`.' })).toHaveLength(2);
    expect(await commands({ 'AGENTS.md': '# Adherence\n```sh\nmake a\nmake b\n```' })).toEqual(['make a\nmake b']);
  });
});

test("the policy's command outranks a conflict", async () => {
  const conflict = RUNNER_CASES.find(({ expect }) => expect.outcome === 'conflict')?.base;
  const policy = 'checks: [x]\nadherence:\n  run: ./rules\n';
  expect(await find({ ...conflict, 'plimsoll.yaml': policy })).toEqual([
    { command: './rules', file: 'plimsoll.yaml', line: 3 },
  ]);
});

test.for<[Record<string, string>, string[]]>([
  [{ Makefile: 'adherence:\n\t./rules\n' }, ['make adherence']],
  [{ Makefile: '## rules: adherence gate\n.PHONY: rules\nrules: build\n\t./rules\n' }, ['make rules']],
  [{ Makefile: '# Unit tests, and not the\n# adherence gate\nquick:\n\t./t\n' }, []],
  [{ Makefile: '# Adherence gate\n\nclean:\n\trm x\n# Adherence gate\nX := 1\n' }, []],
  [{ Makefile: 'adherence-report:\n\t./r\n' }, []],
  [{ Justfile: '[doc("Adherence gate")]\nrules level="1":\n  ./rules\n' }, ['just rules']],
  [{ 'package.json': '{"scripts":{"check:adherence":"x"}}', 'pnpm-lock.yaml': '' }, ['pnpm run check:adherence']],
  [{ 'package.json': '{"packageManager":"yarn@4.1.0","scripts":{"adherence":"x"}}' }, ['yarn run adherence']],
  [{ 'package.json': '{"scripts":{"adherence":"plimsoll adherence"}}' }, []],
  [{ '.gitlab-ci.yml': 'adherence:\n  script:\n    - ./a\n    - ./b\n' }, ['./a\n./b']],
  [workflow('  adherence:\n    steps:\n      - run: npm ci\n      - run: ./rules\n'), ['./rules']],
  [workflow('  a:\n    steps:\n      - { name: Adherence, if: false, run: ./rules }\n'), []],
  [workflow('  a:\n    steps:\n      - { name: Upload the adherence report, run: ./up }\n'), []],
])('%j declares %j', async ([files, expected]) => {
  expect(await commands(files)).toEqual(expected);
});

test('a CI step keeps its folder and its literal variables', async () => {
  const step = `{ name: Run adherence checks, working-directory: api, env: { A: 1, B: "$\{{ secrets.B }}" }, run: ./r }`;
  const [found] = await find(workflow(`  a:\n    steps:\n      - ${step}\n`));
  expect([found?.cwd, found?.env]).toEqual(['api', { A: '1' }]);
});

test('a script, its other spellings and the command that it stands for all agree', async () => {
  const files = {
    'CLAUDE.md': 'The adherence command is `npm run -s adherence`.',
    Makefile: 'adherence:\n\t@npm run adherence\n',
    'package.json': '{"scripts":{"adherence":"node rules.mjs"}}',
    ...workflow('  a:\n    steps:\n      - { name: Adherence, run: node rules.mjs }\n'),
  };
  expect(await commands(files)).toEqual(['npm run -s adherence']);
});

test('whatever stands around a declaration, it is reported on the line that holds it', async () => {
  const noise = fc.array(
    fc.constantFrom('# Title', 'Run `make test`.', '- item\n- item', '<!--\nx\n-->', '```\nx\n```'),
  );
  const property = fc.asyncProperty(noise, noise, async (before, after) => {
    const text = [...before, 'First this.\nThe adherence command is `make rules`.', ...after].join('\n\n');
    const [found, ...others] = await find({ 'AGENTS.md': text });
    expect([text.split('\n')[Number(found?.line) - 1], others]).toEqual([expect.stringContaining('make rules'), []]);
  });
  await fc.assert(property, { seed: 5, numRuns: 100 });
});

test("the trunk's declaration counts, and a branch that touches it is told on", () => {
  const [a, b] = ['a', 'b'].map((command) => [{ command, file: 'AGENTS.md', line: 1 }]) as [never, never];
  const told = expect.any(String);
  expect(chooseRunner({ trunk: a, base: a, head: b })).toEqual({ declarations: a, warning: told });
  expect(chooseRunner({ trunk: a, base: a, head: [] })).toEqual({ declarations: a, warning: told });
  expect(chooseRunner({ trunk: [], base: [], head: b })).toEqual({ declarations: b, warning: told });
  expect(chooseRunner({ trunk: a, base: a, head: b }, { ownRules: true })).toEqual({ declarations: b, warning: told });
  expect(chooseRunner({ trunk: b, base: a, head: a })).toEqual({ declarations: b });
  expect(chooseRunner({ trunk: [], base: a, head: a })).toEqual({ declarations: [] });
});
