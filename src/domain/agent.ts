import { formatDuration } from './duration.ts';
import { count } from './text.ts';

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

/** One launch, as a step lists it. */
export interface AgentCall extends Observation {
  role: string;
  status: 'valid' | 'invalid' | 'limited';
  /** The digests of what it was asked, and of its valid reply, in the artifact store. */
  brief: string;
  reply?: string;
  /** Taken over from an earlier run, and not paid for again. */
  reused?: boolean;
}

export interface Spending {
  calls: number;
  tokens: number;
  /** In US dollars. */
  cost: number;
  /** In milliseconds, summed over the launches. */
  time: number;
}

export interface Budget extends Partial<Spending> {
  parallel: number;
}

/** What was not observed counts as nothing. */
export function spendingOf(calls: readonly AgentCall[]): Spending {
  const spent = { calls: 0, tokens: 0, cost: 0, time: 0 };
  for (const { reused, transport, tokens, costUsd, launchedAt, completedAt } of calls) {
    if (reused || transport === 'handoff') continue;
    spent.calls += 1;
    spent.tokens += tokens === UNAVAILABLE ? 0 : tokens.input + tokens.output;
    spent.cost += costUsd === UNAVAILABLE ? 0 : costUsd;
    spent.time += Date.parse(completedAt) - Date.parse(launchedAt);
  }
  return spent;
}

/** The limit that has been reached, in words. Each grant adds the whole budget once more. */
export function spentLimit(budget: Budget, spent: Spending, grants: number): string | undefined {
  const words: Record<keyof Spending, (amount: number) => string> = {
    calls: (amount) => count(amount, 'agent call'),
    tokens: (amount) => count(amount, 'token'),
    cost: (amount) => `$${amount.toFixed(2)}`,
    time: (amount) => `${formatDuration(amount)} of agent time`,
  };
  for (const limit of ['calls', 'tokens', 'cost', 'time'] as const) {
    const allowed = (budget[limit] ?? Infinity) * (1 + grants);
    if (spent[limit] >= allowed) return words[limit](allowed);
  }
  return undefined;
}
