/** The gate's verdict as `detail` holds it. The field names are an interface that other tools read. */
import { type AgentCall, UNAVAILABLE } from '../../domain/agent.ts';
import type { Finding, Status } from '../../domain/result.ts';

export const RUNNER_RULE = 'verify-adherence#project-runner';
export const TRACE_RULE = 'verify-adherence#path-access-scan';

export const PHASES = {
  references: 'references',
  runner: 'project runner',
  trace: 'trace scan',
  review: 'rule review',
};

/** A result enters workflow history, which has no room for thousands. */
const MOST_FINDINGS = 100;

export interface AdherenceOptions {
  /** `path` is absolute, and `given` is what findings call it. */
  trace?: { path: string; given: string };
  /** Whether `--worktree` named the checkout. */
  inWorktree?: boolean;
  semantic?: boolean;
  fileTickets?: boolean;
  label?: boolean;
}

export interface Runner {
  command: string;
  file: string;
  line: number;
}

export interface MechanicalFinding extends Finding {
  test?: string;
  key?: string;
  kind?: string;
  tool?: string;
  path?: string;
  reason?: string;
}

export interface SemanticFinding extends Finding {
  suggestedTest: string;
}

/** What became of the rule review. */
export interface Review {
  applicable: boolean;
  status: 'ran' | 'skipped' | 'unavailable' | 'invalid';
  reason: string;
  sources: string[];
  calls: AgentCall[];
}

export interface FollowUp {
  title: string;
  rule: string;
  suggested_test: string;
}

export interface AdherenceVerdict {
  adherence: 'PASS' | 'FAIL';
  escalation: 'adherence-infrastructure' | null;
  semantic_review: Pick<Review, 'applicable' | 'status' | 'reason'> & {
    rule_sources: string[];
    worker_id: string | null;
    model: string;
    family: string;
    effort: string;
    route: string | null;
    launch_evidence: string | null;
    completion_evidence: string | null;
  };
  mechanical_failures: { test_or_grep: string; rule_ref: string; file: string | null; line: number | null }[];
  semantic_findings: {
    rule_section: string;
    concern: string;
    file?: string;
    line?: number;
    severity: 'blocking' | 'nit';
    suggested_test: string;
  }[];
  untested_rules: { rule: string; suggested_test: string }[];
}

export function notReviewed(reason: string): Review {
  return { applicable: false, status: 'skipped', reason, sources: [], calls: [] };
}

/** Whatever is not a pass is a FAIL, and whatever is not a fail either is an escalation. */
export function verdictOf(status: Status, findings: readonly Finding[], review: Review): AdherenceVerdict {
  const mechanical: MechanicalFinding[] = findings.filter((one) => !isSemantic(one) && one.severity === 'blocking');
  return {
    adherence: status === 'pass' ? 'PASS' : 'FAIL',
    escalation: status === 'pass' || status === 'fail' ? null : 'adherence-infrastructure',
    semantic_review: reviewOf(review),
    mechanical_failures: mechanical.map(({ rule, test, key, kind, tool, path, reason, file = null, line = null }) => ({
      test_or_grep: test ?? key ?? rule.slice(rule.indexOf('#') + 1),
      rule_ref: rule,
      file,
      line,
      ...(key !== undefined && { key, kind }),
      ...(tool !== undefined && { tool, path, reason }),
    })),
    semantic_findings: findings.filter(isSemantic).map(({ rule, message, file, line, severity, suggestedTest }) => ({
      rule_section: rule,
      concern: message,
      file,
      line,
      severity: severity === 'blocking' ? 'blocking' : 'nit',
      suggested_test: suggestedTest,
    })),
    untested_rules: followUpsOf(findings).map(({ rule, suggested_test }) => ({ rule, suggested_test })),
  };
}

/** One for each rule that a model had to enforce, with every test that it suggested. */
export function followUpsOf(findings: readonly Finding[]): FollowUp[] {
  const semantic = findings.filter(isSemantic);
  return [...new Set(semantic.map(({ rule }) => rule))].map((rule) => {
    const tests = semantic.filter((finding) => finding.rule === rule).map(({ suggestedTest }) => suggestedTest);
    return { title: `Mechanize this rule: ${rule}`, rule, suggested_test: [...new Set(tests)].join('\n\n') };
  });
}

/** Blocking ones first, so that the cut never hides the cause of a failure. A note counts what was cut. */
export function capped(findings: readonly Finding[], most = MOST_FINDINGS): Finding[] {
  const blocks = ({ severity }: Finding): number => Number(severity === 'blocking');
  const sorted = findings.toSorted((a, b) => blocks(b) - blocks(a));
  const cut = sorted.splice(most);
  if (!cut[0]) return sorted;
  return [...sorted, { rule: cut[0].rule, severity: 'note', message: `${cut.length} more findings are not listed.` }];
}

function isSemantic(finding: Finding): finding is SemanticFinding {
  return 'suggestedTest' in finding;
}

/** Only what the transport observed. None of them observes the effort. */
function reviewOf({ applicable, status, reason, sources, calls }: Review): AdherenceVerdict['semantic_review'] {
  const valid = calls.filter((call) => call.status === 'valid');
  const worker = valid.at(-1) ?? calls.at(-1);
  const launches = calls.map(({ transport, id, launchedAt }) => `${transport} ${id} at ${launchedAt}`);
  const replies = valid.map(({ reply, completedAt }) => `reply sha256:${reply} at ${completedAt}`);
  return {
    applicable,
    status,
    reason,
    rule_sources: sources,
    worker_id: worker && worker.id !== UNAVAILABLE ? worker.id : null,
    model: worker?.model ?? UNAVAILABLE,
    family: worker?.family ?? UNAVAILABLE,
    effort: UNAVAILABLE,
    route: worker?.transport ?? null,
    launch_evidence: launches.join('; ') || null,
    completion_evidence: status === 'ran' ? replies.join('; ') : null,
  };
}
