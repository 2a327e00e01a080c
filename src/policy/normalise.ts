import { parseDuration } from '../domain/duration.ts';
import { POLICY_GATES } from '../domain/gates.ts';
import { nearest } from '../domain/nearest.ts';
import { type Draft, quoted, refusalAt } from './draft.ts';
import { normaliseChecks } from './normalise-checks.ts';
import type { Policy } from './policy.ts';
import { DEFAULT_REPORTS, type WrittenPolicy } from './schema.ts';

/** Fills in what follows from the written policy, and refuses what the schema cannot see to be wrong. */
export function normalise(written: WrittenPolicy, draft: Draft): Policy {
  const { checks, timeout, reports, gates, ...rest } = written;
  const timeoutMs = parseDuration(timeout) as number;
  return {
    ...rest,
    checks: normaliseChecks(checks, timeoutMs, draft),
    timeoutMs,
    gates: knownGates(gates, draft),
    reports: reportsFolder(reports, draft),
    warnings: draft.warnings,
  };
}

function knownGates(gates: string[], draft: Draft): string[] {
  for (const [index, gate] of gates.entries()) {
    if (POLICY_GATES.includes(gate)) continue;
    const meant = nearest(gate, POLICY_GATES);
    const available = `This release has ${POLICY_GATES.join(', ') || 'no gates'} to list under 'gates'.`;
    const cure = meant ? `Did you mean ${quoted(meant)}?` : 'Remove it.';
    throw refusalAt(draft, ['gates', index], `unknown gate ${quoted(gate)}. ${available} ${cure}`);
  }
  return [...new Set(gates)];
}

function reportsFolder(reports: string | boolean, draft: Draft): string | null {
  if (typeof reports === 'boolean') return reports ? DEFAULT_REPORTS : null;
  if (!/^(yes|no|on|off|none)$/i.test(reports)) return reports;
  throw refusalAt(draft, ['reports'], `'reports' would be a folder named ${quoted(reports)}. Write true or false.`);
}
