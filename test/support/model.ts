import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { chat } from './model/chat.ts';
import type { Conversation, Dialect, Json, Move, ToolCall } from './model/dialect.ts';
import { messages } from './model/messages.ts';
import { reading, replying } from './model/moves.ts';
import { responses } from './model/responses.ts';

export { USAGE } from './model/dialect.ts';

/** What the model does in every conversation: first its tool calls, one a turn, and then its reply or its fault. */
export interface Script {
  /** A file of the commit, read with whichever tool the transport offers. */
  read?: string;
  calls?: ToolCall[] | ((conversation: Conversation) => ToolCall[]);
  reply?: (prompt: string) => unknown;
  /** In place of the reply. A function can pick its victims by their prompt. */
  fault?: Fault | ((prompt: string) => Fault | undefined);
  /** The model that the server reports, if not the one that was asked for. */
  model?: string;
}

/**
 * `drop` closes the connection in the middle of an answer, `flood` sends 100 MB of text, and `unfinished` sends some
 * JSON and then ends in good order, but without the event that says that the answer is complete.
 */
export type Fault =
  | 'hang'
  | 'drop'
  | 'flood'
  | 'unfinished'
  | { text: string; cutOff?: boolean }
  | { status: number; headers?: Record<string, string>; error?: object };

export interface ModelRequest extends Conversation {
  path: string;
  headers: IncomingHttpHeaders;
  body: Json;
}

export type ScriptedModel = Awaited<ReturnType<typeof startModel>>;

export const DUMMY_KEY = 'dummy-key-for-the-scripted-model';

const DIALECTS: Record<string, Dialect> = {
  '/v1/messages': messages,
  '/v1/responses': responses,
  '/v1/chat/completions': chat,
};

/** A scripted stand-in for the model providers, on loopback. A test may replace `script` as it goes. */
export async function startModel(script: Script = {}) {
  const server = createServer(async (incoming, response) => {
    const path = new URL(incoming.url ?? '', url).pathname;
    const dialect = DIALECTS[path];
    const body: Json = await json(incoming).catch(() => undefined);
    if (!dialect || !body) return refuse(response, { status: 404 });

    const request = { path, headers: incoming.headers, body, ...dialect.read(body) };
    const turn = { id: String(model.requests.push(request)), model: model.script.model ?? body.model };
    const next = await nextMove(model.script, request);
    if (next === 'hang') return;
    if (typeof next === 'object' && 'status' in next) return refuse(response, next);

    const move = typeof next === 'string' ? { text: next === 'unfinished' ? '{}' : FILLER } : next;
    const parts = body.stream ? dialect.events(move, turn).map(asEvent) : [JSON.stringify(dialect.whole(move, turn))];
    response.writeHead(200, {
      'openai-model': turn.model,
      'content-type': body.stream ? 'text/event-stream' : 'application/json',
    });
    if (next === 'drop') return void response.write(parts.join('').split(FILLER)[0], () => response.destroy());
    if (next === 'unfinished') return void response.end(parts.filter((part) => !CLOSING.test(part)).join(''));
    await pipeline(Readable.from(next === 'flood' ? flood(parts) : parts), response).catch(() => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const model = {
    url,
    script,
    requests: [] as ModelRequest[],

    /** The policy's settings for an agent that talks to this server, given `env`. */
    agents: {
      claude: { use: 'claude' },
      codex: { use: 'codex' },
      anthropic: { use: 'api' },
      compatible: { use: 'api', url: `${url}/v1`, model: 'qwen3:8b' },
    } as const,

    /** To add to a clean environment. The real programs also need `agentPrograms` on PATH. */
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: DUMMY_KEY,
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: DUMMY_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    },

    /** What the tools gave in the latest conversation. */
    toolResults: () => model.requests.at(-1)?.toolResults ?? [],

    async close() {
      server.closeAllConnections();
      await new Promise((closed) => server.close(closed));
    },
  };
  return model;
}

async function nextMove({ read, calls = [], reply, fault }: Script, request: ModelRequest): Promise<Move | Fault> {
  const planned = [...(read ? [reading(read, request)] : []), ...(Array.isArray(calls) ? calls : calls(request))];
  const call = planned[request.toolResults.length];
  if (call) return call;
  const failing = typeof fault === 'function' ? fault(request.prompt) : fault;
  return failing ?? replying((await reply?.(request.prompt)) ?? {}, request);
}

function refuse(response: ServerResponse, { status, headers, error }: Extract<Fault, { status: number }>) {
  const body = { type: 'error', error: { type: 'api_error', message: `scripted ${status}`, ...error } };
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

function asEvent(data: Json) {
  return `${data.type ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`;
}

const CLOSING = /"stop_reason":"|message_stop|response\.completed|finish_reason/;

/** Marks the place of the text in an answer. */
const FILLER = '<filler>';

/** Makes the text 100 MB long wherever it stands, without ever holding it. A stream sends it in many deltas. */
function* flood(parts: string[]) {
  const piece = 'All is well. '.repeat(8000);
  for (const part of parts) {
    const [before, after] = part.split(FILLER);
    const isDelta = part.includes('delta"');
    if (after === undefined) {
      yield part;
      continue;
    }
    if (!isDelta) yield before;
    for (let sent = 0; sent < 100e6; sent += piece.length) yield isDelta ? before + piece + after : piece;
    if (!isDelta) yield after;
  }
}
