/** What the fakes of far-away services share: a server on loopback, a record of requests, and ways to go wrong. */
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface FakeRequest {
  method: string;
  path: string;
  query: Record<string, string>;
  headers: IncomingHttpHeaders;
  /** Absent if it was not JSON. */
  body?: unknown;
}

export interface Answer {
  status: number;
  headers?: Record<string, string>;
  body: unknown;
}

interface Failure extends Partial<Answer> {
  /** How many requests it applies to: one unless given. */
  times?: number;
  /** Does what was asked, and then closes the connection: before the answer, or in the middle of it. */
  after?: 'drop' | 'truncate';
}

interface Fault<Match> {
  match: Match;
  times: number;
  handle(serve: () => Answer, response: ServerResponse): void;
}

/** `Match` is how a test names the requests that a fault applies to. */
export async function startFakeServer<Match extends object>(
  answer: (request: FakeRequest) => Answer,
  matches: (match: Match, request: FakeRequest) => boolean,
) {
  const faults: Fault<Match>[] = [];
  const requests: FakeRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const content = await text(incoming).catch(() => undefined);
    if (content === undefined) return;
    const request = parse(incoming.method ?? '', new URL(url + incoming.url), incoming.headers, content);
    requests.push(request);

    const serve = () => answer(request);
    const fault = faults.find(({ match, times }) => times > 0 && matches(match, request));
    if (!fault) return send(response, serve());
    fault.times--;
    fault.handle(serve, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    requests,

    fail(failure: Match & Failure) {
      const { times = 1, after, status = 500, headers, body = { message: 'Server Error' } } = failure;
      const handle: Fault<Match>['handle'] = (serve, response) => {
        if (!after) return send(response, { status, headers, body });
        const served = serve();
        if (after === 'drop') response.destroy();
        else response.writeHead(served.status, JSON_TYPE).write('{', () => response.destroy());
      };
      faults.push({ match: failure, times, handle });
    },

    /** Does what the next such request asks, and never answers it. Resolves once that has happened. */
    stall(match: Match) {
      return new Promise<void>((hit) => {
        const handle: Fault<Match>['handle'] = (serve) => {
          serve();
          hit();
        };
        faults.push({ match, times: 1, handle });
      });
    },

    async close() {
      await new Promise((closed) => server.close(closed).closeAllConnections());
    },
  };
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
