export const TRANSPORTS = ['claude', 'codex', 'api', 'command', 'handoff'] as const;
export type TransportName = (typeof TRANSPORTS)[number];

/** Who plays a role. */
export interface Agent {
  use: TransportName;
  model?: string;
  effort?: string;
  /** For `command`: run by bash. */
  run?: string;
  /** For `api`. */
  provider?: 'anthropic' | 'openai-compatible';
  url?: string;
  /** The name of the variable that holds the key. */
  keyVariable?: string;
  timeoutMs: number;
}

export const UNAVAILABLE = 'unavailable';
export type Observed<T> = T | typeof UNAVAILABLE;

/** What the transport saw of one launch. Never what was asked for, and never what the reply says of itself. */
export interface Observation {
  transport: TransportName;
  /** The process's or the request's. */
  id: Observed<string>;
  model: Observed<string>;
  family: Observed<string>;
  tokens: Observed<{ input: number; output: number }>;
  costUsd: Observed<number>;
  launchedAt: string;
  completedAt: string;
}
