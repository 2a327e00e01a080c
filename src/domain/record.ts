import type { Class, Decision } from './hold.ts';
import type { Flag, Outcome, Step } from './result.ts';
import type { Subject } from './subject.ts';
import type { Tier } from './tier.ts';

/** A step as a later run at the same commit may take it over. */
export interface KeptStep {
  step: Step;
  /** Says what the step did, so that only the same work is taken over. */
  key: string;
  outcome: Outcome;
}

/** What a gate adds to its verdict. */
export interface Evidence {
  tier?: Tier;
  /** What it was asked for, so that `--failed` asks for the same. */
  options?: object;
  /** The gates that this one ran as its children. They are required with it. */
  gates?: string[];
  /** The blob id of each file that it wrote into the checkout; null for one that it removed. */
  generated?: Record<string, string | null>;
  /** Where its commands ran. */
  workspace?: string;
  /** Why it does not clear the commit, although it found nothing wrong. */
  objection?: string;
  /**
   * Makes the verdict count for its commit although no policy requires the gate. One that names a `part` stands for
   * that part alone. `command` judges the same again.
   */
  scope?: { part?: string; command: string };
  /** What the pull request must say of a pass: its limits, and what is left to do. */
  disclosures?: string[];
}

export interface Verdict extends Evidence {
  kind: 'verdict';
  run: string;
  gate: string;
  status: 'pass' | 'fail' | 'error';
  reason: string;
  issue: string;
  commit: string;
  base: string;
  mergeBase: string;
  /** The digest of the trunk's policy. */
  policy: string | null;
  flags: Flag[];
  steps: KeptStep[];
}

export interface Acceptance {
  kind: 'acceptance';
  run: string;
  /** The keys of the accepted flags. */
  flags: string[];
  /** The reviewers' findings among the flags, as they were classified. An actionable one is not accepted. */
  rulings?: { flag: Flag; as: Class }[];
  decision: Decision;
}

export type Entry =
  | { kind: 'judging'; run: string; gate: string }
  /** What `judging` reads as once its run has been terminated or reset without a verdict. */
  | { kind: 'lost'; run: string; gate: string }
  | Verdict
  /** The run was cancelled or refused. A pass that it gave no longer counts. */
  | { kind: 'withdrawn'; run: string }
  | Acceptance
  | { kind: 'shipping'; run: string; commit: string };

export const RECORD_WORKFLOW = 'record';
export const APPEND_SIGNAL = 'append';
export const LENGTH_QUERY = 'length';

/** A commit's record holds its verdicts, and the decisions on them. */
export function commitRecord({ repository, commit }: Pick<Subject, 'repository' | 'commit'>): string {
  return `commit-${commit}-${repository.id}`;
}

/** A branch's record holds what outlives an amend: accepted flags, and the order of its ships. */
export function branchRecord({ repository, branch }: Pick<Subject, 'repository' | 'branch'>): string {
  return `branch-${branch ?? 'HEAD'}-${repository.id}`;
}

export function verdictsIn(record: readonly Entry[]): Verdict[] {
  return record.filter((entry) => entry.kind === 'verdict');
}
