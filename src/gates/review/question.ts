import type { Question } from '../../domain/hold.ts';
import type { Conclusion } from '../../domain/result.ts';
import type { PullRef } from './scope.ts';

export function postQuestion({ url }: PullRef, body: string, { status, reason }: Conclusion): Question {
  return {
    kind: 'post',
    question: `The review ${status === 'pass' ? 'passed' : 'failed'}. ${reason} Post this comment on ${url}?`,
    quote: body,
    options: [
      { name: 'approve', description: 'post the comment', decision: true },
      { name: 'reject', description: 'post nothing; the verdict stays as it is', decision: true },
    ],
  };
}
