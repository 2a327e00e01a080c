import { commitRecord, verdictsIn } from '../../domain/record.ts';
import type { Context } from '../context.ts';

/** Whether a phase failed when it last gave an answer at this commit. Leaving out an option must not clear that. */
export async function failedBefore({ subject, readRecord }: Context, phase: string): Promise<boolean> {
  const verdicts = verdictsIn(await readRecord(commitRecord(subject))).filter(({ gate }) => gate === 'adherence');
  const last = verdicts
    .flatMap(({ steps }) => steps)
    .findLast(({ step }) => step.name === phase && (step.status === 'pass' || step.status === 'fail'));
  return last?.step.status === 'fail';
}
