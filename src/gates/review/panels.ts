import { Refusal } from '../../domain/errors.ts';
import { quoted, suggestion } from '../../policy/draft.ts';
import { type BuiltInLens, PANELS, type ReviewSettings } from '../../policy/sections/review.ts';
import categoryTheory from './lenses/category-theory.md';
import correctness from './lenses/correctness.md';
import gaps from './lenses/gaps.md';
import operationalSemantics from './lenses/operational-semantics.md';
import security from './lenses/security.md';
import tests from './lenses/tests.md';
import typeTheory from './lenses/type-theory.md';

export interface Lens {
  name: string;
  /** What its findings are marked with. */
  tag: string;
  brief: string;
}

export interface Panel {
  name: string;
  lenses: Lens[];
}

export const GAP_SCAN: BuiltInLens = 'gaps';

const LENSES: Record<BuiltInLens, Omit<Lens, 'name'>> = {
  'category-theory': { tag: 'Category Theory', brief: categoryTheory },
  'type-theory': { tag: 'Type Theory', brief: typeTheory },
  'operational-semantics': { tag: 'Operational Semantics', brief: operationalSemantics },
  correctness: { tag: 'Correctness', brief: correctness },
  security: { tag: 'Security', brief: security },
  tests: { tag: 'Tests', brief: tests },
  gaps: { tag: 'Gap', brief: gaps },
};

/** A panel follows from the policy and a name, and never from the diff. */
export function panelOf(settings: ReviewSettings, asked = settings.panel): Panel {
  const name = asked.toLowerCase();
  const panels = new Map<string, readonly string[]>(Object.entries({ ...PANELS, ...settings.panels }));
  const members = panels.get(name);
  if (!members)
    throw new Refusal(`There is no panel ${quoted(asked)}. ${suggestion(name, [...panels.keys()], 'panels')}`);
  const lenses = { ...LENSES, ...settings.lenses };
  return {
    name,
    lenses: [...new Set(members)].map((member) => {
      const { tag = member, brief }: ReviewSettings['lenses'][string] = lenses[member as BuiltInLens];
      return { name: member, tag, brief: brief.trim() };
    }),
  };
}
