import type { Consultation } from '../transport.ts';

export type Answer = { reply: unknown } | { invalid: string } | { limitedUntil: string };

/** What a process or a server showed of itself. */
export interface Seen {
  id?: string;
  model?: string;
  /** Input counts cached tokens too. */
  tokens?: { input: number; output: number };
  costUsd?: number;
}

/** What is particular to one transport. It notes in `seen` as it goes, so that a launch cut short keeps its facts. */
export type Driver = (consultation: Consultation, seen: Seen) => Promise<Answer>;
