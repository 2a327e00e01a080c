import { join } from 'node:path';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { expect, test } from 'vitest';
import * as workflows from '../../src/workflows/index.ts';
import { recordedHistories } from '../support/histories.ts';
import { ROOT } from '../support/plimsoll.ts';

Runtime.install({ logger: new DefaultLogger('ERROR', () => {}) });
const recorded = recordedHistories();

async function failuresIn(histories: typeof recorded) {
  const failures: string[] = [];
  const workflowBundle = { codePath: join(ROOT, 'dist/workflows.js') };
  for await (const { workflowId, error } of Worker.runReplayHistories({ workflowBundle }, histories)) {
    if (error) failures.push(`${workflowId}: ${error.message}`);
  }
  return failures;
}

test("every released history replays on today's workflows, so an open run survives the upgrade", async () => {
  expect([...new Set(recorded.map(({ file }) => file.split('-')[0]))].sort()).toEqual(Object.keys(workflows).sort());
  expect(await failuresIn(recorded)).toEqual([]);
});

test('a workflow that no longer does what its history says is caught', async () => {
  const [one] = recorded.filter(({ features }) => features.includes('verify runCheck'));
  expect(await failuresIn([JSON.parse(JSON.stringify(one).replaceAll('"runCheck"', '"runOther"'))])).toHaveLength(1);
});
