/** The parts that read users' files, with no tool. */
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { commandsIn } from '../../../src/gates/formal/provider.ts';
import type { Type } from '../../../src/gates/formal/quint/ir.ts';
import { outlineOf as quintOutline } from '../../../src/gates/formal/quint/source.ts';
import { tracePaths } from '../../../src/gates/formal/quint/traces.ts';
import { altered, literal, Mistyped } from '../../../src/gates/formal/quint/values.ts';
import { fillIn } from '../../../src/gates/formal/replay.ts';
import { readAssumptions } from '../../../src/gates/formal/rocq/assumptions.ts';
import { projectOf, readProjectFile } from '../../../src/gates/formal/rocq/project.ts';
import { outlineOf as rocqOutline } from '../../../src/gates/formal/rocq/source.ts';
import { specOf } from '../../../src/gates/formal/spec.ts';
import { changedStatements } from '../../../src/gates/formal/statements.ts';
import { readTriage } from '../../../src/gates/formal/triage.ts';
import { parsePolicy } from '../../../src/policy/parse.ts';

const SEEDED = { seed: 7, numRuns: 300 };

describe('a tag binds to the declaration straight after it, and is never lost', () => {
  /** Each piece is a tag, a declaration that can bear one, or something else. */
  const piecesOf = (others: string[]) =>
    fc.array(fc.oneof(fc.constant('TAG'), fc.constant('DECLARATION'), fc.constantFrom(...others)), { maxLength: 12 });
  const expected = (pieces: string[]) => {
    const tags = pieces.flatMap((piece, index) => (piece === 'TAG' ? index : []));
    const binds = (index: number) => pieces[index + 1] === 'DECLARATION';
    return {
      bound: tags.filter(binds).map((index) => `US-${index} d${index + 1}`),
      loose: tags.filter((index) => !binds(index)).map((index) => `US-${index}`),
    };
  };

  test('in Rocq', () => {
    const others = [
      '(* (* US-99: nested *) Lemma no : False. *)',
      'Check "(* US-98: quoted *) Lemma no. ".',
      'Fail Lemma no : False.',
      'Notation "[ x ; .. ; y ]" := (cons x .. (cons y nil) ..).',
      '(* "*)" *)',
    ];
    fc.assert(
      fc.property(piecesOf(others), fc.constantFrom(' ', '\n', '\n\n\t'), (pieces, gap) => {
        const text = (piece: string, n: number) =>
          ({ TAG: `(* US-${n}: x. y *)`, DECLARATION: `#[local] Lemma d${n} : Nat.le 1 2. auto. Qed.` })[piece] ??
          piece;
        const { declarations, looseTags } = rocqOutline(pieces.map(text).join(gap));
        const bound = declarations.flatMap(({ tag, name }) => (tag ? `${tag.story} ${name}` : []));
        expect({ bound, loose: looseTags.map(({ story }) => story) }).toEqual(expected(pieces));
      }),
      SEEDED,
    );
  });

  test('in Quint', () => {
    const others = [
      '// val no = false',
      '/* val no = false */',
      'def text = "// US-99: quoted {"',
      'action act = { val inner = 1\n inner > 0 }',
    ];
    fc.assert(
      fc.property(piecesOf(others), (pieces) => {
        const text = (piece: string, n: number) =>
          ({ TAG: `/// US-${n}: x`, DECLARATION: `pure val d${n} = true` })[piece] ?? piece;
        const { tagged, looseTags } = quintOutline(`module m {\n${pieces.map(text).join('\n')}\n}`);
        const bound = tagged.map(({ tag, name }) => `${tag.story} ${name}`);
        expect({ bound, loose: looseTags.map(({ story }) => story) }).toEqual(expected(pieces));
      }),
      SEEDED,
    );
  });

  test('not from inside a sentence, and not to a local val', () => {
    expect(rocqOutline('Definition a := (* US-1: x *) 1. Lemma b : True.').looseTags).toHaveLength(1);
    expect(quintOutline('module m { val ok = true\n val b = {\n// US-1: x\nval ok = false\n ok } }').tagged).toEqual(
      [],
    );
    expect(quintOutline('module m { val ok = true\n val b =\n// US-1: x\nval ok = false\n ok }').tagged).toEqual([]);
  });
});

