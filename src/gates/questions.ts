/** The holds that gates share, and what their answers mean. */
import type { Decision, Question } from '../domain/hold.ts';
import type { Acceptance } from '../domain/record.ts';
import type { Flag } from '../domain/result.ts';
import type { Subject } from '../domain/subject.ts';
import { count, short } from '../domain/text.ts';

export function flagsQuestion({ commit }: Subject, flags: readonly Flag[]): Question {
  const findings = flags.filter((flag) => flag.code).map((flag) => flag.message);
  const unclassified = findings.length > 0 ? '; a finding that you do not classify counts as a trade-off' : '';
  return {
    kind: 'flags',
    question: `${short(commit)} passed with ${count(flags.length, 'flag')}. Accept ${flags.length === 1 ? 'it' : 'them'} and ship?`,
    quote: flags.flatMap((flag) => flag.diff ?? []).join('\n') || undefined,
    findings: findings.length > 0 ? findings : undefined,
    options: [
      { name: 'approve', description: `accept the flags, and ship${unclassified}`, decision: true, needsReason: true },
      { name: 'reject', description: 'do not ship', decision: true },
    ],
  };
}

/** An approval accepts every flag but the findings that it classifies as actionable. */
export function acceptanceOf(
  flags: readonly Flag[],
  decision: Decision,
): Pick<Acceptance, 'flags' | 'rulings' | 'decision'> {
  const rulings = flags
    .filter((flag) => flag.code)
    .map((flag, index) => ({ flag, as: decision.classes?.[index] ?? 'trade-off' }));
  const actionable = rulings.filter(({ as }) => as === 'actionable').map(({ flag }) => flag);
  return { flags: flags.filter((flag) => !actionable.includes(flag)).map(({ key }) => key), rulings, decision };
}

export function blockedQuestion(step: string, error: string): Question {
  return {
    kind: 'blocked',
    question: `BLOCKED at ${step}: ${error}`,
    options: [
      { name: 'retry', description: 'try this step again, once the cause is fixed', decision: false },
      { name: 'reject', description: 'give up', decision: true },
    ],
  };
}

export function budgetQuestion(limit: string): Question {
  return {
    kind: 'budget',
    question: `The run has spent its budget of ${limit}. Grant the same again?`,
    options: [
      { name: 'approve', description: 'grant the budget once more', decision: true },
      { name: 'reject', description: 'end the run with an error', decision: true },
    ],
  };
}

export function handoffQuestion(
  step: string,
  handoff: Question['handoff'],
  complaints: readonly string[],
  waivable: boolean,
): Question {
  const need = waivable ? `The ${step} is required, and no agent is configured.` : `The ${step} is handed to you.`;
  const limit = handoff?.role === 'security' ? '; the commit then ships only with --force-secgate' : '';
  const waiver = {
    name: 'waive',
    description: `go on without this review, on the record${limit}`,
    decision: true,
    needsReason: true,
  };
  return {
    kind: 'handoff',
    question:
      complaints.length > 0
        ? `That reply to the ${step} was invalid. There is one more try.`
        : `${need} \`plimsoll show --json\` gives the request.`,
    quote: complaints.join('\n') || undefined,
    handoff,
    options: [
      { name: 'answer', description: 'hand in a reply, with `plimsoll answer`', decision: false },
      ...(waivable ? [waiver] : []),
      { name: 'reject', description: 'end the run with an error', decision: true },
    ],
  };
}

export function rejection({ by, reason }: Decision): string {
  return `rejected by ${by}${reason && `: ${reason}`}`;
}
