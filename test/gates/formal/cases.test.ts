import { expect, test } from 'vitest';
import { CASES } from '../../support/formal.ts';
import { judged } from './judged.ts';

test.for(CASES)('$name', async (trial, context) => {
  const { status, tier, reason } = await judged(context, trial);
  expect({ status, tier }, reason).toEqual({ status: trial.expect.status, tier: trial.expect.tier });
  if (trial.expect.names) expect(reason.toLowerCase()).toContain(trial.expect.names.toLowerCase());
});
