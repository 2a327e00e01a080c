import type { Question } from '../../domain/hold.ts';
import type { Flag } from '../../domain/result.ts';
import type { Subject } from '../../domain/subject.ts';
import { count, short } from '../../domain/text.ts';

export function flagsQuestion({ commit }: Subject, flags: readonly Flag[]): Question {
  return {
    kind: 'flags',
    question: `${short(commit)} passed with ${count(flags.length, 'flag')}. Accept ${flags.length === 1 ? 'it' : 'them'} and ship?`,
    quote: flags.flatMap((flag) => flag.diff ?? []).join('\n') || undefined,
    options: [
      { name: 'approve', description: 'accept the flags, and ship', decision: true, needsReason: true },
      { name: 'reject', description: 'do not ship', decision: true },
    ],
  };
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
