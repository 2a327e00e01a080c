import { stringify } from 'yaml';
import type { Result } from '../../domain/result.ts';
import { notReviewed, verdictOf } from './verdict.ts';

/** Just the verdict of a result. One that has none, such as a refusal or a hold, must not read as a pass. */
export function verdictAsYaml({ status, reason, findings, detail }: Result): string {
  const fallback = verdictOf(status, findings, notReviewed(reason));
  const given = Object.entries(detail).filter(([key]) => key in fallback);
  return stringify({ ...fallback, ...Object.fromEntries(given) }, { lineWidth: 0 });
}
