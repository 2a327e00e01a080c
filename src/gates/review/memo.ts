/** The hidden first line of our comment: it marks the comment as ours, and tells the next review what this one found. */
import * as z from 'zod';
import { clip } from '../../domain/text.ts';
import type { Review } from './comment.ts';

const OPENING = '<!-- plimsoll:review ';
const MOST_KEYS = 400;
const LABEL_BYTES = 6000;

/** With the limits above, a memo is never longer. */
export const MEMO_CHARACTERS = 20_000;

const memoSchema = z.object({
  commit: z.string().regex(/^[0-9a-f]{40,64}$/),
  panel: z.string(),
  /** Each finding's key, and what to call it once it has gone. */
  findings: z.array(z.tuple([z.string(), z.string()])).max(MOST_KEYS),
});

export type Memo = z.output<typeof memoSchema>;

export function writeMemo({ commit, panel, standing }: Review): string {
  let room = LABEL_BYTES;
  const findings = standing.slice(0, MOST_KEYS).map(({ key, file, title }): [string, string] => {
    const label = clip(`${file}: ${title}`, 160);
    room -= Buffer.byteLength(JSON.stringify(label));
    return [key, room >= 0 ? label : ''];
  });
  return `${OPENING}${Buffer.from(JSON.stringify({ commit, panel, findings } satisfies Memo)).toString('base64')} -->`;
}

export function hasMemo(body: string): boolean {
  return body.startsWith(OPENING);
}

/** Anyone who may edit the comment may have damaged it. */
export function readMemo(body: string): Memo | undefined {
  try {
    const [encoded = ''] = body.slice(OPENING.length).split(' ', 1);
    return memoSchema.parse(JSON.parse(Buffer.from(encoded, 'base64').toString()));
  } catch {
    return undefined;
  }
}
