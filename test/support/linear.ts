import { type FakeRequest, startFakeServer } from './fake-server.ts';
import { answer, type Operation, operationOf, type State } from './linear/api.ts';

export { problem } from './linear/api.ts';

interface Match {
  /** Any, unless given. */
  operation?: Operation;
}

export type FakeLinear = Awaited<ReturnType<typeof startLinear>>;

/** A strict stand-in for Linear's API on loopback. A test may change `key`, `readOnly`, `workspace` and the lists. */
export async function startLinear({ key, workspace = 'acme' }: { key: string; workspace?: string }) {
  const teams = [{ id: 'team-oak', name: 'Oak', states: ['Todo', 'In Progress', 'In Review', 'UAT', 'Done'] }];
  const state: State = { key, workspace, readOnly: false, teams, issues: [], comments: [], moves: [] };
  const server = await startFakeServer((request) => answer(state, request), matches);
  return Object.assign(state, server, { url: `${server.url}/graphql` });
}

function matches({ operation }: Match, request: FakeRequest) {
  return operation === undefined || operation === operationOf(request);
}
