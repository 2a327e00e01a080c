import { randomUUID } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { test as base } from 'vitest';
import type { Consultation } from '../../../src/agents/transport.ts';
import { launch } from '../../../src/agents/transports/index.ts';
import type { Agent } from '../../../src/domain/agent.ts';
import { processesWith } from '../../../src/services/process/table.ts';
import { cleanEnvironment, Repo, scratchFolder } from '../../support/repo.ts';

export const SOURCE = 'export const answer = "forty-two";';

export const SCHEMA = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  type: 'object',
  properties: { verdict: { type: 'string' } },
  required: ['verdict'],
  additionalProperties: false,
};

export type Asking = Partial<Omit<Consultation, 'agent'>> & { agent: Partial<Agent> & Pick<Agent, 'use'> };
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

export const test = base.extend<{ desk: Desk }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  async desk({}, use) {
    const root = await scratchFolder();
    await use(await openDesk(root));
    await rm(root, { recursive: true, force: true });
  },
});
