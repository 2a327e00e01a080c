/** A plan or a checklist should hold only the present. This finds where one tells its own past. */
import { posix } from 'node:path';
import type { Passage } from './passages.ts';

/** Each rule's description must not use the words that it looks for: a report never quotes them. */
export const NARRATION = {
  'closed-task': { means: 'a finished task is left on the list', sign: /^(\[x\]|✅|DONE\b)|^~~/i },
  'stale-mark': {
    means: 'a passage is marked as out of date, and kept',
    sign: /\b(superseded|obsoleted?|no longer (applies|needed|relevant))\b/i,
  },
  'earlier-name': {
    means: 'it gives a name that something has lost',
    sign: /\b(formerly|(previously|originally) (called|named|known)|renamed from|(used to be|was) (called|named))\b/i,
  },
  'dated-action': {
    means: 'it dates something that the project did',
    sign: /\b(\w{2,}ed|done|built|written)\b[^.]{0,40}\b20\d\d-\d\d-\d\d|^\(?20\d\d-\d\d-\d\d\)?:? .{0,20}\b\w{2,}ed\b/i,
  },
  'change-note': {
    means: 'it tells how things stood before a change',
    sign: /\b(previously|originally|(?<!\b(is|are|be|being) )used to|(was|were|has been|have been) (changed|moved|renamed|replaced|removed|rewritten)|we (changed|moved|switched|replaced|removed|dropped|migrated))\b|^(update|edit):/i,
  },
} as const;

export type NarrationRule = keyof typeof NARRATION;

/** The failure that a rule gives as its reason, and facts about someone else's versions. */
const EXEMPT = /\b(because|otherwise)\b|\b(in|since|before|until) [A-Za-z][\w.]* v?\d+(\.\d+)*\b(?!-)/;

export function isPlan(file: string, passages: readonly Passage[]): boolean {
  const name = posix.basename(file);
  if (/^(change(log|s)|history|news|readme|agents|claude)\b|summary/i.test(name)) return false;
  const title = passages.find(({ form }) => form === 'heading')?.text ?? '';
  const named = /(?<![a-z])(plans?|checklists?|todo|roadmap)(?![a-z])/i.test(`${file} ${title}`);
  return named || passages.some(({ text }) => text.startsWith('[ ] '));
}

export function narrationIn({ form, text }: Passage): NarrationRule | undefined {
  if (form === 'code') return undefined;
  const prose = text.replace(/`[^`]*`/g, '`');
  const rule = (Object.keys(NARRATION) as NarrationRule[]).find((name) => NARRATION[name].sign.test(prose));
  return rule === 'closed-task' || !EXEMPT.test(prose) ? rule : undefined;
}
