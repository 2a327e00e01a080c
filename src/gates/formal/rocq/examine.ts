import type { Files } from '../../../domain/files.ts';
import { clip } from '../../../domain/text.ts';
import { type Bench, readSource } from '../bench.ts';
import { blocking, Defect, type Examination, examination, type Spec, type Statement } from '../spec.ts';
import { looseTag } from '../tags.ts';
import { type Assumption, axiomsOf, fullName, hypothesesOf } from './assumptions.ts';
import { Build } from './build.ts';
import { meaningsOf } from './meaning.ts';
import { type Proposition, propositionsOf } from './propositions.ts';
import { type Declaration, outlineOf } from './source.ts';
import type { RocqTools } from './tools.ts';

type Objection = [rule: string, message: string];

const UNPROVED: Record<Proposition['kind'], string> = {
  absent: 'leaves no constant behind: its proof is abandoned, or it is hidden in a functor or a sealed module.',
  other: 'is neither a proof nor a proposition.',
  prop: 'is only stated: no theorem in the file proves exactly it.',
  proof: 'has no proof.',
};

/** Builds the spec from its sources, and has the kernel say what each tagged proposition rests on. */
export function examineRocq(
  bench: Bench,
  tools: RocqTools,
  files: Files,
  spec: Spec,
  allowed: readonly string[],
): Promise<Examination> {
  return examination(async (found) => {
    const source = (await readSource(files, spec.path)) ?? '';
    const { declarations, looseTags, obscuring } = outlineOf(source);
    found.statements = declarations.filter(({ tag }) => tag).map(statementOf);
    found.findings.push(
      ...looseTags.map((tag) => looseTag(tag, spec.path, 'a theorem or a definition')),
      ...obscuring.map(({ command, line }) =>
        blocking(
          'obscuring-command',
          `${command} hides which declaration a tag belongs to. Remove it.`,
          spec.path,
          line,
        ),
      ),
    );
    const build = await Build.of(bench, tools, files, spec);
    if (found.statements.length === 0) {
      const message =
        'It has no proposition with a story tag, so it proves nothing. Put a comment such as (* US-1: … *) before each theorem.';
      throw new Defect('no-proposition', message, { file: spec.path });
    }
    await build.recheck();

    const propositions = await propositionsOf(build, declarations);
    const proofs = [...new Set(propositions.flatMap(({ proofs }) => proofs))];
    const axioms = await axiomsOf(build, proofs);
    const pinned = propositions.filter(({ kind }) => kind === 'proof' || kind === 'prop');
    const meanings = await meaningsOf(
      build,
      pinned.map(({ declaration, kind, proofs: own }) => ({
        declaration,
        part: kind === 'proof' ? 'type' : 'body',
        axioms: own
          .flatMap((proof) => axioms[proofs.indexOf(proof)] ?? [])
          .flatMap(({ name }) => (allowed.includes(name) ? name : [])),
      })),
    );
    const hypotheses = await hypothesesOf(build, source, proofs);
    const assumptionsOf = (proof: Declaration): Assumption[] =>
      [axioms, hypotheses].flatMap((lists) => lists[proofs.indexOf(proof)] ?? []);
    const objectionsTo = (proof: Declaration): Objection[] =>
      assumptionsOf(proof).flatMap((assumption) => objection(assumption, fullName(build.library, proof), allowed));

    found.statements = propositions.map((proposition) => ({
      ...statementOf(proposition.declaration),
      meaning: meanings[pinned.indexOf(proposition)],
    }));
    for (const { declaration, kind, proofs: candidates } of propositions) {
      const proof = candidates.find((candidate) => objectionsTo(candidate).length === 0) ?? candidates[0];
      const objections: Objection[] = proof ? objectionsTo(proof) : [['unproved', UNPROVED[kind]]];
      for (const [rule, message] of objections)
        found.findings.push(blocking(rule, `${declaration.name} ${message}`, spec.path, declaration.line));
      if (proof) found.assumptions.push(...assumptionsOf(proof).map(({ name, detail }) => `${name} : ${detail}`));
    }
    found.doubts = found.statements.flatMap(doubtAbout);
    found.assumptions = [...new Set(found.assumptions)];
    if (found.findings.length === 0) found.proved = true;
  });
}

function objection({ kind, name, detail }: Assumption, proof: string, allowed: readonly string[]): Objection[] {
  if (kind === 'unchecked') return [['kernel-check-off', `was accepted with a kernel check switched off: ${detail}`]];
  if (kind === 'axiom' && name === proof) return [['admitted', 'is admitted, not proved.']];
  if (allowed.includes(name)) return [];
  const what = kind === 'axiom' ? 'axiom or admitted lemma' : 'section hypothesis';
  return [
    ['assumption', `rests on the ${what} ${name} (${clip(detail, 200)}), which is not in the policy's formal.axioms.`],
  ];
}

/** No program can tell every empty statement, but these two are plain to see, once notations are out of the way. */
function doubtAbout({ name, meaning = '' }: Statement): string[] {
  const [statement = ''] = meaning.split('\n');
  if (/[,=:] True( : Prop)?$/.test(statement)) return [`${name} concludes only True.`];
  return /[,=:] forall [^,]*: False[),]/.test(statement) ? [`${name} has False as a premise.`] : [];
}

function statementOf({ modules, name, tag, line, text }: Declaration): Statement {
  return { name: [...modules, name].join('.'), story: tag?.story ?? null, gloss: tag?.gloss ?? '', line, text };
}
