import * as z from 'zod';
import { quoted, suggestion } from '../draft.ts';

/** The worst first. */
export const LEVELS = ['Critical', 'Important', 'Suggestion'] as const;
export type Level = (typeof LEVELS)[number];

export const PANELS = {
  formal: ['category-theory', 'type-theory', 'operational-semantics', 'gaps'],
  code: ['correctness', 'security', 'tests', 'gaps'],
} as const;

export type BuiltInLens = (typeof PANELS)[keyof typeof PANELS][number];

const word = z.string().trim().toLowerCase();
const name = word.regex(/^[a-z][a-z\d-]{0,39}$/, 'must be named with up to 40 letters, digits and hyphens');

const level = z.preprocess(
  (given) => LEVELS.find((known) => known.toLowerCase() === String(given).toLowerCase()) ?? given,
  z.enum(LEVELS),
);

const lens = z.strictObject({
  tag: z.string().trim().min(1, 'must not be empty').max(40, 'must be at most 40 characters').optional(),
  brief: z
    .string()
    .trim()
    .min(1, 'must not be empty')
    .describe('What to look for, what is not its business, and what counts as evidence.'),
});

const panel = z.array(word).min(1, 'must list a lens').max(12, 'must list at most 12 lenses');

export const reviewSchema = z
  .strictObject({
    panel: word.default('formal').describe('The panel that reviews, unless --panel names another.'),
    failOn: level
      .default('Critical')
      .describe('A finding of this severity or worse fails the review. Default: Critical.'),
    panels: z.record(name, panel).default({}).describe('More panels, each a list of lenses.'),
    lenses: z.record(name, lens).default({}).describe('More lenses.'),
  })
  .superRefine(({ panel, panels, lenses }, context) => {
    const refuse = (path: PropertyKey[], message: string): void => context.addIssue({ code: 'custom', path, message });
    const known = (path: PropertyKey[], given: string, names: string[], plural: string): void => {
      if (names.includes(given)) return;
      refuse(path, `names ${quoted(given)}, which is not defined. ${suggestion(given, names, plural)}`);
    };
    const builtIn = { panels: Object.keys(PANELS), lenses: [...new Set<string>(Object.values(PANELS).flat())] };
    for (const [kind, own] of [['panels', panels] as const, ['lenses', lenses] as const]) {
      const taken = builtIn[kind].find((name) => Object.hasOwn(own, name));
      if (taken) refuse([kind, taken], 'is built in. Give yours another name');
    }
    known(['panel'], panel, [...builtIn.panels, ...Object.keys(panels)], 'panels');
    for (const [name, members] of Object.entries(panels)) {
      for (const [index, member] of members.entries())
        known(['panels', name, index], member, [...builtIn.lenses, ...Object.keys(lenses)], 'lenses');
    }
  })
  .prefault({})
  .describe('The lens review.');

export type ReviewSettings = z.output<typeof reviewSchema>;
