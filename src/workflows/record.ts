import { condition, defineQuery, defineSignal, setHandler } from '@temporalio/workflow';
import { APPEND_SIGNAL, LENGTH_QUERY } from '../domain/record.ts';

/** A commit's or a branch's record. It does nothing: its history of signals is the content. */
export async function record(): Promise<void> {
  let length = 0;
  setHandler(defineSignal(APPEND_SIGNAL), () => {
    length += 1;
  });
  setHandler(defineQuery<number>(LENGTH_QUERY), () => length);
  await condition(() => false);
}
