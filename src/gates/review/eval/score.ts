/** From findings and labels to figures. */
import { type AgentCall, spendingOf, UNAVAILABLE } from '../../../domain/agent.ts';
import { count } from '../../../domain/text.ts';
import type { Level } from '../../../policy/sections/review.ts';
import type { Candidate } from '../findings.ts';
import { judgeReview } from '../judge.ts';
import type { Label } from './set.ts';

/** A finding this many lines from the defect still points at it. */
const TOLERANCE = 1;

/** Null where some launch did not report it. */
interface Spent {
  calls: number;
  tokens: number | null;
  costUsd: number | null;
  /** Summed over the launches. */
  ms: number | null;
}

interface Stage extends Spent {
  /** However many findings point at the defect, it is found once. */
  found: boolean;
  falseAlarms: number;
  /** Whether the gate would have failed. */
  failed: boolean;
}

export interface Score {
  name: string;
  defective: boolean;
  /** Before and after refutation. What is spent after includes what was spent before. */
  before: Stage;
  after: Stage;
  models: string[];
  summary: string;
}

export interface Figures extends Spent {
  found: number;
  missed: number;
  falseAlarms: number;
  /** Null where there is nothing to divide by. */
  precision: number | null;
  recall: number | null;
  defectiveFailed: number;
  cleanFailed: number;
}

export interface Attempt {
  candidates: Candidate[];
  standing: Candidate[];
  calls: AgentCall[];
}

export function score(name: string, label: Label | null, attempt: Attempt, failOn: Level): Score {
  const { candidates, standing, calls } = attempt;
  const stage = (findings: Candidate[], launches: AgentCall[]): Stage => ({
    found: findings.some((finding) => pointsAt(finding, label)),
    falseAlarms: findings.filter((finding) => !pointsAt(finding, label)).length,
    failed: judgeReview(findings, failOn) === 'fail',
    ...spentOn(launches),
  });
  const lensCalls = calls.filter(({ role }) => role === 'lens');
  const [before, after] = [stage(candidates, lensCalls), stage(standing, calls)];
  const fate = after.found ? 'found' : before.found ? 'found, and then refuted' : 'missed';
  const alarms = after.falseAlarms > 0 ? `, with ${count(after.falseAlarms, 'false alarm')}` : '';
  const models = [...new Set(calls.map(({ role, transport, model }) => `${role}: ${transport}, model ${model}`))];
  return { name, defective: label !== null, before, after, models, summary: `${label ? fate : 'clean'}${alarms}` };
}

export function figuresOf(scores: readonly Score[], when: 'before' | 'after'): Figures {
  const total = (amount: (stage: Stage, defective: boolean) => number | boolean): number =>
    scores.reduce((sum, one) => sum + Number(amount(one[when], one.defective)), 0);
  const known = (key: keyof Spent): number | null =>
    scores.some((one) => one[when][key] === null) ? null : total((stage) => stage[key] ?? 0);
  const ratio = (part: number, rest: number): number | null => (part + rest > 0 ? part / (part + rest) : null);
  const found = total((stage) => stage.found);
  const missed = total((stage, defective) => defective && !stage.found);
  const falseAlarms = total((stage) => stage.falseAlarms);
  return {
    found,
    missed,
    falseAlarms,
    precision: ratio(found, falseAlarms),
    recall: ratio(found, missed),
    defectiveFailed: total(({ failed }, defective) => failed && defective),
    cleanFailed: total(({ failed }, defective) => failed && !defective),
    calls: total((stage) => stage.calls),
    tokens: known('tokens'),
    costUsd: known('costUsd'),
    ms: known('ms'),
  };
}

function pointsAt({ file, position }: Candidate, label: Label | null): boolean {
  return file === label?.file && position >= label.lines[0] - TOLERANCE && position <= label.lines[1] + TOLERANCE;
}

/** A reply that was taken over from an earlier run still cost what it cost. */
function spentOn(calls: readonly AgentCall[]): Spent {
  const { tokens, cost, time } = spendingOf(calls.map((call) => ({ ...call, reused: false })));
  const answered = calls.filter(({ status }) => status !== 'limited');
  return {
    calls: calls.length,
    tokens: answered.some((call) => call.tokens === UNAVAILABLE) ? null : tokens,
    costUsd: answered.some((call) => call.costUsd === UNAVAILABLE) ? null : cost,
    ms: calls.some(({ transport }) => transport === 'handoff') ? null : time,
  };
}
