import { formatDuration } from '../../domain/duration.ts';
import { Fault } from '../../domain/errors.ts';
import type { Consultation } from '../transport.ts';

export function nameOf({ role, agent }: Consultation): string {
  return `The ${role} agent (${agent.use})`;
}

export function timedOut(consultation: Consultation): Fault {
  const limit = formatDuration(consultation.agent.timeoutMs);
  return new Fault(`${nameOf(consultation)} gave no reply within ${limit}. If it needs longer, raise its timeout.`);
}
