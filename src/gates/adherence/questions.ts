/** What the gate says to a person. */
import type { Question } from '../../domain/hold.ts';
import type { Request } from '../../domain/request.ts';
import { baseOption } from '../../domain/subject.ts';
import { shellWord } from '../../domain/text.ts';
import type { AdherenceOptions } from './verdict.ts';

export function vouchQuestion(said: string): Question {
  return {
    kind: 'vouch',
    question: `The rule review was handed in, with ${said}. Do you vouch that a reviewer other than the change's author wrote it?`,
    options: [
      { name: 'approve', description: 'count it as a review that ran', decision: true, needsReason: true },
      { name: 'reject', description: 'end the run with an error', decision: true },
    ],
  };
}

/** The command that asks for the same again. Without its options, a second run would check less. */
export function sameCommand({ subject, checkout, options }: Request<AdherenceOptions>): string {
  const words = [
    subject.branch ?? subject.commit,
    ...(options.inWorktree ? ['--worktree', checkout] : []),
    ...(options.trace ? ['--trace', options.trace.given] : []),
    ...(options.semantic ? ['--semantic'] : []),
  ];
  return `plimsoll adherence ${words.map(shellWord).join(' ')}${baseOption(subject)}`;
}
