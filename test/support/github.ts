import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type Answer, answer, type FakeRequest, type State } from './github/api.ts';

interface Match {
  method?: string;
  /** Tested against the path without its query. */
  path: RegExp;
}

interface Failure extends Match, Partial<Answer> {
  /** How many requests it applies to: one unless given. */
  times?: number;
  /** Does what was asked, and then closes the connection: before the answer, or in the middle of it. */
  after?: 'drop' | 'truncate';
}

interface Fault extends Match {
  times: number;
  handle(serve: () => Answer, response: ServerResponse): void;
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
  const faults: Fault[] = [];
  const server = createServer(async (incoming, response) => {
    const content = await text(incoming).catch(() => undefined);
    if (content === undefined) return;
    const request = parse(incoming.method ?? '', new URL(github.url + incoming.url), incoming.headers, content);
    github.requests.push(request);

    const serve = () => answer(github, request);
    const fault = faults.find(
      ({ method = request.method, path, times }) => times > 0 && method === request.method && path.test(request.path),
    );
    if (!fault) return send(response, serve());
    fault.times--;
    fault.handle(serve, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const state: State = { url, token, repos, readOnly, refuseDrafts, pulls: [], statuses: [], issues: [] };
  const github = Object.assign(state, {
    requests: [] as FakeRequest[],

    fail({ times = 1, after, status = 500, headers, body = { message: 'Server Error' }, ...match }: Failure) {
      const handle: Fault['handle'] = (serve, response) => {
        if (!after) return send(response, { status, headers, body });
        const served = serve();
        if (after === 'drop') response.destroy();
        else response.writeHead(served.status, JSON_TYPE).write('{', () => response.destroy());
      };
      faults.push({ ...match, times, handle });
    },

    /** Does what the next such request asks, and never answers it. Resolves once that has happened. */
    stall(match: Match) {
      return new Promise<void>((hit) => {
        const handle: Fault['handle'] = (serve) => {
          serve();
          hit();
        };
        faults.push({ ...match, times: 1, handle });
      });
    },

    async close() {
      await new Promise((closed) => server.close(closed).closeAllConnections());
    },
  });
  return github;
}

const JSON_TYPE = { 'content-type': 'application/json; charset=utf-8' };

function parse(method: string, url: URL, headers: IncomingHttpHeaders, content: string): FakeRequest {
  const request = { method, path: url.pathname, query: Object.fromEntries(url.searchParams), headers };
  try {
    return { ...request, body: JSON.parse(content || '{}') };
  } catch {
    return request;
  }
}

function send(response: ServerResponse, { status, headers, body }: Answer) {
  if (typeof body === 'string') response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
  else response.writeHead(status, { ...JSON_TYPE, ...headers }).end(JSON.stringify(body));
}
