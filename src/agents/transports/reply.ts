import type { Answer } from './driver.ts';

const MB = 1024 * 1024;
export const MAX_REPLY_BYTES = MB;
/** For all that one launch streams, which includes the files that the agent read. */
export const MAX_STREAM_BYTES = 32 * MB;

const ASK = 'Reply with one JSON value that fits the schema, and nothing else.';
export const EMPTY = { invalid: `The reply was empty. ${ASK}` };
export const PROSE = { invalid: `The reply was not JSON. ${ASK}` };
export const CUT_OFF = { invalid: 'The reply was cut off before its end. Send a shorter one, complete and as JSON.' };
export const TOO_LARGE = { invalid: `The reply was too large. Keep it under ${MAX_REPLY_BYTES / MB} MB.` };

/** JSON is never dug out of prose: the words around it may take it back. */
export function parseReply(text: string): Answer {
  if (Buffer.byteLength(text) > MAX_REPLY_BYTES) return TOO_LARGE;
  const json = text.trim();
  if (!json) return EMPTY;
  try {
    return { reply: JSON.parse(json) };
  } catch {
    return json.startsWith('{') && !json.endsWith('}') ? CUT_OFF : PROSE;
  }
}

export class Overflow extends Error {}

/** Passes chunks on, and throws `Overflow` once they add up to more than `limit` bytes. */
export async function* bounded(chunks: AsyncIterable<Uint8Array>, limit: number): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > limit) throw new Overflow();
    yield chunk;
  }
}
