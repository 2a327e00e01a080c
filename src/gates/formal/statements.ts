/** A weakened theorem is the cheapest way to a proof, so a person sees each statement that changed. */
import type { Flag } from '../../domain/result.ts';
import { clip } from '../../domain/text.ts';
import { flag } from '../flags.ts';
import type { Spec, Statement } from './spec.ts';

const LONGEST_DIFF = 4000;

/** `source` says where the earlier statements are from: `the base` or `the approved spec`. */
export function changedStatements(
  { path }: Spec,
  source: string,
  earlier: readonly Statement[],
  current: readonly Statement[],
): Flag[] {
  return earlier.flatMap((before) => {
    const after = current.find(({ name }) => name === before.name);
    const label = `${before.name}${before.story ? ` (${before.story})` : ''}`;
    if (!after) {
      const heir =
        before.story &&
        current.find(({ story, name }) => story === before.story && !earlier.some((one) => one.name === name));
      const now = heir ? `Now: ${clip(heir.text, 400)}` : 'Now: nothing.';
      const message = `${label} is in ${source}, and is no longer checked in ${path}. Before: ${clip(before.text, 400)} ${now}`;
      return [flag('statement-changed', message, path, contentOf(before), heir && contentOf(heir))];
    }
    const [was, is] = before.meaning && after.meaning ? [before.meaning, after.meaning] : [before.text, after.text];
    if (was === is) return [];
    const [removed, added] = [linesOnlyIn(was, is), linesOnlyIn(is, was)];
    const rewritten = before.text !== after.text;
    const [old, changed] = rewritten ? [before.text, after.text] : [removed.join(' '), added.join(' ')];
    const how = rewritten ? 'differs from' : 'reads the same, but rests on other definitions than in';
    const message = `${label} in ${path} ${how} ${source}. Before: ${clip(old, 400)} Now: ${clip(changed, 400)}`;
    const diff = [...removed.map((line) => `- ${line}`), ...added.map((line) => `+ ${line}`)].join('\n');
    return [{ ...flag('statement-changed', message, path, was, is), diff: clip(diff, LONGEST_DIFF) }];
  });
}

function contentOf({ name, text, meaning }: Statement): unknown {
  return [name, meaning ?? text];
}

function linesOnlyIn(text: string, other: string): string[] {
  const others = new Set(other.split('\n'));
  return text.split('\n').filter((line) => !others.has(line));
}
