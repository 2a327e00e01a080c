import type { AgentCall, TransportName } from './agent.ts';
import type { Via } from './hold.ts';
import type { Subject } from './subject.ts';
import type { Tier } from './tier.ts';

/** What every step is told about the run that it serves. */
export interface Job {
  gate: string;
  subject: Subject;
  /** The user's checkout, where reports go. */
  checkout: string;
  /** The ticket's id, else a name made from the branch. */
  issue: string;
  /** Names the owner-only file that holds the caller's environment. */
  environment: string;
  /** From `--agent`: the transport for every role. */
  agent?: TransportName;
}

/** The one argument of every gate's workflow. */
export interface Request<Options = unknown> extends Job {
  options: Options;
  /** Stay out of the checkout, so that its owner can go on working. */
  detach?: boolean;
  /** Take over the steps that already passed at this commit. */
  reuse?: boolean;
  /** For a child: what its parent has spent on agents, and how often the budget was granted again. */
  spent?: { calls: AgentCall[]; grants: number };
}

export interface VerifyOptions {
  tier?: Tier;
  qa?: boolean;
  review?: boolean;
  /** From `--spec`: the digest of its text in the artifact store. */
  spec?: string;
  autoShip?: boolean;
}

export interface ClaimsOptions {
  /** Not as a gate of verify: any contradiction fails, and the commit's record is left alone. */
  alone?: boolean;
  /** `stored` is the digest of a document that is not in the commit. Default: the policy's. */
  documents?: { file: string; stored?: string }[];
  withoutAgent?: boolean;
  /** The run to repair from, and the digest of its report. */
  fix?: { run: string; report: string };
}

export interface Downgrade {
  reason: string;
  by: string;
  /** How the hold was answered. Absent for `--downgrade`. */
  via?: Via;
}

export interface FormalOptions {
  /** Default: every spec that has a decided triage brief. */
  slug?: string;
  downgrade?: Downgrade;
  /** A commit, or a snapshot of the working tree, whose statements a person approved. One that differs is a flag. */
  approved?: string;
}

export interface Bypass {
  gate: string;
  /** The flag or variable that asked for it. */
  via: string;
  reason: string;
  by: string;
}

export interface ShipOptions {
  ready?: boolean;
  bypasses: Bypass[];
}

/** A child's id stands under its parent's. */
export function childId(parent: string, name: string): string {
  return `${parent}.${name}`;
}

export function isWithin(run: string, ancestor: string): boolean {
  return run === ancestor || run.startsWith(`${ancestor}.`);
}
