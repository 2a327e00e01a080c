import type { Tier } from '../../domain/tier.ts';
import type { Context } from '../context.ts';
import { type Published, publish, sentinelsOf } from '../publish.ts';
import { type Facts, renderEvidence, renderRealityCheck, renderSentinel } from './report.ts';

/** Reports are committed, so each keeps only the end of a long output. `plimsoll logs` has it all. */
const OUTPUT_BYTES = 1024 * 1024;

const SENTINEL = 'verify-complete.md';

export interface Reported extends Published {
  /** The files written, from the checkout's root. */
  files: string[];
  /** The report itself, where it could not be written. */
  unwritten?: string;
}

export async function writeReports(
  context: Context,
  { tier, result, startedAt }: { tier: Tier; result: Facts['result']; startedAt: string },
): Promise<Reported> {
  const { issue, subject, policy } = context;
  if (policy.reports === null) return { generated: {}, files: [] };
  const stamp = `${startedAt.slice(0, 16).replace(/[-:]/g, '')}Z`;
  const facts: Facts = { issue, stamp, tier, subject, result, outputs: await outputsOf(context, result) };
  const evidence = renderEvidence(facts);
  const report = renderRealityCheck(facts, evidence);
  const passed = result.status === 'pass';
  const stale = passed ? [] : await sentinelsOf(context, policy.reports, SENTINEL);
  const folder = `${policy.reports}/${stamp.slice(0, 8)}/${issue}`;

  const published = await publish(context, {
    ...Object.fromEntries(stale.map((path) => [path, null])),
    [`${folder}/evidence.txt`]: tier === 'quick' ? null : evidence.text,
    [`${folder}/reality-check.md`]: tier === 'quick' ? null : report,
    [`${folder}/${SENTINEL}`]: passed ? renderSentinel(facts) : null,
  });
  const files = Object.keys(published.generated).filter((path) => published.generated[path] !== null);
  return { ...published, files, unwritten: published.problem && report };
}

async function outputsOf({ artifacts }: Context, { steps }: Facts['result']): Promise<Facts['outputs']> {
  const outputs: Facts['outputs'] = {};
  for (const { log } of steps) {
    if (log === undefined) continue;
    const { text, cut } = await artifacts.ending(log, OUTPUT_BYTES);
    outputs[log] = cut ? `[earlier output left out; \`plimsoll logs\` has all of it]\n${text}` : text;
  }
  return outputs;
}
