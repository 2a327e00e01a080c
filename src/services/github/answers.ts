/** The parts of GitHub's answers that are used. Each is checked, since a proxy or a login page also answers 200. */
import * as z from 'zod';

const body = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

export const pullAnswer = z.object({
  number: z.number(),
  html_url: z.string(),
  node_id: z.string(),
  draft: z.boolean().default(false),
  body,
  head: z.object({ ref: z.string(), sha: z.string(), user: z.object({ login: z.string() }).nullable() }),
  base: z.object({ ref: z.string() }),
});
export type PullAnswer = z.infer<typeof pullAnswer>;

export const readyAnswer = z.object({
  markPullRequestReadyForReview: z.object({ pullRequest: z.object({ isDraft: z.literal(false) }) }),
});

export const statusAnswer = z.object({ state: z.string() });

export const statusesAnswer = z.array(statusAnswer.extend({ context: z.string(), description: z.string().nullish() }));

export const labelsAnswer = z.array(z.object({ name: z.string() }));

export const issueAnswer = z.object({
  title: z.string(),
  body,
  labels: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])),
  html_url: z.string(),
  pull_request: z.unknown().optional(),
});
export type IssueAnswer = z.infer<typeof issueAnswer>;
