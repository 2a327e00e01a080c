/** A `command` agent whose replies a test scripts. The real process relays each request to the test, on loopback. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { shellWord } from '../../src/domain/text.ts';
import { test as base } from './plimsoll.ts';

export interface Asked {
  role: string;
  prompt: string;
  schema: object;
  workdir: string;
  pid: number;
  env: Record<string, string>;
}

/** An object is sent as JSON, and a string as it is. */
type Reply = object | string;
export type Script = Record<string, Reply | ((asked: Asked) => Reply | Promise<Reply>)>;

const RELAY = fileURLToPath(new URL('relay.mjs', import.meta.url));

export async function startReviewer() {
  const server = createServer(async (request, response) => {
    const asked = (await json(request)) as Asked;
    reviewer.asked.push(asked);
    const scripted = reviewer.script[asked.role] ?? '';
    const reply = typeof scripted === 'function' ? await scripted(asked) : scripted;
    response.end(typeof reply === 'string' ? reply : JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const agent = { use: 'command', run: `node ${shellWord(RELAY)} ${(server.address() as AddressInfo).port}` };
  const reviewer = {
    agent,
    /** For a policy's `agents`. */
    agents: { default: agent },
    script: {} as Script,
    asked: [] as Asked[],
    of: (role: string) => reviewer.asked.filter((asked) => asked.role === role),
    close: () => new Promise((closed) => server.close(closed).closeAllConnections()),
  };
  return reviewer;
}

export const test = base.extend<{ reviewer: Awaited<ReturnType<typeof startReviewer>> }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  async reviewer({}, use) {
    const reviewer = await startReviewer();
    await use(reviewer);
    await reviewer.close();
  },
});

/** The line that `Project.begin` adds. */
export const CHANGE = { file: 'change.txt', line: 1, quote: 'change' };
export const TICKET = '# Change it\n\n## Acceptance criteria\n\n- [ ] It changes\n';
export const NOTHING_FOUND = { findings: [], nothingFound: true };

export function qaReply(status = 'met', more = {}) {
  return {
    criteria: [{ number: 1, status, reasoning: 'Read it.', evidence: [CHANGE] }],
    omissions: [],
    scopeCreep: [],
    bugs: [],
    ...more,
  };
}

export function fault(anchor = CHANGE, message = 'It fails when empty.', kind = 'edge_case') {
  return { class: kind, message, anchor };
}

/** Every item of a prompt's rubric or checklist holds, but for those that are named. */
export function itemsOf({ prompt }: Asked, ...violated: (string | number)[]) {
  const list = prompt.slice(prompt.search(/^# Your (checklist|rubric items)/m)).split(/\n# /)[0] ?? '';
  const ids = [...list.matchAll(/^(?:- (\w\d) \(|(\d+)\. )/gm)].map(([, rubric, number]) => rubric ?? Number(number));
  return ids.map((id) => ({ id, status: violated.includes(id) ? 'violated' : 'holds' }));
}
