import { Defect, type Statement } from '../spec.ts';
import { type Definition, meaningOf, resolveType } from './ir.ts';
import type { Model } from './model.ts';
import type { Tagged } from './source.ts';

export interface Invariant extends Statement {
  readsState: boolean;
}

/** Each tagged `val`, and each declared `invariant`: naming any on Quint's command line turns the declared ones off. */
export function invariantsOf(model: Model, tagged: readonly Tagged[]): Invariant[] {
  const { program, main, spec } = model;
  const definitionsIn = (module: string): Definition[] =>
    program.modules.flatMap(({ name, declarations }) =>
      name === module ? declarations.filter((one) => one.kind === 'def') : [],
    );

  const named = tagged.map((one): Invariant => {
    const definition = definitionsIn(one.module).find(({ name }) => name === one.name);
    const name = model.nameInMain(one.module, one.name);
    const defect = (why: string): Defect =>
      new Defect('loose-tag', `${one.name} has a tag, but ${why}.`, { file: spec.path, line: one.line });
    if (!definition || !name) throw defect(`is no top-level val that the main module, ${main.name}, can see`);
    const type = program.types[definition.id]?.type;
    if (type && resolveType(program, type).kind !== 'bool') throw defect('is not true or false');
    return { ...statementOf(one), name, ...meaningOf(program, definition) };
  });
  const declared = definitionsIn(main.name)
    .filter(({ qualifier, name }) => qualifier === 'invariant' && !named.some((other) => other.name === name))
    .map((definition): Invariant => {
      const { name } = definition;
      return { name, story: null, gloss: '', line: 1, text: `invariant ${name}`, ...meaningOf(program, definition) };
    });
  return [...named, ...declared];
}

export function statementOf({ name, tag, line, text }: Tagged): Statement {
  return { name, story: tag.story, gloss: tag.gloss, line, text };
}
