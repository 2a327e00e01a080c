import type { Consultation } from '../../transport.ts';
import type { Answer } from '../driver.ts';
import { limitedUntil, rejected } from '../failures.ts';
import { CUT_OFF } from '../reply.ts';
import { keyVariableOf } from './command-line.ts';

const STATUS = /^(?:unexpected status|exceeded retry limit, last status:) (\d{3})/;
const PASSING = /^(stream disconnected|connection failed|request timed out|rate limit)|high demand|at capacity/i;
const LOGIN_EXPIRED = /sign in again/i;
const RESET = /try again at (?:(\w{3} \d+)\w\w(, \d{4}) )?(\d+:\d\d [AP]M)/i;

/** Codex says why a turn failed only in words. */
export function failure(consultation: Consultation, words: string): Answer {
  if (/^You.ve hit your usage limit/.test(words)) return limitedUntil(resetIn(words));
  if (/Incomplete response.*max_output_tokens/.test(words)) return CUT_OFF;

  const status = LOGIN_EXPIRED.test(words) ? 401 : Number(STATUS.exec(words)?.[1] ?? 0);
  const variable = keyVariableOf(consultation);
  const cure = variable ? `Check ${variable}.` : 'Run `codex login`, or put a valid key in CODEX_API_KEY.';
  return rejected(consultation, { words, status, passing: PASSING.test(words) }, cure);
}

/** `Feb 24th, 2030 6:47 PM`, or only the time if it is today. The seconds are dropped, so this rounds up. */
function resetIn(words: string): number | undefined {
  const [, day, year, time] = RESET.exec(words) ?? [];
  const date = day ? `${day}${year}` : new Date().toISOString().slice(0, 10);
  return time ? Date.parse(`${date} ${time} UTC`) + 60_000 : undefined;
}