test('only a module with a body of its own is part of a name', () => {
  const source =
    'Module A := B. Module C <: T with Definition t := nat. Module Import D (X : T). End D. Section S. Lemma l : True.';
  expect(rocqOutline(source).declarations).toMatchObject([{ modules: ['C'], section: { path: ['S'] } }]);
});

test('whatever Rocq lists in a shape that is not known counts against the proof', () => {
  const answer =
    'Section Variables:\nh :\nFalse\nAxioms:\nlong\n  : forall n,\n    n = n\nloop is assumed to be guarded.\nTheory:\nSet is impredicative';
  expect(readAssumptions(answer).map(({ kind }) => kind)).toEqual([
    'hypothesis',
    'hypothesis',
    'axiom',
    'unchecked',
    'unchecked',
  ]);
  expect(() => readAssumptions('')).toThrow('unreadable');
});

test('a project file gives its folders and only the harmless options', () => {
  const text = '# -R no No\n-Q "my theories" Lib -R . Specs\n-arg "-w -all -load-vernac-source evil" -arg -noinit\nq.v';
  expect(readProjectFile('specs/_CoqProject', text)).toEqual({
    mappings: [
      { flag: '-Q', dir: 'specs/my theories', prefix: 'Lib' },
      { flag: '-R', dir: 'specs', prefix: 'Specs' },
    ],
    options: ['-w', '-all', '-noinit'],
  });
  for (const dir of ['../lib', '/opt/lib'])
    expect(() => readProjectFile('_CoqProject', `-R ${dir} Lib`)).toThrow('outside the repository');
});

test('a spec is staged under a legal name that no other file has', async () => {
  const files = { list: async () => ['specs/spec_2fa_code.v', 'specs/2fa-code.v'], read: async () => '' };
  const { sources } = await projectOf(files, specOf('2fa-code', 'rocq'));
  expect(sources.map(({ library }) => library)).toEqual(['Spec.spec_2fa_code_', 'Spec.spec_2fa_code']);
});

test('a tampered value has the same type as the original, and differs from it', () => {
  type Typed = { type: Type; value: unknown };
  const row = (items: Typed[]) => ({
    fields: items.map(({ type }, index) => ({ fieldName: `f${index}`, fieldType: type })),
  });
  const { typed } = fc.letrec<{ typed: Typed }>((tie) => {
    const several = fc.array(tie('typed'), { minLength: 1, maxLength: 3 });
    const repeated = fc
      .tuple(tie('typed'), fc.nat(2))
      .map(([{ type, value }, n]) => ({ elem: type, items: Array(n).fill(value) }));
    return {
      typed: fc.oneof(
        { maxDepth: 3 },
        fc.bigInt().map((n): Typed => ({ type: { kind: 'int' }, value: { '#bigint': String(n) } })),
        fc.boolean().map((value): Typed => ({ type: { kind: 'bool' }, value })),
        fc.stringMatching(/^[a-z ]*$/).map((value): Typed => ({ type: { kind: 'str' }, value })),
        repeated.map(({ elem, items }): Typed => ({ type: { kind: 'list', elem }, value: items })),
        repeated.map(({ elem, items }): Typed => ({ type: { kind: 'set', elem }, value: { '#set': items } })),
        repeated.map(
          ({ elem, items }): Typed => ({
            type: { kind: 'fun', arg: { kind: 'str' }, res: elem },
            value: { '#map': items.map((item, key) => [`${key}`, item]) },
          }),
        ),
        several.map(
          (items): Typed => ({
            type: { kind: 'tup', fields: row(items) },
            value: { '#tup': items.map(({ value }) => value) },
          }),
        ),
        several.map(
          (items): Typed => ({
            type: { kind: 'rec', fields: row(items) },
            value: Object.fromEntries(items.map(({ value }, n) => [`f${n}`, value])),
          }),
        ),
        several.map(
          (items): Typed => ({
            type: { kind: 'sum', fields: row(items) },
            value: { tag: 'f0', value: items[0]?.value },
          }),
        ),
      ),
    };
  });
  fc.assert(
    fc.property(typed, ({ type, value }) => literal(altered(value, type), type) !== literal(value, type)),
    SEEDED,
  );
});

