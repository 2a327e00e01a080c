import { clip, oneLine } from './text.ts';

export interface HoldOption {
  name: string;
  description: string;
  /** False for an option that anyone may take, such as retrying a blocked ship. */
  decision: boolean;
  needsReason?: boolean;
}

export interface Question {
  kind: string;
  question: string;
  /** Shown verbatim under the question: a remote's error, a diff. */
  quote?: string;
  options: HoldOption[];
  /** Reviewers' findings to classify, numbered from 1. */
  findings?: string[];
  /** For a handoff: the digest of the prompt, and the rest of the request. The client fills in `request` from them. */
  handoff?: { role: string; prompt: string; schema: string; workdir: string };
  request?: { role: string; prompt: string; schema: unknown; workdir: string };
}

export const CLASSES = ['misread', 'actionable', 'trade-off', 'noise'] as const;
export type Class = (typeof CLASSES)[number];

export interface Hold extends Question {
  /** Never used twice, not even after a reset. */
  id: string;
  /** The run that waits: this one, or one of its children. */
  run: string;
  since: string;
  /** Whether the policy lets it be decided with no terminal. */
  unattended: boolean;
}

export type Via = 'terminal' | 'unattended' | 'signal';

/** The payload of the `decide` signal. */
export interface Answer {
  option: string;
  hold?: string;
  token?: string;
  reason?: string;
  by?: string;
  via?: Via;
  /** A class for each of the hold's findings, in order. */
  classes?: Class[];
  /** For a handoff: the digest of the reply. */
  reply?: string;
}

export interface Decision extends Pick<Answer, 'classes' | 'reply'> {
  hold: string;
  kind: string;
  option: string;
  by: string;
  via: Via;
  reason: string;
  at: string;
}

export const DECIDE_SIGNAL = 'decide';
export const SUPERSEDE_SIGNAL = 'supersede';
export const RESULT_QUERY = 'result';

/** Stands for the reason in a payload that is ready to paste. */
export const REASON_PLACEHOLDER = '<why>';

/** Reads a signal's payload, which can be anything. Returns the answer, or what is wrong with it. */
export function readAnswer(payload: unknown, hold: Hold): Answer | string {
  if (typeof payload !== 'object' || payload === null) return 'its payload is not a JSON object';
  const field = (name: string): string | undefined => {
    const value = (payload as Record<string, unknown>)[name];
    return typeof value === 'string' ? clip(oneLine(value), 2000) || undefined : undefined;
  };
  const option = hold.options.find(({ name }) => name === field('option'));
  if (!option) return `"option" must be one of ${hold.options.map(({ name }) => name).join(', ')}`;
  if ((field('hold') ?? hold.id) !== hold.id) return 'it answers another hold';
  const reason = field('reason') === REASON_PLACEHOLDER ? undefined : field('reason');
  if (option.needsReason && !reason) return `"${option.name}" needs a "reason"`;
  const via = (['terminal', 'unattended'] as const).find((how) => how === field('via')) ?? 'signal';
  if (option.decision && via === 'unattended' && !hold.unattended) return 'the policy forbids unattended decisions';
  const reply = field('reply');
  if (option.name === 'answer' && !/^[0-9a-f]{64}$/.test(reply ?? '')) return 'a reply is sent with `plimsoll answer`';
  const { classes } = payload as { classes?: unknown };
  const classified =
    Array.isArray(classes) &&
    classes.length === hold.findings?.length &&
    classes.every((name) => CLASSES.includes(name));
  if (classes !== undefined && !classified) return `"classes" must list one of ${CLASSES.join(', ')} for each finding`;
  return {
    option: option.name,
    token: field('token'),
    reason,
    by: field('by'),
    via,
    reply,
    classes: classified ? classes : undefined,
  };
}

/** The command that takes a hold's first option. */
export function commandFor(hold: Hold): string {
  const [first] = hold.options;
  if (hold.handoff) return `plimsoll answer ${hold.run} --file REPLY`;
  return first?.decision ? `plimsoll approve ${hold.run} --reason TEXT` : `plimsoll resume ${hold.run}`;
}
