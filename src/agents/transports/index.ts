import { type Observation, type TransportName, UNAVAILABLE } from '../../domain/agent.ts';
import { Stop } from '../../domain/errors.ts';
import { clip, plain } from '../../domain/text.ts';
import { createMasker } from '../../services/secrets.ts';
import type { Transport } from '../transport.ts';
import type { Driver, Seen } from './driver.ts';
import { familyOf } from './family.ts';
import { Overflow, TOO_LARGE } from './reply.ts';

export { familyOf };

const DRIVERS: Partial<Record<TransportName, () => Promise<Driver>>> = {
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
    // A server that refuses a key may quote it.
    if (error instanceof Stop)
      error.message = clip(await createMasker(consultation.env).text(plain(error.message)), 4000);
    throw error;
  });
  return { ...answer, observation: observationOf(use, seen, launchedAt) };
};

function observationOf(transport: TransportName, seen: Seen, launchedAt: string): Observation {
  return {
    transport,
    id: seen.id || UNAVAILABLE,
    model: seen.model || UNAVAILABLE,
    family: familyOf(seen.model ?? ''),
    tokens: seen.tokens ?? UNAVAILABLE,
    costUsd: seen.costUsd ?? UNAVAILABLE,
    launchedAt,
    completedAt: new Date().toISOString(),
  };
}
