import type { Agent, Observation } from '../domain/agent.ts';
import type { Environment } from '../domain/files.ts';

export interface Consultation {
  role: string;
  prompt: string;
  /** The reply's JSON Schema, draft 7. */
  schema: Record<string, unknown>;
  /** A private copy of the commit, which the agent may read. */
  workdir: string;
  /** Where a `command` agent's script is run, if not in `workdir`. */
  cwd?: string;
  agent: Agent;
  /** Already without forge and tracker tokens. */
  env: Environment;
  signal: AbortSignal;
  /** A prefix for files of this launch's own, the same on every attempt. */
  scratch: string;
}

/** How a launch ended. The reply is any JSON value: its validator comes next. */
export type Launched = { observation: Observation } & (
  | { reply: unknown }
  /** Empty, prose, cut off or too large, in words that the agent can act on. */
  | { invalid: string }
  /** A usage limit, which lifts at this time. */
  | { limitedUntil: string }
);

/**
 * One launch, with no retry of its own. Throws `Transient` for an overload or a network fault, and `Fault` for bad
 * credentials, a missing program or a timeout. However it ends, it leaves no process.
 */
export type Transport = (consultation: Consultation) => Promise<Launched>;
