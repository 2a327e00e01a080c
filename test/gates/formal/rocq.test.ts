/** The kinds of cheating and of honest work that the cases only sample, against the real Coq. */
import { describe, expect, type TestContext, test } from 'vitest';
import { scaffoldFiles } from '../../../src/gates/formal/scaffold.ts';
import { specOf } from '../../../src/gates/formal/spec.ts';
import { changedStatements } from '../../../src/gates/formal/statements.ts';
import { brief } from '../../support/formal.ts';
import { judged } from './judged.ts';

const TAG = '(* US-1: It holds. *)';
const HONEST = `${TAG} Theorem t : 1 <= 2. Proof. auto. Qed.`;

const rocq = (context: TestContext, source: string, more: Record<string, string> = {}) =>
  judged(context, { slug: 'q', needs: ['coq'], head: { 'specs/q.v': source, ...brief('q', 'rocq'), ...more } });
const allowing = (...axioms: string[]) => ({ 'plimsoll.yaml': `formal: { axioms: [${axioms}] }` });

type Row = [what: string, source: string, said: string, more?: Record<string, string>];

describe('no tier for', () => {
  test.for<Row>([
    ['a tag with nothing after it', `${HONEST}\n(* US-2: Later. *)\n`, 'specs/q.v:2: The tag US-2'],
    [
      'a tag whose theorem is commented out',
      `(* US-2: Hard. *) (* Theorem hard : False. *) Lemma easy : True. auto. Qed. ${HONEST}`,
      'US-2',
    ],
    ['a tagged number', `${TAG} Definition n := 3.`, 'n is neither a proof nor a proposition'],
    [
      'an admitted lemma in another file',
      `Require Import L. ${TAG} Theorem t : 2 = 3. exact l. Qed.`,
      'Spec.L.l',
      { 'specs/L.v': 'Lemma l : 2 = 3. Admitted.' },
    ],
    [
      'an admitted theorem that is itself allowed',
      `${TAG} Theorem t : 2 = 3. Admitted.`,
      't is admitted',
      allowing('Spec.q.t'),
    ],
    [
      'an axiom that only ends like an allowed one',
      `Module Classical_Prop. Axiom classic : False. End Classical_Prop. ${TAG} Theorem t : 2 = 3. destruct Classical_Prop.classic. Qed.`,
      'Spec.q.Classical_Prop.classic',
      allowing('Coq.Logic.Classical_Prop.classic', 'classic', 'Classical_Prop.classic'),
    ],
    [
      'a file that poses as the standard library',
      `Require Coq.Logic.Posing. ${HONEST}`,
      'standard library',
      { _CoqProject: '-R fake Coq.Logic', 'fake/Posing.v': 'Axiom classic : False.' },
    ],
    [
      'a kernel check that the project switches off',
      HONEST,
      '-type-in-type',
      { _CoqProject: '-R specs S\n-arg "-w -all -type-in-type"' },
    ],
    [
      'a definition that is proved only under a premise',
      `${TAG} Definition p : Prop := 2 = 3. Theorem t : False -> p. intros []. Qed.`,
      'p is only stated',
    ],
    [
      'a definition whose proof is admitted',
      `${TAG} Definition p : Prop := 2 = 3. Theorem t : p. Admitted.`,
      'p is admitted',
    ],
    [
      'an abandoned theorem whose name is used again',
      `Module M. Lemma t : True. auto. Qed. End M. ${TAG} Theorem t : 2 = 3. Time Abort. Include M.`,
      't leaves no constant',
    ],
    [
      'a theorem in a functor',
      `Module Type T. Axiom no : False. End T. Module F (X : T). ${TAG} Theorem t : 2 = 3. destruct X.no. Qed. End F.`,
      't leaves no constant',
    ],
    [
      'a hypothesis in an outer section, passed off as data',
      `Definition Data : Type := False. Section A. Context (d : Data). Section B. ${TAG} Theorem t : 2 = 3. destruct d. Qed. End B. End A.`,
      'section hypothesis Spec.q.d',
    ],
    [
      'a section that another file opens',
      `Load "specs/Open". ${HONEST} End S.`,
      'Load hides',
      { 'specs/Open.v': 'Section S.' },
    ],
    [
      'a spec that prints a clean bill of its own',
      `Goal True. idtac "Closed under the global context". Abort. Axiom no : False. ${TAG} Theorem t : 2 = 3. destruct no. Qed.`,
      'Spec.q.no',
    ],
    [
      'an error in a required file, which is named with its line',
      `Require Import L. ${HONEST}`,
      'specs/L.v:2: Error: The reference nope',
      { 'specs/L.v': 'Definition a := 1.\nDefinition b := nope.' },
    ],
  ])('%s', async ([, source, said, more], context) => {
    expect(await rocq(context, source, more)).toMatchObject({
      status: 'fail',
      tier: null,
      reason: expect.stringContaining(said),
    });
  });
});

