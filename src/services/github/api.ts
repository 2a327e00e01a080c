import type { Environment } from '../../domain/files.ts';

/** The one address that a token is sent to. Undefined if GITHUB_API_URL is not a plain web address. */
export function apiAddress(env: Environment): URL | undefined {
  const address = env.GITHUB_API_URL?.trim() || 'https://api.github.com';
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address);
  return /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

/** The host that people log in to. Its API is on `api.HOST`, or, on an Enterprise Server, at `HOST/api/v3`. */
export function siteOf(api: URL): string {
  return api.pathname === '/' ? api.host.replace(/^api\./, '') : api.host;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}
