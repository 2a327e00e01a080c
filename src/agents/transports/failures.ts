import { formatDuration } from '../../domain/duration.ts';
import { Fault, Transient } from '../../domain/errors.ts';
import type { Consultation } from '../transport.ts';
import type { Answer } from './driver.ts';

const MINUTE = 60_000;
/** A longer wait is no back-off: it is a usage limit, which the user gets to see. */
const LONGEST_BACK_OFF_MS = 10 * MINUTE;
/** For a limit that names no end. */
const LOOK_AGAIN_MS = 15 * MINUTE;

const OUT_OF_CREDIT = /insufficient_quota|exceeded your current quota|credit balance/i;
const SPENDING_LIMIT = /regain access on (\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC/;

/** A request that a model's server did not serve. */
export interface Rejection {
  words: string;
  status?: number;
  /** Whether the trouble passes, where no status says so. */
  passing?: boolean;
  retryAfterMs?: number;
}

export function nameOf({ role, agent }: Consultation): string {
  return `The ${role} agent (${agent.use})`;
}

export function timedOut(consultation: Consultation): Fault {
  const limit = formatDuration(consultation.agent.timeoutMs);
  return new Fault(`${nameOf(consultation)} gave no reply within ${limit}. If it needs longer, raise its timeout.`);
}

/** Never in the past, where a clock that is off could put it: the wait would become a busy loop. */
export function limitedUntil(resetMs = Number.NaN): Answer {
  const now = Date.now();
  const until = Number.isNaN(resetMs) ? now + LOOK_AGAIN_MS : Math.max(resetMs, now + MINUTE);
  return { limitedUntil: new Date(until).toISOString() };
}

/** Returns a usage limit, and throws all else. `cure` is for credentials that were refused. */
export function rejected(consultation: Consultation, rejection: Rejection, cure: string): Answer {
  const { words, status = 0, passing, retryAfterMs } = rejection;
  const [, day, time] = SPENDING_LIMIT.exec(words) ?? [];
  if (day) return limitedUntil(Date.parse(`${day}T${time}Z`));
  if (status === 429 && retryAfterMs && retryAfterMs > LONGEST_BACK_OFF_MS) {
    return limitedUntil(Date.now() + retryAfterMs);
  }

  const name = nameOf(consultation);
  if (status === 401 || status === 403) throw new Fault(`${name} was not let in. ${cure}\n${words}`);
  const retry = (passing || status === 408 || status === 429 || status >= 500) && !OUT_OF_CREDIT.test(words);
  throw retry ? new Transient(`${name} failed: ${words}`, retryAfterMs) : new Fault(`${name} failed: ${words}`);
}