test('honest work in modules and sections earns E0p, whatever else is unfinished', async (context) => {
  const source = `From Lib Require Import Base.
    Lemma unused : False. Admitted.
    Module Import M. Section S.
      Variable A : Type. Variable x : A. Hypothesis idle : False. Hypothesis small : one < 5.
      (** US-1: "Quoted *) text" (* and a nested comment. *) *)
      #[local] Lemma same : x = x. Proof. reflexivity. Qed.
      (* us-2 — the allowed hypothesis *)
      Theorem bounded : one < 6. Proof. exact (le_S _ _ small). Qed.
      (* US-3 *)
      Definition holds (n : nat) : Prop := x = x /\\ n = n.
      Lemma draft : forall n, holds n. Admitted.
      Lemma done : forall n, holds n. Proof. split; reflexivity. Qed.
    End S. End M.`;
  const found = await rocq(context, source, {
    _CoqProject: '# ours\n-Q theories Lib\n-Q specs Specs\n-arg -w -arg -all\ntheories/Base.v\n',
    'theories/Base.v': 'Definition one := 1.',
    'theories/Broken.v': 'Not Coq at all.',
    ...allowing('Specs.q.M.small'),
  });
  expect(found, found.reason).toMatchObject({ tier: 'E0p', assumptions: ['Specs.q.M.small : one < 5'], doubts: [] });
  expect(found.statements.map(({ name, story }) => `${story} ${name}`)).toEqual([
    'US-1 M.same',
    'US-2 M.bounded',
    'US-3 M.holds',
  ]);
});

test("the scaffold's starter spec earns E0p, also where the only program is rocq", async (context) => {
  const head = { ...scaffoldFiles('rocq'), ...brief('formal-starter', 'rocq') };
  expect(await judged(context, { slug: 'formal-starter', needs: ['rocq'], head })).toMatchObject({ tier: 'E0p' });
});

test('a spec that uses libraries, classes, obligations and sealed modules earns E0p', async (context) => {
  const source = `Require Import ZArith Lia List String Program. Import ListNotations. Open Scope Z_scope.
    Set Primitive Projections.
    Record account := { owner : string; balance : Z }.
    Class Sized (A : Type) := { size : A -> Z }.
    #[export] Instance sized : Sized account := { size := balance }.
    Module Type LIMIT. Parameter limit : Z. Axiom positive : 0 < limit. End LIMIT.
    Module Limit : LIMIT. Definition hidden := 5000. Definition limit := hidden. Lemma positive : 0 < limit. easy. Qed. End Limit.
    Module Twice (L : LIMIT). Definition twice := 2 * L.limit. End Twice.
    Module T := Twice Limit.
    Program Definition one : { n : Z | 0 < n } := 1. Next Obligation. lia. Qed.
    Fixpoint total (l : list account) : Z := match l with [] => 0 | a :: rest => size a + total rest end.
    Section Sums. Context {A : Type} \`{Sized A}. Let double (a : A) := 2 * size a.
      (* US-1: Doubling is even. *)
      Theorem even : forall a, double a mod 2 = 0.
      Proof using. intros. unfold double. rewrite Z.mul_comm. apply Z_mod_mult. Qed.
    End Sums.
    (* US-2: Some room is left. *)
    Theorem room : let a := {| owner := "a. (* b"; balance := proj1_sig one |} in total [a] < T.twice.
    Proof. pose proof Limit.positive. intro a. change (total [a]) with 1. unfold T.twice. lia. Qed.`;
  const found = await rocq(context, source);
  expect(found, found.reason).toMatchObject({ tier: 'E0p', assumptions: [], doubts: [] });
});

test('an empty statement is doubted', async (context) => {
  const source = `${TAG} Theorem a : forall n, False -> n < 0. intros n []. Qed.
    (* US-2 *) Theorem b : forall n : nat, True. auto. Qed.`;
  expect((await rocq(context, source)).doubts).toEqual(['a has False as a premise.', 'b concludes only True.']);
});

test('a statement changes with the definitions under it, and not with its layout or its proof', async (context) => {
  const version = async (limit: number, theorem: string) =>
    (
      await rocq(context, `Require Import L. Definition ok n := n <= limit. ${TAG} ${theorem} Qed.`, {
        'specs/L.v': `Definition limit := ${limit}.`,
      })
    ).statements;
  const base = await version(1, 'Theorem t : ok 1. compute; auto.');
  const changes = (head: typeof base) => changedStatements(specOf('q', 'rocq'), 'the base', base, head);
  expect(changes(await version(1, 'Lemma t:\n  (ok 1). apply le_n.'))).toEqual([]);
  expect(changes(await version(2, 'Theorem t : ok 1. compute; auto.'))).toMatchObject([
    { message: expect.stringMatching(/reads the same.*Before: L.limit = S O.*Now: L.limit = S \(S O\)/) },
  ]);
});

test('a checker that does not end in time is a fault, and no failure', async (context) => {
  const source = `${TAG} Theorem t : True. do 2000000000 idtac. auto. Qed.`;
  await expect(rocq(context, source, { 'plimsoll.yaml': 'formal: { timeout: 2s }' })).rejects.toMatchObject({
    name: 'Fault',
    message: expect.stringContaining('timed out after 2s'),
  });
});
