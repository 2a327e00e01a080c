import type { Probe } from './probe.ts';

export type Verdict = 'verified' | 'contradicted' | 'unverified';

/** In the order in which they are observed: what a thing is comes before how it relates to others. */
export const KINDS = [
  'structure',
  'identity',
  'relation',
  'state',
  'behavior',
  'change',
  'meaning',
  'probability',
] as const;
export type Kind = (typeof KINDS)[number];

/** A claim's words are cut to this length, but only once its secrets are masked: half a secret is not recognised. */
export const LONGEST_QUOTE = 400;

/** Words on a claim's line, and what would make them true. */
export interface Repair {
  from: string;
  to: string;
}

export interface Observation {
  verdict: Verdict;
  evidence: string;
  repair?: Repair;
}

export interface Claim {
  file: string;
  line: number;
  text: string;
  kind: Kind;
  /** Absent from prose that no pattern fits. */
  probe?: Probe;
  /** Why the words may not be about this commit. Such a claim can be verified, and is never contradicted. */
  doubt?: string;
  /** The sentence may say the opposite of the probe, so neither answer settles it. */
  denied?: boolean;
  /** What a sentence says beyond the paths that it names. It is reported only if an agent takes it up. */
  remainder?: boolean;
}

export const verified = (evidence: string): Observation => ({ verdict: 'verified', evidence });
export const unverified = (evidence: string): Observation => ({ verdict: 'unverified', evidence });
export const contradicted = (evidence: string, repair?: Repair): Observation => ({
  verdict: 'contradicted',
  evidence,
  repair,
});
