import type { Outcome } from '../../domain/result.ts';
import { clip, count } from '../../domain/text.ts';
import type { EvidenceTier, Examination } from './spec.ts';

const MOST_FINDINGS = 50;

/** The tier that the evidence earns. Simulation alone earns none, whatever a driver does. */
export function tierOf(
  { findings, proved, bound, traces }: Examination,
  replay?: Pick<Outcome, 'status'>,
): EvidenceTier | null {
  if (findings.length > 0) return null;
  if (proved) return 'E0p';
  if (bound === undefined) return null;
  if (traces.length === 0) return 'E0m-abstract';
  return replay?.status === 'pass' ? 'E0m' : null;
}

/** An examination as a step. */
export function outcomeOf({ findings, output, statements, proved, bound }: Examination): Outcome {
  const [first] = findings;
  if (first) {
    const more = findings.length > 1 ? ` (and ${findings.length - 1} more)` : '';
    const reason = `${first.file}${first.line ? `:${first.line}` : ''}: ${first.message}${more}`;
    return { status: 'fail', reason, findings: findings.slice(0, MOST_FINDINGS), tail: output && clip(output, 8000) };
  }
  if (proved) return { status: 'pass', reason: `${count(statements.length, 'proposition')} proved` };
  const how =
    bound === undefined ? 'not refuted by simulation, which earns no tier' : `upheld to ${count(bound, 'step')}`;
  return { status: 'pass', reason: `${count(statements.length, 'invariant')} ${how}` };
}
