import type { AgentCall } from './agent.ts';
import type { Decision, Hold } from './hold.ts';
import type { Job } from './request.ts';

export const EXIT_CODES = { pass: 0, fail: 1, refused: 2, held: 3, error: 4, running: 5 } as const;
export type Status = keyof typeof EXIT_CODES;

export interface Finding {
  rule: string;
  severity: 'blocking' | 'warning' | 'note';
  file?: string;
  line?: number;
  message: string;
  /** The severity in the gate's own terms, such as Critical. */
  level?: string;
}

/** Some lines of a file, known by their digest wherever they move to. No lines at all means the whole file. */
export interface Code {
  file: string;
  lines: number;
  digest: string;
}

/** Something that a person must see before the commit ships. It never changes a status. */
export interface Flag {
  kind: string;
  message: string;
  /** A digest of the content that raised it. An acceptance lasts for as long as the key stays the same. */
  key: string;
  /** What the person must read before accepting it. */
  diff?: string;
  /** On a reviewer's finding, which a person classifies: the code that it is about. */
  code?: Code;
  /** It stays on the commit until it is accepted, even if a later run does not raise it. */
  lasting?: boolean;
  accepted?: boolean;
}

/** How a step ended. */
export interface Outcome {
  status: 'pass' | 'fail' | 'error' | 'skipped';
  reason?: string;
  /** The command that helps with a step that did not pass, where the usual one would not. */
  next?: string;
  exitCode?: number | null;
  ms?: number;
  /** The last lines of output, for a step that did not pass. */
  tail?: string;
  /** The digest of the whole output in the artifact store. */
  log?: string;
  flaky?: boolean;
  findings?: Finding[];
  flags?: Flag[];
  /** Added to the result's `detail`. */
  detail?: Record<string, unknown>;
}

export interface Step extends Omit<Outcome, 'status' | 'findings' | 'flags' | 'detail'> {
  name: string;
  kind: 'setup' | 'check' | 'teardown' | 'review' | 'gate' | 'action';
  status: Outcome['status'] | 'pending' | 'running' | 'held';
  command?: string;
  startedAt?: string;
  reused: boolean;
  /** The run that did the work: a child gate, or the one that a reused step came from. */
  run?: string;
  agents?: AgentCall[];
  /** Its failure is a flag, and does not fail the run. */
  advisory?: boolean;
}

/** What every command prints with `--json`, and what every workflow returns. */
export interface Result {
  schema: 1;
  gate: string;
  run: string | null;
  status: Status;
  reason: string;
  next: string | null;
  commit: string | null;
  base: string | null;
  branch?: string | null;
  issue?: string;
  startedAt?: string;
  steps: Step[];
  findings: Finding[];
  flags: Flag[];
  hold: Hold | null;
  decisions: Decision[];
  /** What a person should know that changes no verdict. */
  notes: string[];
  detail: Record<string, unknown>;
}

export type Conclusion = Pick<Result, 'status' | 'reason'> & Partial<Pick<Result, 'next'>>;

export function resultOf(gate: string, fields: Conclusion & Partial<Result>): Result {
  const { status, reason, next, ...rest } = fields;
  const empty = { steps: [], findings: [], flags: [], hold: null, decisions: [], notes: [], detail: {} };
  return {
    schema: 1,
    gate,
    run: null,
    status,
    reason,
    next: next ?? null,
    commit: null,
    base: null,
    ...empty,
    ...rest,
  };
}

/** The fields that say which run a result is of. */
export function identityOf(run: string, { subject, issue }: Pick<Job, 'subject' | 'issue'>): Partial<Result> {
  return { run, commit: subject.commit || null, base: subject.mergeBase || null, branch: subject.branch, issue };
}

export function isOpen(result: Pick<Result, 'status'>): boolean {
  return result.status === 'running' || result.status === 'held';
}

export function isUnfinished({ status }: Step): boolean {
  return status === 'pending' || status === 'running' || status === 'held';
}

/** The step that decides a run's status, if any did not pass: `fail` outranks `error`, and both outrank `held`. */
export function worstStep(steps: readonly Step[]): Step | undefined {
  for (const status of ['fail', 'error', 'held']) {
    const step = steps.find((candidate) => candidate.status === status && !(status === 'fail' && candidate.advisory));
    if (step) return step;
  }
  return undefined;
}

export function uniqueFlags(flags: readonly Flag[]): Flag[] {
  return [...new Map(flags.map((flag) => [flag.key, flag])).values()];
}
