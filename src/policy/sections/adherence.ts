import * as z from 'zod';
import { listOf, text } from '../values.ts';

const list = listOf(text).default([]);

export const adherenceSection = z
  .strictObject({
    run: z
      .union([text, z.boolean().transform(String)])
      .optional()
      .describe("The command that enforces the project's rules. Default: the one that the project declares."),
    review: list.describe('Globs. A change to a matching file calls for the rule review.'),
    notRules: list.describe('Globs of files that hold no rules, although the instructions refer to them.'),
    forbid: list.describe('More paths or globs that no tool call in a trace may touch.'),
    allow: list.describe('Paths or globs that a tool call may touch, although they are forbidden.'),
    label: z.boolean().default(false).describe('Keep the label verify:adherence-passed on the pull request.'),
  })
  .prefault({})
  .describe('The adherence gate.');
