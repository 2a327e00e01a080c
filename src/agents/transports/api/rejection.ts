import { APICallError } from 'ai';
import type { Rejection } from '../failures.ts';

const LASTING = /InvalidArgument|invalid_request|authentication|permission|not_found|billing/;

/** Reads what the SDK threw, or what a server sent as an error in the middle of a stream. */
export function rejectionIn(error: unknown): Rejection {
  if (APICallError.isInstance(error)) {
    const { statusCode: status, responseHeaders = {}, message } = error;
    if (status === undefined || status < 300) return { words: wordsOf(error), passing: error.isRetryable || !!status };
    return { words: `${status} ${message}`, status, retryAfterMs: retryAfter(responseHeaders['retry-after']) };
  }
  if (error instanceof Error) return { words: wordsOf(error), passing: !LASTING.test(error.name) };
  const words = JSON.stringify(error);
  return { words, passing: !LASTING.test(words) };
}

function wordsOf({ message, cause }: Error): string {
  return cause instanceof Error && !message.includes(cause.message) ? `${message} (${cause.message})` : message;
}

/** Seconds, or a date. */
function retryAfter(header = ''): number | undefined {
  const ms = /^\d{1,9}(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? ms : undefined;
}
