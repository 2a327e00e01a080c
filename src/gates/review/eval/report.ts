import { formatDuration } from '../../../domain/duration.ts';
import { count } from '../../../domain/text.ts';
import { type Figures, figuresOf, type Score } from './score.ts';

export function percent(ratio: number | null): string {
  return ratio === null ? 'undefined' : `${(100 * ratio).toFixed(1)}%`;
}

/** A table for a terminal. `cases` is how many there are, scored or not. */
export function renderFigures(scores: readonly Score[], cases: number): string {
  const defective = scores.filter((one) => one.defective).length;
  const clean = scores.length - defective;
  const told = (amount: number | null, say: (amount: number) => string): string =>
    amount === null ? 'not reported' : say(amount);
  const rows: Record<string, (figures: Figures) => string> = {
    Precision: ({ precision }) => percent(precision),
    Recall: ({ recall }) => percent(recall),
    'Defects found': ({ found }) => `${found} of ${defective}`,
    'False alarms': ({ falseAlarms }) => String(falseAlarms),
    'Defective diffs failed': ({ defectiveFailed }) => `${defectiveFailed} of ${defective}`,
    'Clean diffs failed': ({ cleanFailed }) => `${cleanFailed} of ${clean}`,
    'Agent calls': ({ calls }) => String(calls),
    Tokens: ({ tokens }) => told(tokens, String),
    Cost: ({ costUsd }) => told(costUsd, (dollars) => `$${dollars.toFixed(2)}`),
    'Agent time': ({ ms }) => told(ms, formatDuration),
  };
  const [before, after] = [figuresOf(scores, 'before'), figuresOf(scores, 'after')];
  const line = (name: string, left: string, right: string): string => name.padEnd(24) + left.padEnd(20) + right;
  return [
    ...(scores.length < cases ? [`Partial: these figures are for ${scores.length} of ${count(cases, 'case')}.`] : []),
    line('', 'Before refutation', 'After refutation'),
    ...Object.entries(rows).map(([name, cell]) => line(name, cell(before), cell(after))),
    '',
    ...new Set(scores.flatMap(({ models }) => models)),
  ].join('\n');
}
