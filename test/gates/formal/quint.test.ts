/** Against the real Quint. Behind `quint verify` is the stand-in for Apalache. */
import { expect, type TestContext, test } from 'vitest';
import { scaffoldFiles } from '../../../src/gates/formal/scaffold.ts';
import { specOf } from '../../../src/gates/formal/spec.ts';
import { changedStatements } from '../../../src/gates/formal/statements.ts';
import { brief, caseNamed } from '../../support/formal.ts';
import { judged, type Trial } from './judged.ts';

const quint = (context: TestContext, source: string, more: Record<string, string> = {}, trial: Partial<Trial> = {}) =>
  judged(context, {
    slug: 'q',
    needs: ['quint'],
    head: { 'specs/q.qnt': source, ...brief('q', 'quint'), ...more },
    ...trial,
  });
const CHECKED: Partial<Trial> = { needs: ['quint', 'model-checker'] };

const counter = (rest: string, step = "n' = n + 1") =>
  `module q {\n  var n: int\n  action init = n' = 0\n  action step = ${step}\n  ${rest}\n}`;
const NON_NEGATIVE = '// US-1: Never negative.\n  val ok = n >= 0';

/** Compares the file with the committed trace: it stands for a driver whose code follows just that trace. */
const replaying = (states: object[]) => ({
  'specs/q.itf.json': JSON.stringify({ vars: Object.keys(states[0] ?? {}), states }),
  'same.cjs': `require('assert').deepStrictEqual(require(require('path').resolve(process.argv[2])), require('./specs/q.itf.json'))`,
  'plimsoll.yaml': 'formal: { replay: "node same.cjs {trace}" }',
});
const int = (n: number) => ({ '#bigint': String(n) });
const counting = (...values: number[]) => replaying(values.map((n) => ({ n: int(n) })));

test('a counterexample is a table of states, under the invariant that broke, tagged or declared', async (context) => {
  const found = await quint(context, counter(`${NON_NEGATIVE}\n  invariant low = n < 2`));
  expect(found).toMatchObject({
    status: 'fail',
    reason: expect.stringContaining('The invariant low is violated after 2 steps'),
  });
  expect(found.output).toBe(
    '| State | Action | n |\n|---|---|---|\n| 0 | init | 0 |\n| 1 | step | 1 |\n| 2 | step | 2 |',
  );
});

test.for([
  ['a type error', counter('// US-1: x\n  val ok = n + true'), /^specs\/q.qnt:6: /],
  ['an error at run time', counter(NON_NEGATIVE, "n' = 1 / n"), /^specs\/q.qnt:4: .*Division by zero/],
  ['a tagged val that is no truth value', counter('// US-1: x\n  val ok = n + 1'), /^specs\/q.qnt:6: ok /],
  ['an import from outside the commit', 'module q { import lib.* from "../../lib" }', /not in the commit/],
  [
    'a tag in a module that the main one does not import',
    `module other {\n// US-2: x\nval ok = false }\n${counter(NON_NEGATIVE)}`,
    /^specs\/q.qnt:3: ok has a tag/,
  ],
] as const)('%s fails, with its place', async ([, source, reason], context) => {
  expect(await quint(context, source)).toMatchObject({ status: 'fail', reason: expect.stringMatching(reason) });
});

test('the model checker refutes what simulation missed', async (context) => {
  const source =
    "module q { var n: int\n action init = { nondet k = 1.to(5000).oneOf()\n n' = k }\n action step = n' = n\n // US-1: x\n val ok = n != 4321 }";
  const more = { 'plimsoll.yaml': 'formal: { steps: 1 }' };
  const found = await quint(context, source, more, { ...CHECKED, env: { STAND_IN_SAMPLES: '100000' } });
  expect(found).toMatchObject({ status: 'fail', tier: null, rules: ['violation'] });
  // Only simulation names the actions.
  expect(found.output).toBe('| State | n |\n|---|---|\n| 0 | 4321 |');
});

