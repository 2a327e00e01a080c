/** What a proof rests on, in the kernel's own account. */
import { Fault } from '../../../domain/errors.ts';
import type { Build } from './build.ts';
import type { Declaration, Section } from './source.ts';

export interface Assumption {
  kind: 'axiom' | 'hypothesis' | 'unchecked';
  /** In full, where Rocq can say. */
  name: string;
  /** Its type; or, for one that is `unchecked`, Rocq's words on it. */
  detail: string;
}

/** Prints the section's variables that are no proofs. So if it prints too little, too much counts as a hypothesis. */
const HARMLESS = `try match goal with H : ?T |- _ => let T := eval hnf in T in let S := type of T in let S := eval hnf in S in lazymatch S with Prop => fail | SProp => fail | _ => idtac H; fail end end`;

export function fullName(library: string, { modules, name }: Declaration): string {
  return [library, ...modules, name].join('.');
}

/** The full name in an answer to `About`. */
export function expansionIn(about: string): string | undefined {
  return /^Expands to: (?:Constant|Inductive)\s+(\S+)/m.exec(about)?.[1];
}

/** Reads an answer to `Print Assumptions`. A line of no known shape counts against the proof. */
export function readAssumptions(answer: string): Assumption[] {
  if (answer === 'Closed under the global context') return [];
  if (!/^(Axioms|Section Variables|Theory):/m.test(answer))
    throw new Fault(`Rocq's list of assumptions is unreadable: ${answer}`);
  let kind: Assumption['kind'] = 'unchecked';
  return answer.split(/\n(?![\s:]|used in )/).flatMap((entry): Assumption[] => {
    const text = entry.replace(/\s+/g, ' ').trim();
    if (/^[A-Z][\w ]+:$/.test(text)) {
      kind = text === 'Axioms:' ? 'axiom' : text === 'Section Variables:' ? 'hypothesis' : 'unchecked';
      return [];
    }
    const [, name, type] = /^(\S+) :=? (.*)/.exec(text) ?? [];
    if (kind === 'hypothesis') return [{ kind, name: name ?? text, detail: type ?? text }];
    return [name && type ? { kind, name, detail: type } : { kind: 'unchecked', name: text, detail: text }];
  });
}

export async function axiomsOf(build: Build, proofs: readonly Declaration[]): Promise<Assumption[][]> {
  const queries = proofs.map((proof) => `Print Assumptions ${fullName(build.library, proof)}`);
  const lists = (await build.ask('list the assumptions', queries)).map(readAssumptions);
  const names = [...new Set(lists.flat().flatMap(({ kind, name }) => (kind === 'axiom' ? name : [])))];
  const abouts = await build.ask(
    'name the axioms in full',
    names.map((name) => `About ${name}`),
  );
  return lists.map((list) =>
    list.map((found) => {
      if (found.kind !== 'axiom') return found;
      const name = expansionIn(abouts[names.indexOf(found.name)] ?? '');
      // A shortened name must never match the allow-list by chance.
      return { ...found, name: name ?? `${found.name} (hidden in a module)` };
    }),
  );
}

/** After its section ends, a hypothesis is a premise like any other. So this asks just before each `End`. */
export async function hypothesesOf(
  build: Build,
  source: string,
  proofs: readonly Declaration[],
): Promise<Assumption[][]> {
  const sectioned = proofs.filter(({ section }) => section);
  const queries = sectioned.flatMap(({ modules, section, name }) => {
    const { path, end: offset } = section as Section;
    return [
      { offset, query: `Print Assumptions ${[build.library, ...modules, ...path, name].join('.')}` },
      { offset, query: { tactic: HARMLESS } },
    ];
  });
  const answers = await build.askWithin('list the section hypotheses', source, queries);
  return proofs.map((proof) => {
    const index = sectioned.indexOf(proof);
    if (index < 0) return [];
    const [listed = '', harmless = ''] = answers.slice(2 * index);
    return readAssumptions(listed)
      .filter(({ kind, name }) => kind === 'hypothesis' && !harmless.split('\n').includes(name))
      .map((found) => ({ ...found, name: fullName(build.library, { ...proof, name: found.name }) }));
  });
}
