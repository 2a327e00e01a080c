import { type Observation, type TransportName, UNAVAILABLE } from '../../domain/agent.ts';
import { Stop } from '../../domain/errors.ts';
import type { Environment } from '../../domain/files.ts';
import { clip, oneLine, plain } from '../../domain/text.ts';
import { createMasker } from '../../services/secrets.ts';
import type { Transport } from '../transport.ts';
import type { Driver, Seen } from './driver.ts';
import { familyOf } from './family.ts';
import { Overflow, TOO_LARGE } from './reply.ts';

export { familyOf };

const DRIVERS: Partial<Record<TransportName, () => Promise<Driver>>> = {
  claude: async () => (await import('./claude.ts')).claude,
  codex: async () => (await import('./codex.ts')).codex,
  api: async () => (await import('./api.ts')).api,
  command: async () => (await import('./command.ts')).command,
};

export const launch: Transport = async (consultation) => {
  const { use } = consultation.agent;
  const driver = await DRIVERS[use]?.();
  if (!driver) throw new Error(`A ${use} agent cannot be launched.`);

  const seen: Seen = {};
  const launchedAt = new Date().toISOString();
  const answer = await driver(consultation, seen).catch(async (error: unknown) => {
    if (error instanceof Overflow) return TOO_LARGE;
    if (error instanceof Stop) error.message = await fitToShow(error.message, consultation.env);
    throw error;
  });
  return { ...answer, observation: observationOf(use, seen, launchedAt) };
};

/** A server that refuses a key may quote it. */
async function fitToShow(message: string, env: Environment): Promise<string> {
  return clip(await createMasker(env).text(plain(message)), 4000);
}

function observationOf(transport: TransportName, seen: Seen, launchedAt: string): Observation {
  return {
    transport,
    id: label(seen.id),
    model: label(seen.model),
    family: familyOf(seen.model ?? ''),
    tokens: seen.tokens ?? UNAVAILABLE,
    costUsd: seen.costUsd ?? UNAVAILABLE,
    launchedAt,
    completedAt: new Date().toISOString(),
  };
}

function label(text = ''): string {
  return clip(oneLine(text), 200) || UNAVAILABLE;
}
