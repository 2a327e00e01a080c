/** The words that every part of the formal gate shares. Pure, so that the workflow can load it. */
import type { Finding } from '../../domain/result.ts';

export const BACKENDS = {
  rocq: { name: 'Rocq', extension: 'v' },
  quint: { name: 'Quint', extension: 'qnt' },
} as const;

export type Backend = keyof typeof BACKENDS;

export type EvidenceTier = 'E0p' | 'E0m' | 'E0m-abstract' | 'E1';

/** How the keys of two steps start, by which a later run finds them in the commit's record. The slug comes next. */
export const APPROVED_KEY = 'formal approved';
export const DOWNGRADE_KEY = 'formal downgrade';

export interface Spec {
  slug: string;
  backend: Backend;
  path: string;
}

/** A proposition, as it is compared with another version of itself. */
export interface Statement {
  name: string;
  /** Null for a Quint `invariant` that has no tag. */
  story: string | null;
  /** What its tag says, in plain words. */
  gloss: string;
  line: number;
  /** As its author wrote it. */
  text: string;
  /** As the checker read it, with every definition of the project that it rests on. Absent if it was never read. */
  meaning?: string;
}

/** One run of a checker or a driver. */
export interface Invocation {
  command: string;
  exitCode: number | null;
  purpose: string;
}

/** A trace that the spec allows, with a tampered copy for each state variable. */
export interface Replayable {
  path: string;
  faithful: string;
  tampered: Record<string, string>;
}

/** All that a checker found out about one spec. With any blocking finding, the rest may be incomplete. */
export interface Examination {
  findings: Finding[];
  /** The checker's own words on a failure, or a counterexample. */
  output?: string;
  statements: Statement[];
  /** What the proofs rest on. */
  assumptions: string[];
  /** Set only if a kernel accepted every proof. */
  proved?: true;
  /** Set only if a model checker upheld every invariant: to this many steps. */
  bound?: number;
  traces: Replayable[];
  /** What a person should look at, although it fails nothing. */
  doubts: string[];
}

/** Ends an examination: the spec needs work. */
export class Defect extends Error {
  constructor(
    readonly rule: string,
    message: string,
    readonly at: { file: string; line?: number; output?: string },
  ) {
    super(message);
  }
}

export function specOf(slug: string, backend: Backend): Spec {
  return { slug, backend, path: `specs/${slug}.${BACKENDS[backend].extension}` };
}

export function blocking(rule: string, message: string, file: string, line?: number): Finding {
  return { rule, severity: 'blocking', file, line, message };
}

/** Lets `examine` fill in an examination, and turns the defect that stops it into a finding. */
export async function examination(examine: (found: Examination) => Promise<void>): Promise<Examination> {
  const found: Examination = { findings: [], statements: [], assumptions: [], traces: [], doubts: [] };
  try {
    await examine(found);
  } catch (error) {
    if (!(error instanceof Defect)) throw error;
    found.findings.push(blocking(error.rule, error.message, error.at.file, error.at.line));
    found.output = error.at.output;
  }
  return found;
}
