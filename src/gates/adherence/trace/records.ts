/** A file of JSON lines, one record at a time, so that memory holds no more than the longest. */
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { unlessMissing } from '../../../services/disk.ts';

const MOST_BYTES_A_RECORD = 64 * 1024 * 1024;
const NEWLINE = 0x0a;

/** The message completes "The trace …". */
export class Unreadable extends Error {}

export interface TraceRecord {
  line: number;
  record: Record<string, unknown>;
}

export async function* recordsIn(path: string, signal?: AbortSignal): AsyncIterable<TraceRecord> {
  const found = await unlessMissing(stat(path));
  if (!found?.isFile()) throw new Unreadable(found ? 'is not a regular file' : 'does not exist');
  let line = 0;
  for await (const bytes of linesIn(createReadStream(path, { signal }))) {
    line++;
    // `trim` also takes off a carriage return and a byte-order mark.
    const text = bytes.toString().trim();
    if (text) yield { line, record: objectIn(text, line) };
  }
}

async function* linesIn(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let held: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      yield Buffer.concat([...held, chunk.subarray(start, end)]);
      [held, size, start] = [[], 0, end + 1];
    }
    held.push(chunk.subarray(start));
    size += chunk.length - start;
    if (size > MOST_BYTES_A_RECORD) throw new Unreadable('has a record over the limit of 64 MB');
  }
  yield Buffer.concat(held);
}

function objectIn(text: string, line: number): Record<string, unknown> {
  try {
    if (text.startsWith('{')) return JSON.parse(text);
  } catch {
    // The parser's own message would quote the record.
  }
  throw new Unreadable(`is corrupt: record ${line} is not a JSON object`);
}
