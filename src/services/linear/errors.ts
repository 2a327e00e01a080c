import * as z from 'zod';
import { Blocked, Transient } from '../../domain/errors.ts';
import { clip, oneLine } from '../../domain/text.ts';

const word = z.string().catch('');
const problemList = z
  .array(
    z.object({
      message: word,
      extensions: z
        .object({ type: word, code: word, userPresentableMessage: word })
        .catch({ type: '', code: '', userPresentableMessage: '' }),
    }),
  )
  .catch([]);

const PASSING_TYPES = ['internal error', 'network error', 'lock timeout'];
const DEFAULT_WAIT_MS = 60_000;

/** Linear understood the request and said no. */
class Rejection extends Blocked {
  constructor(
    message: string,
    readonly reasons: string[],
  ) {
    super(message);
  }
}

/** A missing issue and a repeated id have the code of any bad input, so only their words tell them apart. */
export function isRejection(error: unknown, words: RegExp): boolean {
  return error instanceof Rejection && error.reasons.every((reason) => words.test(reason));
}

/** Undefined if nothing went wrong. The status says little: a rate limit is a 400, and many failures are a 200. */
export function explain(action: string, { ok, status, headers }: Response, errors: unknown): Error | undefined {
  const problems = problemList.parse(errors);
  if (ok && problems.length === 0) return undefined;

  const words = problems.map(({ message, extensions }) => extensions.userPresentableMessage || message).join(' ');
  const message = `Could not ${action}. Linear answered${ok ? '' : ` ${status}`}${words && `: ${clip(oneLine(words), 500)}`}`;
  const kinds = problems.map(({ extensions }) => extensions);

  if (status === 429 || kinds.some(({ code, type }) => code === 'RATELIMITED' || type === 'ratelimited')) {
    return new Transient(message, waitMs(headers));
  }
  if (status >= 500 || status === 408 || kinds.some(({ type }) => PASSING_TYPES.includes(type))) {
    return new Transient(message);
  }
  const reasons = problems.map((problem) => problem.message);
  return reasons.length > 0 ? new Rejection(message, reasons) : new Blocked(message);
}

/** Resets are in milliseconds since the epoch, and are read by Linear's clock, since this machine's may be wrong. */
function waitMs(headers: Headers): number {
  const now = Date.parse(headers.get('date') ?? '') || Date.now();
  const untilResets = ['requests', 'complexity']
    .filter((quota) => headers.get(`x-ratelimit-${quota}-remaining`) === '0')
    .map((quota) => Number(headers.get(`x-ratelimit-${quota}-reset`)) - now);
  const wait = Number(headers.get('retry-after')) * 1000 || Math.max(0, ...untilResets) || DEFAULT_WAIT_MS;
  return Math.max(wait, 1000);
}
