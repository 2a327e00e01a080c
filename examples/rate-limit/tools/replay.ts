// Takes the real Bucket through a trace of the spec, and compares every state variable after every step.
import { deepStrictEqual } from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Bucket } from '../src/bucket.ts';

type Int = { '#bigint': string };

interface State {
  tokens: Int;
  refused: Int;
  'mbt::actionTaken': string;
  'mbt::nondetPicks': { cost: { value: Int } };
}

const int = (value: Int): number => Number(value['#bigint']);

const { states }: { states: State[] } = JSON.parse(readFileSync(String(process.argv[2]), 'utf8'));
const bucket = new Bucket();

for (const [index, state] of states.entries()) {
  const action = state['mbt::actionTaken'];
  if (action === 'request') bucket.request(int(state['mbt::nondetPicks'].cost.value));
  else if (action === 'refill') bucket.refill();
  else if (index > 0) throw new Error(`State ${index} has an action that the driver does not know: ${action}`);

  const actual = { state: index, tokens: bucket.tokens, refused: bucket.refused };
  deepStrictEqual(actual, { state: index, tokens: int(state.tokens), refused: int(state.refused) });
}
