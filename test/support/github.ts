import { type FakeRequest, startFakeServer } from './fake-server.ts';
import { answer, type State } from './github/api.ts';

interface Match {
  method?: string;
  /** Tested against the path without its query. */
  path: RegExp;
}

export interface GitHubOptions {
  token: string;
  /** Bare repositories by `owner/name`. Those with the same name are forks of each other. */
  repos: Record<string, string>;
  readOnly?: string[];
  refuseDrafts?: boolean;
}

export type FakeGitHub = Awaited<ReturnType<typeof startGitHub>>;

/** A strict stand-in for GitHub's API on loopback. A test may change `token`, `readOnly`, `refuseDrafts` and the lists. */
export async function startGitHub({ token, repos, readOnly = [], refuseDrafts = false }: GitHubOptions) {
  const lists = { pulls: [], statuses: [], issues: [], comments: [] };
  const state: State = { url: '', token, login: 'review-bot', repos, readOnly, refuseDrafts, ...lists };
  return Object.assign(state, await startFakeServer((request) => answer(state, request), matches));
}

function matches({ method, path }: Match, request: FakeRequest) {
  return (method ?? request.method) === request.method && path.test(request.path);
}
