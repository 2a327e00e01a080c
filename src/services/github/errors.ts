import { Blocked, messageOf, Transient } from '../../domain/errors.ts';

type Headers = Record<string, string | undefined>;

/** What octokit throws. For GraphQL, whose failures come with status 200, it has `errors` and `headers` instead. */
interface Failure {
  status?: number;
  response?: { headers?: Headers };
  headers?: Headers;
  errors?: { type?: string }[];
}

const RATE_LIMIT = /\brate limit\b|abuse detection|submitted too quickly/i;
const SERVER_TROUBLE = /something went wrong|timeout|timed out/i;
/** What GitHub asks for when it names no time. */
const DEFAULT_WAIT_MS = 60_000;

/** Turns a failed request into something to retry or something for a person. Any other error is returned as it is. */
export function explain(action: string, error: unknown): unknown {
  const { status, response, errors, headers = response?.headers ?? {} } = error as Failure;
  const words = messageOf(error);
  if (status === undefined && !errors) return error;
  if (!response) return new Transient(`Could not ${action}: no answer from GitHub (${words})`);

  const message = `Could not ${action}. GitHub answered${status ? ` ${status}` : ''}: ${words}`;
  const limited =
    status === 429 ||
    (status === 403 && (retryAfter(headers) ?? untilReset(headers))) ||
    errors?.some(({ type }) => type?.startsWith('RATE_LIMIT')) ||
    RATE_LIMIT.test(words);
  if (limited) return new Transient(message, retryAfter(headers) ?? untilReset(headers) ?? DEFAULT_WAIT_MS);

  const passing = status === undefined ? SERVER_TROUBLE.test(words) : status >= 500 || status === 408;
  return passing ? new Transient(message, retryAfter(headers)) : new Blocked(message);
}

function retryAfter(headers: Headers): number | undefined {
  return atLeastOneSecond(Number(headers['retry-after']) * 1000);
}

/** Until a spent quota comes back, by GitHub's clock, since this machine's may be wrong. */
function untilReset(headers: Headers): number | undefined {
  if (headers['x-ratelimit-remaining'] !== '0') return undefined;
  const now = Date.parse(headers.date ?? '') || Date.now();
  return atLeastOneSecond(Number(headers['x-ratelimit-reset']) * 1000 - now);
}

function atLeastOneSecond(ms: number): number | undefined {
  return Number.isFinite(ms) ? Math.max(ms, 1000) : undefined;
}
