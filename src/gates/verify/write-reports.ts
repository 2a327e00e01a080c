import type { Step } from '../../domain/result.ts';
import type { Tier } from '../../domain/tier.ts';
import type { Context } from '../context.ts';
import { type Published, publish, sentinelsOf } from '../publish.ts';
import { type Facts, type ReviewReports, renderEvidence, renderRealityCheck, renderSentinel } from './report.ts';

/** Reports are committed, so each keeps only the end of a long output. `plimsoll logs` has it all. */
const OUTPUT_BYTES = 1024 * 1024;

const SENTINEL = 'verify-complete.md';
const REVIEW_FILES = { qa: 'qa-verdict.md', adversary: 'adversarial.md', migration: 'migration-review.md' };

/** `reviews` gives each report by its digest. A file that this run has no content for is removed. */
export async function writeVerifyReports(
  context: Context,
  input: { tier: Tier; result: Facts['result']; reviews: ReviewReports },
): Promise<Published> {
  const { issue, subject, policy, artifacts } = context;
  const { tier, result } = input;
  if (policy.reports === null) return publish(context, {});
  const reviews: ReviewReports = {};
  for (const [role, digest] of Object.entries(input.reviews)) if (digest) reviews[role] = await artifacts.get(digest);
  const stamp = `${result.startedAt?.slice(0, 16).replace(/[-:]/g, '')}Z`;
  const facts: Facts = {
    issue,
    stamp,
    tier,
    subject,
    result,
    reviews,
    outputs: await outputsOf(context, result.steps),
  };
  const evidence = renderEvidence(facts);
  const report = renderRealityCheck(facts, evidence);

  const passed = result.status === 'pass';
  const stale = passed ? [] : await sentinelsOf(context, policy.reports, SENTINEL);
  const full = (text: string | undefined): string | null => (tier === 'quick' || !text ? null : text);
  const files: [string, string | null][] = [
    ['evidence.txt', full(evidence.text)],
    ['reality-check.md', full(report)],
    [SENTINEL, passed ? renderSentinel(facts) : null],
    ...Object.entries(REVIEW_FILES).map(([role, name]): [string, string | null] => [
      name,
      full(reviews[role] && `${reviews[role]}\n`),
    ]),
  ];
  const folder = `${policy.reports}/${stamp.slice(0, 8)}/${issue}`;
  const all = [...stale.map((path) => [path, null]), ...files.map(([name, text]) => [`${folder}/${name}`, text])];
  return publish(context, Object.fromEntries(all), report);
}

/** The header row of each check, by the line that it will have in evidence.txt. */
export async function evidenceRows(context: Context, steps: Step[]): Promise<Record<number, string>> {
  const { issue, subject } = context;
  const outputs = await outputsOf(context, steps);
  const { text, rows } = renderEvidence({
    issue,
    subject,
    stamp: '',
    tier: 'standard',
    result: { steps, flags: [] },
    outputs,
  });
  const lines = text.split('\n');
  return Object.fromEntries(
    rows.filter(({ step }) => step.kind === 'check').map(({ line }) => [line, lines[line - 1] ?? '']),
  );
}

async function outputsOf({ artifacts }: Context, steps: readonly Step[]): Promise<Facts['outputs']> {
  const outputs: Facts['outputs'] = {};
  for (const { log } of steps) {
    if (log === undefined) continue;
    const { text, cut } = await artifacts.ending(log, OUTPUT_BYTES);
    outputs[log] = cut ? `[earlier output left out; \`plimsoll logs\` has all of it]\n${text}` : text;
  }
  return outputs;
}
