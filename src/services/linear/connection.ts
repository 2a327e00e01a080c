import type { ZodType } from 'zod';
import { Blocked, codeOf, messageOf, Transient } from '../../domain/errors.ts';
import { explain } from './errors.ts';

export interface LinearOptions {
  key: string;
  /** The GraphQL endpoint. */
  url?: string;
  timeoutMs?: number;
}

/** Sends one request, once, and checks the answer. `action` completes "Could not …". */
export type Ask = <T>(
  action: string,
  operation: { query: string; answer: ZodType<T> },
  variables: object,
) => Promise<T>;

const ENDPOINT = 'https://api.linear.app/graphql';

export function openConnection({ key, url, timeoutMs = 30_000 }: LinearOptions): Ask {
  const endpoint = url?.trim() || ENDPOINT;
  const authorization = key.trim();

  async function post(action: string, body: string): Promise<{ response: Response; text: string }> {
    // Checked here because fetch's own complaints quote the address and the key.
    if (!isPlainAddress(endpoint)) throw new Blocked('LINEAR_API_URL must be a web address with no login in it.');
    if (!/^[ -~]+$/.test(authorization)) throw new Blocked('The Linear API key is empty, or not one line of ASCII.');
    try {
      const response = await fetch(endpoint, {
        method: 'POST',
        headers: { authorization, 'content-type': 'application/json' },
        body,
        redirect: 'manual',
        signal: AbortSignal.timeout(timeoutMs),
      });
      return { response, text: await response.text() };
    } catch (error) {
      const why = codeOf((error as Error).cause) ?? messageOf(error);
      throw new Transient(`Could not ${action}: no answer from Linear (${why})`);
    }
  }

  return async (action, { query, answer }, variables) => {
    const { response, text } = await post(action, JSON.stringify({ query, variables }));
    const body = parseJson(text);
    const failure = explain(action, response, body?.errors);
    if (failure) throw failure;
    const parsed = answer.safeParse(body?.data);
    if (parsed.success) return parsed.data;
    throw new Blocked(`Could not ${action}: ${new URL(endpoint).host} did not confirm it as Linear's API does.`);
  };
}

function isPlainAddress(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, username, password } = new URL(address);
  return /^https?:$/.test(protocol) && !username && !password;
}

function parseJson(text: string): { data?: unknown; errors?: unknown } | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
