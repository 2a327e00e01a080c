import * as z from 'zod';
import { duration, insidePath, listOf, text } from '../values.ts';

export const formalSchema = z
  .strictObject({
    build: text.optional().describe('Runs before the checker. {slug} and {spec} stand for the name and the path.'),
    axioms: listOf(text).default([]).describe('The full names of the assumptions that a Rocq proof may rest on.'),
    replay: text.optional().describe('Replays one Quint trace against the code. {trace} stands for its path.'),
    traces: listOf(insidePath).default([]).describe('Globs of more traces to replay. {slug} stands for the name.'),
    steps: z.int().min(1).max(1000).default(10).describe('How many steps deep the model checker looks.'),
    timeout: duration.default('10m').describe('The time limit of each run of a checker.'),
  })
  .prefault({})
  .describe('The formal gate.');

export type FormalPolicy = z.output<typeof formalSchema>;
