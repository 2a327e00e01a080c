import * as z from 'zod';
import { insidePath, listOf } from '../values.ts';

export const claimsSection = z
  .strictObject({
    documents: listOf(insidePath)
      .refine((globs) => globs.length > 0, 'must not be an empty list')
      .default(['AGENTS.md', 'CLAUDE.md', 'README.md'])
      .describe('Globs of the documents to check when none is named.'),
    venues: listOf(insidePath).default([]).describe('Globs of open decisions, each with an exit condition.'),
    board: insidePath.optional().describe('The file that cooperating agents share.'),
    escalate: z.int().min(0).max(1000).default(40).describe('How many statements one run may give to an agent.'),
    depth: z.int().min(1).max(10).default(3).describe('How many rounds an agent gets to make its scripts work.'),
  })
  .prefault({});
