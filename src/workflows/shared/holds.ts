import {
  condition,
  defineSignal,
  getExternalWorkflowHandle,
  setCurrentDetails,
  setHandler,
  uuid4,
  workflowInfo,
} from '@temporalio/workflow';
import { DECIDE_SIGNAL, type Decision, type Hold, type Question, readAnswer } from '../../domain/hold.ts';
import { renderDetails } from '../../reports/details.ts';
import { releaseAll } from './leases.ts';
import type { Run, Slot } from './run.ts';

const decideSignal = defineSignal<[unknown]>(DECIDE_SIGNAL);

/** More ignored signals than this are in the history, and no longer listed. */
const MOST_NOTES = 50;

/** A handler that throws would wedge the workflow for good, so this one only sorts payloads to their holds. */
export function listenForAnswers(run: Run): void {
  setHandler(decideSignal, (payload) => {
    const named = (payload as { hold?: unknown } | null | undefined)?.hold;
    const hold = run.holds.find(({ id }) => id === named) ?? run.holds[0];
    if (!hold) ignore(run, 'no hold is open');
    else if (hold.run === run.id) run.answers.push({ hold: hold.id, payload });
    else
      getExternalWorkflowHandle(hold.run)
        .signal(decideSignal, payload)
        .catch(() => ignore(run, 'its hold has closed'));
  });
}

/** Waits for a person, however long that takes, and holds no lease meanwhile. */
export async function askPerson(run: Run, question: Question, slot?: Slot): Promise<Decision> {
  await releaseAll(run);
  const id = `${workflowInfo().runId.slice(-8)}${uuid4().slice(0, 8)}`;
  const hold: Hold = {
    ...question,
    id,
    run: run.id,
    since: new Date().toISOString(),
    unattended: run.settings.unattended,
  };
  run.holds.push(hold);
  if (slot) slot.step.status = 'held';
  try {
    const decision = await firstValidAnswer(run, hold);
    run.result.decisions.push(decision);
    return decision;
  } finally {
    run.holds = run.holds.filter((other) => other !== hold);
    if (slot) slot.step.status = 'running';
  }
}

async function firstValidAnswer(run: Run, hold: Hold): Promise<Decision> {
  const next = (): number => run.answers.findIndex((answer) => answer.hold === hold.id);
  for (;;) {
    await condition(() => next() >= 0);
    const answer = readAnswer(run.answers.splice(next(), 1)[0]?.payload, hold);
    if (typeof answer === 'string') {
      ignore(run, answer);
      continue;
    }
    const vetted = await run.ask('vetAnswer', { ...answer, hold: hold.id });
    if (vetted) {
      const { option, via = 'signal', classes, reply } = answer;
      return { hold: hold.id, kind: hold.kind, option, via, ...vetted, classes, reply, at: new Date().toISOString() };
    }
    ignore(run, 'its token is missing, or is not for this hold and option');
  }
}

function ignore(run: Run, why: string): void {
  if (run.result.notes.length < MOST_NOTES) run.note(`Ignored a signal at ${new Date().toISOString()}: ${why}.`);
  setCurrentDetails(renderDetails(run.view, run.settings));
}
