import { randomUUID } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { test as base, expect } from 'vitest';
import type { Consultation, Launched } from '../../../src/agents/transport.ts';
import { launch } from '../../../src/agents/transports/index.ts';
import type { Agent } from '../../../src/domain/agent.ts';
import { processesWith } from '../../../src/services/process/table.ts';
import { agentPrograms } from '../../support/agent-programs.ts';
import { type ScriptedModel, startModel } from '../../support/model.ts';
import { cleanEnvironment, Repo, scratchFolder } from '../../support/repo.ts';

export const SOURCE = 'export const answer = 6 * 7;';

export const SCHEMA = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  type: 'object',
  properties: { verdict: { type: 'string' } },
  required: ['verdict'],
  additionalProperties: false,
};

export const REPLY = { verdict: 'sound' };

type Asking = Changes & { agent: Pick<Agent, 'use'> };
/** Launches one kind of agent against the scripted model. */
type Ask = (route: keyof ScriptedModel['agents'], changes?: Changes) => Promise<Launched>;
type Changes = Partial<Omit<Consultation, 'agent'>> & { agent?: Partial<Agent> };
export type Desk = Awaited<ReturnType<typeof openDesk>>;

/** A repository to review, a scratch HOME, and a mark on every process that a launch starts. */
async function openDesk(root: string) {
  const repo = await Repo.create(join(root, 'repo'), { 'src/a.ts': `${SOURCE}\n` });
  const home = join(root, 'home');
  await mkdir(home);
  const mark = randomUUID();
  const env = { ...cleanEnvironment(home), TEST_MARK: mark };
  return {
    root,
    repo,
    home,
    env,
    processes: () => processesWith(`TEST_MARK=${mark}`),
    consult: (asking: Asking) =>
      launch({
        role: 'qa',
        prompt: 'Review this commit.',
        schema: SCHEMA,
        workdir: repo.dir,
        signal: new AbortController().signal,
        scratch: join(root, 'scratch', 'launch'),
        ...asking,
        agent: { timeoutMs: 60_000, ...asking.agent },
        env: { ...env, ...asking.env },
      }),
  };
}

/** Every test with a desk ends by checking that no process is left. */
export const test = base.extend<{ desk: Desk; model: ScriptedModel; ask: Ask }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  async desk({}, use) {
    const root = await scratchFolder();
    const desk = await openDesk(root);
    await use(desk);
    expect(desk.processes(), 'processes left behind').toEqual([]);
    await rm(root, { recursive: true, force: true });
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above
  async model({}, use) {
    const model = await startModel({ reply: () => REPLY });
    await use(model);
    await model.close();
  },
  async ask({ desk, model, skip }, use) {
    await use((route, changes = {}) => {
      const agent = { ...model.agents[route], ...changes.agent };
      const programs = agent.use === 'api' ? [] : [agentPrograms({ skip })];
      const PATH = [...programs, desk.env.PATH].join(':');
      return desk.consult({ ...changes, agent, env: { ...model.env, PATH, ...changes.env } });
    });
  },
});
