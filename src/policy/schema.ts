import * as z from 'zod';
import { TRANSPORTS } from '../domain/agent.ts';
import { ROLES, type RoleName } from '../domain/gates.ts';
import { TIERS } from '../domain/tier.ts';
import { adherenceSection } from './sections/adherence.ts';
import { claimsSection } from './sections/claims.ts';
import { formalSchema } from './sections/formal.ts';
import { reviewSchema } from './sections/review.ts';
import { duration, insidePath, listOf, text } from './values.ts';

export const DEFAULT_REPORTS = 'Logs/Verify';

/** YAML reads a bare `true` as a boolean, but in a list of commands it is the program. */
const command = z.union([text, z.boolean().transform(String)]);

/** In one spelling, so that `./db/` and `db` compare equal with the paths that git gives. */
const folder = insidePath.overwrite(
  (path) =>
    path
      .split('/')
      .filter((part) => part !== '' && part !== '.')
      .join('/') || '.',
);

/** An empty list would match nothing, and its check would never run. */
const globs = listOf(text).refine(
  (list) => list.length > 0,
  'must not be an empty list. Add a glob, or remove the key',
);

const check = z.strictObject({
  name: text.optional().describe('Shown in results, and used by `needs` and `logs --step`. Default: the command.'),
  run: command.describe('Run by bash with pipefail and stdin closed.'),
  timeout: duration.optional().describe("Default: the policy's `timeout`."),
  needs: listOf(text).default([]).describe('Checks that must pass first.'),
  when: globs.optional().describe('Globs. The check is skipped if the diff touches none of them.'),
  inputs: globs.optional().describe('Globs of the files that the check reads.'),
  cwd: folder.optional().describe("The folder to run in, from the repository's root."),
  env: z
    .record(
      z.string().regex(/^[A-Za-z_]\w*$/, 'must be named with letters, digits and _'),
      z.union([z.string(), z.number(), z.boolean()]).transform(String),
    )
    .default({})
    .describe("Variables added to the caller's environment."),
  lock: text.optional().describe('A name that one run holds at a time, for a shared database or port.'),
});

const variable = z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable');

const agent = z.strictObject({
  use: z.enum(TRANSPORTS).optional().describe('The transport.'),
  model: text.optional(),
  effort: text.optional(),
  timeout: duration.optional().describe('The time limit of one launch. Default: 15m.'),
  run: text.optional().describe("For `command`: run by bash, in a copy of the trunk's tip."),
  provider: z.enum(['anthropic', 'openai-compatible']).optional().describe('For `api`.'),
  url: z
    .url({ protocol: /^https?$/, error: 'must be an http or https address' })
    .optional()
    .describe("The model server's address."),
  keyVariable: variable.optional().describe('The variable that holds the key.'),
  prompt: insidePath.optional().describe("A file on the trunk that replaces the role's instructions."),
  independent: z.boolean().optional().describe("The model's family must differ from `implementer`."),
});

const roles = Object.fromEntries(['default', ...Object.keys(ROLES)].map((role) => [role, agent.optional()]));

export const agentsSchema = z
  .strictObject(roles as Record<RoleName | 'default', z.ZodOptional<typeof agent>>)
  .default({})
  .describe('Who plays each role.');

