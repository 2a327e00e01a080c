import { Fault } from '../../domain/errors.ts';

import { blockedQuestion, rejection } from '../../gates/questions.ts';
import type { Written } from '../../gates/ship/steps.ts';
import { stopOf } from './calls.ts';
import { askPerson } from './holds.ts';
import type { Run } from './run.ts';
import type { Turn } from './turns.ts';

const MOST_RETRIES = 50;

/**
 * One write to the outside, as a step. If the outside says no, or stays overloaded, the run holds, and nothing is tried
 * again until someone resumes it. Undefined if the write was given up.
 */
export async function write(
  run: Run,
  turn: Turn | undefined,
  name: string,
  attempt: (name: string) => Promise<Written>,
): Promise<Written | undefined> {
  const slot = run.plan('action', name);
  let written: Written | undefined;
  await run.perform(slot, async () => {
    for (let retries = 0; retries <= MOST_RETRIES; retries++) {
      await turn?.take();
      try {
        written = await attempt(name);
        if (written.note) run.note(written.note);
        if (written.pull) run.result.detail.pull = written.pull;
        return { status: 'pass', reason: written.reason };
      } catch (error) {
        const { kind, message } = stopOf(error);
        if (kind !== 'Blocked' && kind !== 'Transient') throw error;
        const question = blockedQuestion(name, message);
        const decision = await (turn ? turn.askPerson(question, slot) : askPerson(run, question, slot));
        if (decision.option === 'reject') return { status: 'fail', reason: `blocked, and then ${rejection(decision)}` };
      }
    }
    throw new Fault(`still blocked after ${MOST_RETRIES} retries`);
  });
  return written;
}
