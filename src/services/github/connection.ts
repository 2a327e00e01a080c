import type { Octokit } from '@octokit/rest';
import type { ZodType } from 'zod';
import { Blocked } from '../../domain/errors.ts';
import type { Environment } from '../../domain/files.ts';
import { apiAddress, siteOf } from './api.ts';
import { explain } from './errors.ts';
import { findToken } from './token.ts';

/** Sends one request, once, and checks the answer. `action` completes "Could not …". */
export type Ask = <T>(
  action: string,
  answer: ZodType<T>,
  request: (octokit: Octokit) => Promise<{ data: unknown }>,
) => Promise<T>;

const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

export async function openConnection(env: Environment, timeoutMs: number): Promise<Ask> {
  const api = apiAddress(env);
  if (!api) throw new Blocked('GITHUB_API_URL must be an address with no login in it, such as https://HOST/api/v3.');
  const baseUrl = api.origin + api.pathname.replace(/\/+$/, '');
  const auth = await findToken(siteOf(api), env);

  const { Octokit } = await import('@octokit/rest');
  const octokit = new Octokit({
    auth,
    baseUrl,
    userAgent: 'plimsoll',
    log: SILENT,
    request: { log: SILENT, fetch: fetchWithin(timeoutMs) },
  });

  return async (action, answer, request) => {
    const { data } = await request(octokit).catch((error) => Promise.reject(explain(action, error)));
    const parsed = answer.safeParse(data);
    if (parsed.success) return parsed.data;
    throw new Blocked(`Could not ${action}: ${baseUrl} did not answer as GitHub's API does. Check GITHUB_API_URL.`);
  };
}

/** Reads the whole answer, because octokit takes one that breaks off for a success with no content. */
function fetchWithin(timeoutMs: number): typeof fetch {
  return async (url, init) => {
    const response = await fetch(url, { ...init, signal: AbortSignal.timeout(timeoutMs) });
    return new Response(response.body && (await response.arrayBuffer()), response);
  };
}