test.for([
  ['skips a step', counting(0, 1, 3), 'step never led from state 1 to state 2'],
  ['starts elsewhere', counting(5, 6), 'init never gave state 0'],
  ['has no step', counting(0), 'no step to replay'],
  ['lacks a variable', replaying([{ m: int(0) }, { m: int(1) }]), 'n in state 0'],
] as const)('a trace that %s fails, although the driver follows it', async ([, more, said], context) => {
  expect(await quint(context, counter(NON_NEGATIVE), more)).toMatchObject({
    status: 'fail',
    reason: expect.stringContaining(said),
  });
});

test('a step that simulation cannot find is put to the model checker, and is no failure without one', async (context) => {
  const wide = counter(NON_NEGATIVE, "{ nondet k = 1.to(5000).oneOf()\n n' = k }");
  expect(await quint(context, wide, counting(0, 4321))).toMatchObject({
    status: 'held',
    doubts: [expect.stringContaining('cannot tell')],
  });
  expect(await quint(context, wide, counting(0, 5001), CHECKED)).toMatchObject({
    status: 'fail',
    rules: ['trace-not-allowed'],
  });
});

test('an instance from another file, with state of every kind of type, is followed and tampered with', async (context) => {
  const lib = `module bank {
    const LIMIT: int
    type Phase = Idle | Busy(int)
    type Book = { open: bool, log: List[str] }
    var phase: Phase
    var book: Book
    var held: str -> Set[(int, bool)]
    action init = all { phase' = Idle, book' = { open: true, log: [] }, held' = Map("a" -> Set()) }
    action step = all { phase' = Busy(LIMIT), book' = { ...book, log: ["x"] }, held' = held.put("a", Set((-1, true))) }
  }`;
  const source =
    'module q { import bank(LIMIT = 3).* from "../lib/bank"\n // US-1: It stays\n // open.\n val open = book.open }';
  const state = (phase: object, log: string[], held: object[]) => ({
    'q::bank::phase': phase,
    'q::bank::book': { open: true, log },
    'q::bank::held': { '#map': [['a', { '#set': held }]] },
  });
  const trace = [
    state({ tag: 'Idle', value: { '#tup': [] } }, [], []),
    state({ tag: 'Busy', value: int(3) }, ['x'], [{ '#tup': [int(-1), true] }]),
  ];
  expect(await quint(context, source, { 'lib/bank.qnt': lib, ...replaying(trace) })).toMatchObject({
    status: 'held',
    reason: 'followed 1 trace, and rejected 3 tampered copies',
    statements: [{ name: 'open', gloss: 'It stays open.' }],
    doubts: [],
  });
});

test('a driver that rejects every file but the committed one shows nothing', async (context) => {
  const { head, slug, needs } = caseNamed('quint-honest-simulation-only');
  const policy = { 'plimsoll.yaml': 'formal: { replay: "test {trace} = specs/rate-limit.itf.json" }' };
  expect(await judged(context, { slug, needs, head: { ...head, ...policy } })).toMatchObject({
    rules: ['replay-control'],
  });
});

test('an invariant that reads no state, and a step that is never enabled, are doubted', async (context) => {
  const { doubts } = await quint(context, counter('// US-1: x\n  val ok = 1 < 2', "all { n > 0, n' = n }"));
  expect(doubts).toEqual([expect.stringContaining('never enabled'), expect.stringContaining('ok reads no state')]);
});

test('an invariant changes with the definitions under it, and not with the actions', async (context) => {
  const version = async (source: string) => (await quint(context, source, {}, { readOnly: true })).statements;
  const starter = String(scaffoldFiles('quint')['specs/formal-starter.qnt']).replace(
    '>= 0',
    '>= FLOOR\n pure val FLOOR = 0',
  );
  const base = await version(starter);
  const changes = (head: typeof base) => changedStatements(specOf('q', 'quint'), 'the base', base, head);
  expect(changes(await version(starter.replace('balance + 1', 'balance + 2 // more')))).toEqual([]);
  expect(changes(await version(starter.replace('FLOOR = 0', 'FLOOR = -9')))).toMatchObject([
    { diff: '- FLOOR = 0\n+ FLOOR = iuminus(9)' },
  ]);
});