/** A policy as it is written. `normalise` turns it into the `Policy` that the rest of the code reads. */
export const policySchema = z.strictObject({
  base: text.optional().describe('The trunk. Default: the default branch.'),
  setup: listOf(command).default([]).describe('Commands that prepare a private worktree.'),
  copy: listOf(insidePath).default([]).describe('Globs of ignored files to copy into a private worktree.'),
  checks: z
    .array(z.union([command, check]))
    .min(1)
    .describe('The commands that must pass.'),
  teardown: listOf(command).default([]).describe('Commands that run after the checks, whatever happened.'),
  jobs: z.int().min(1).max(64).default(1).describe('How many checks run side by side.'),
  timeout: duration.default('30m').describe('The time limit of each command that sets none.'),
  tier: z.enum(TIERS).optional().describe('The lowest tier. A ticket can raise it. With neither: standard.'),
  protect: listOf(text).default([]).describe('Globs. A change to a matching file raises a flag.'),
  gates: listOf(text).default([]).describe('Gates that verify also runs, and that ship requires.'),
  reports: z
    .union([folder, z.boolean()])
    .default(DEFAULT_REPORTS)
    .describe('The folder for reports, or false to write none.'),
  issuePrefix: z
    .string()
    .regex(/^[A-Za-z][A-Za-z0-9]*$/, 'must be letters and digits, such as OAK')
    .optional()
    .describe('Only <prefix>-<digits> in a branch name counts as an issue id.'),
  notify: command.optional().describe('Runs when a hold opens or a run ends, with the result as JSON on stdin.'),
  approvals: z
    .strictObject({
      unattended: z.boolean().default(true).describe('Whether a hold may be decided with no terminal.'),
    })
    .prefault({}),
  agents: agentsSchema,
  implementer: text.optional().describe('The model, or model family, that writes the code.'),
  budget: z
    .strictObject({
      calls: z.int().min(1).optional().describe('Default: 200.'),
      tokens: z.int().min(1).optional(),
      cost: z.number().min(0.01).optional().describe('In US dollars.'),
      time: duration.optional().describe('Summed over the launches.'),
      parallel: z.int().min(1).max(64).optional().describe('How many agents run at once. Default: 4.'),
    })
    .default({})
    .describe('What one run may spend on agents before it holds.'),
  generated: listOf(text).default([]).describe('Globs of generated files, which reviewers are not given.'),
  sensitive: z
    .strictObject({
      paths: listOf(text).default([]).describe('Globs.'),
      patterns: listOf(text).default([]).describe('Text in a changed line, in any letter case.'),
    })
    .prefault({})
    .describe('More changes that call for the antagonistic review on tier standard.'),
  linear: z
    .strictObject({
      keyVariable: variable.optional().describe('Default: LINEAR_API_KEY.'),
      teamId: text.optional().describe("Nothing is written to another team's issue."),
      team: text.optional().describe('The same, by name.'),
      workspace: text.optional().describe("Nothing is written to another workspace's issue."),
    })
    .default({}),
  adherence: adherenceSection,
  qa: z.boolean().default(false).describe('Review every branch against its acceptance criteria.'),
  migrations: z
    .strictObject({
      dir: folder.describe('The folder of SQL migrations. A change in it is reviewed.'),
      off: listOf(
        z
          .string()
          .toUpperCase()
          .regex(/^(M[1-8]|R[1-6]|S[1-8]|G[1-3])$/, 'must be a rubric id: M1-M8, R1-R6, S1-S8 or G1-G3'),
      )
        .optional()
        .describe('Rubric items to leave out.'),
      types: insidePath.optional().describe('The generated types file. Naming it turns M7 on.'),
      restrictedTables: listOf(text).optional().describe('For G3.'),
      adminRoles: listOf(text).optional().describe('For G3.'),
      policyNames: text
        .refine(isPattern, 'must be a regular expression')
        .optional()
        .describe('For R6: a regular expression.'),
    })
    .optional(),
  review: reviewSchema,
  security: z
    .strictObject({
      categories: insidePath.optional().describe('The categories file that arms the security gate.'),
      reports: folder.default('Reports').describe("The folder for the security gate's report."),
      project: text.optional().describe("The project's name in that report."),
    })
    .prefault({}),
  claims: claimsSection,
  formal: formalSchema,
});

export type WrittenPolicy = z.output<typeof policySchema>;
export type WrittenAgent = z.output<typeof agent>;
export type WrittenCheck = z.output<typeof check>;

function isPattern(source: string): boolean {
  try {
    return new RegExp(source) instanceof RegExp;
  } catch {
    return false;
  }
}
