import { z } from 'zod';

const path = z
  .string()
  .trim()
  .min(1, 'must not be empty')
  .refine(
    (text) => !text.startsWith('/') && !text.split('/').includes('..'),
    'must be a relative path inside the repository',
  );

export const claimsSection = z
  .strictObject({
    documents: z
      .array(path)
      .min(1)
      .default(['AGENTS.md', 'CLAUDE.md', 'README.md'])
      .describe('Globs of the documents to check when none is named.'),
    venues: z.array(path).default([]).describe('Globs of open decisions, each with an exit condition.'),
    board: path.optional().describe('The file that cooperating agents share.'),
    escalate: z.int().min(0).max(1000).default(40).describe('How many statements one run may give to an agent.'),
    depth: z.int().min(1).max(10).default(3).describe('How many rounds an agent gets to make its scripts work.'),
  })
  .prefault({});