test("a trace's text cannot become Quint code", () => {
  expect(() => literal('" or true or "', { kind: 'str' })).toThrow(Mistyped);
  expect(() => literal({ '#bigint': '1 + n' }, { kind: 'int' })).toThrow(Mistyped);
  expect(() => literal({ tag: 'Other', value: 1 }, { kind: 'sum', fields: { fields: [] } })).toThrow(Mistyped);
});

test("a spec's traces are those beside it and those that the policy names", () => {
  const paths = [
    'specs/q.itf.json',
    'specs/q.long.itf.json',
    'specs/q-two.itf.json',
    'traces/q/a.json',
    'traces/q/README.md',
    'traces/r/a.json',
  ];
  expect(tracePaths(paths, 'q', [])).toEqual(paths.slice(0, 2));
  expect(tracePaths(paths, 'q', ['traces/{slug}'])).toEqual([...paths.slice(0, 2), 'traces/q/a.json']);
});

test('a path is one shell word, with or without quotes around its place', () => {
  expect(fillIn(`run {trace} "{trace}" {other}`, { trace: 'a $(b).json' })).toBe(
    `run 'a $(b).json' 'a $(b).json' {other}`,
  );
});

test('a brief is read in any letter case, and despite free text that is no YAML', () => {
  const read = (decision: string) =>
    readTriage(
      'b.md',
      `---\ndowngrade_reason: a: b: [\nHuman_Decision: ${decision}\n---\n| P1 | \`safe\` | Rocq | **High** |\n| P2 | fast | Rocq | LOW |`,
    );
  expect(read('"Rocq" # chosen')).toMatchObject({ decision: 'rocq', high: ['safe'] });
  expect(['null', '', '~'].map((none) => read(none).decision)).toEqual([null, null, null]);
  expect(() => read('both')).toThrow('Set it to rocq or to quint');
  expect(() => readTriage('b.md', 'human_decision: rocq')).toThrow('no front matter');
});

test("a skill's commands are its code, and none of its prose", () => {
  expect(commandsIn('Run `make gen`, never rm.\n```sh\n# build\ncd specs\nmake\n```\n')).toEqual([
    '# build\ncd specs\nmake',
    'cd specs',
    'make',
    'make gen',
  ]);
});

test('a statement that is gone, or renamed, is a flag that shows what took its place', () => {
  const statement = (name: string, story: string) => ({ name, story, gloss: '', line: 1, text: `Theorem ${name}.` });
  const flags = changedStatements(
    specOf('q', 'rocq'),
    'the base',
    [statement('a', 'US-1'), statement('b', 'US-2')],
    [statement('weak', 'US-1'), statement('c', 'US-3')],
  );
  expect(flags.map(({ message }) => message.replace(/.*Before/, 'Before'))).toEqual([
    'Before: Theorem a. Now: Theorem weak.',
    'Before: Theorem b. Now: nothing.',
  ]);
});

test('a policy may set up the formal gate and have no checks, but not an empty list of them', () => {
  expect(parsePolicy('plimsoll.yaml', 'formal: { axioms: A.b }')).toMatchObject({
    checks: [],
    formal: { axioms: ['A.b'] },
  });
  expect(() => parsePolicy('plimsoll.yaml', 'checks: []\nformal: {}')).toThrow('no checks configured');
  expect(() => parsePolicy('plimsoll.yaml', 'formal: { axiom: A.b }')).toThrow("'axioms'");
});
