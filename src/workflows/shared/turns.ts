import { CancellationScope, defineSignal, getExternalWorkflowHandle, setHandler } from '@temporalio/workflow';
import { Refusal } from '../../domain/errors.ts';
import { type Decision, type Question, SUPERSEDE_SIGNAL } from '../../domain/hold.ts';
import { branchRecord } from '../../domain/record.ts';
import { clip, oneLine } from '../../domain/text.ts';
import { askPerson } from './holds.ts';
import { append } from './judging.ts';
import { lease } from './leases.ts';
import type { Run, Slot } from './run.ts';

const supersedeSignal = defineSignal<[unknown]>(SUPERSEDE_SIGNAL);

/** A ship's place among the ships of its branch. */
export interface Turn {
  /** Waits until no other ship of the branch is writing. */
  take(): Promise<void>;
  /** A hold that ends, with a refusal, when a newer ship is asked for. */
  askPerson(question: Question, slot?: Slot): Promise<Decision>;
}

export async function takeTurns(run: Run): Promise<Turn> {
  const { subject } = run.job;
  const name = `the turn to ship ${subject.branch} from repository ${subject.repository.id}`;
  let successor: string | undefined;
  let onHold: CancellationScope | undefined;
  const yieldToSuccessor = (): void => {
    if (successor) throw new Refusal(`Superseded by a newer ship of ${subject.branch}.`, `plimsoll show ${successor}`);
  };
  setHandler(supersedeSignal, (payload) => {
    if (typeof payload !== 'string') return;
    successor = clip(oneLine(payload), 100);
    onHold?.cancel();
  });

  await append(run, branchRecord(subject), { kind: 'shipping', run: run.id, commit: subject.commit });
  const previous = await run.ask('previousShip');
  // It has usually closed long ago.
  if (previous)
    await getExternalWorkflowHandle(previous)
      .signal(supersedeSignal, run.id)
      .catch(() => {});

  return {
    async take() {
      if (run.leases.has(name)) return;
      await lease(run, name);
      // The newer ship may have had its turn already, and an older commit must not replace it.
      yieldToSuccessor();
    },
    async askPerson(question, slot) {
      yieldToSuccessor();
      onHold = new CancellationScope();
      try {
        return await onHold.run(() => askPerson(run, question, slot));
      } finally {
        onHold = undefined;
        yieldToSuccessor();
      }
    },
  };
}
