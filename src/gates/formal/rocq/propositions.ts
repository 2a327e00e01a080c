/** Matches each tagged declaration with the constants that prove it. */
import { expansionIn, fullName } from './assumptions.ts';
import type { Build } from './build.ts';
import type { Declaration } from './source.ts';

export interface Proposition {
  declaration: Declaration;
  /** A proof proves its own type. A `Prop` needs a proof from elsewhere in the file. */
  kind: 'proof' | 'prop' | 'other' | 'absent';
  proofs: Declaration[];
}

/** Turns a predicate into the claim that it holds of all arguments. */
const CLOSURE = `Ltac closure p := lazymatch type of p with
  | forall x : ?A, _ => constr:(forall x : A, ltac:(let q := closure (p x) in exact q))
  | _ => p
  end.`;
const isProp = (term: string): string => `let S := type of ${term} in let S := eval hnf in S in constr_eq S Prop`;

export async function propositionsOf(build: Build, declarations: readonly Declaration[]): Promise<Proposition[]> {
  const name = (declaration: Declaration): string => fullName(build.library, declaration);
  const finished = declarations.filter(({ aborted }) => !aborted);
  const abouts = await build.ask(
    'find the constants',
    finished.map((declaration) => `About ${name(declaration)}`),
  );
  // Two declarations of one name mean that the first came to nothing, and it must not take the credit for the second.
  const last = new Map(finished.map((declaration) => [name(declaration), declaration]));
  const constants = finished.filter(
    (declaration, index) =>
      expansionIn(abouts[index] ?? '') === name(declaration) && last.get(name(declaration)) === declaration,
  );

  const tagged = constants.filter(({ tag }) => tag);
  const queries = tagged.map((declaration) => {
    const attempts = constants
      .slice(constants.indexOf(declaration) + 1)
      .map((other) => `try (let T := type of @${name(other)} in timeout 30 (unify T P); idtac "${name(other)}")`);
    const proof = `let T := type of @${name(declaration)} in ${isProp('T')}; idtac "proof"`;
    const prop = `let P := closure @${name(declaration)} in ${[isProp('P'), 'idtac "prop"', ...attempts].join('; ')}`;
    return { tactic: `first [ (${proof}) | (${prop}) | idtac "other" ]` };
  });
  const answers = await build.ask('match the proofs to the propositions', queries, CLOSURE);

  return declarations
    .filter(({ tag }) => tag)
    .map((declaration) => {
      const [kind = 'absent', ...names] = answers[tagged.indexOf(declaration)]?.split('\n') ?? [];
      const proofs = kind === 'proof' ? [declaration] : constants.filter((other) => names.includes(name(other)));
      return { declaration, kind: kind as Proposition['kind'], proofs };
    });
}
