import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { mark, test } from '../support/plimsoll.ts';

const records = async (list: Promise<string>, commit: string) =>
  new RegExp(`commit-${commit}-\\w+`).exec(await list)?.[0];

test('a forged sentinel, an edited export and an entry sent by hand clear nothing', async ({ repo, plimsoll }) => {
  const commit = await repo.begin({ checks: ['false'] });
  const failed = await plimsoll('verify');
  await repo.write({
    'Logs/Verify/20260101/OAK-1/verify-complete.md': `# verify-complete\n\nstatus: PASS\nsha: ${commit}\n`,
  });
  const exported = join(String(plimsoll.env.PLIMSOLL_HOME), 'runs', `${failed.run}.json`);
  await writeFile(exported, (await readFile(exported, 'utf8')).replaceAll('"fail"', '"pass"'));

  const find = () => records(plimsoll.temporal('workflow', 'list'), commit);
  await expect.poll(find).toBeDefined();
  const record = String(await find());
  const { events } = JSON.parse(await plimsoll.temporal('workflow', 'show', '-w', record, '-o', 'json'));
  const { data } = events.findLast((event) => event.workflowExecutionSignaledEventAttributes)
    .workflowExecutionSignaledEventAttributes.input.payloads[0];
  const verdict = JSON.parse(Buffer.from(data, 'base64').toString());
  expect(verdict).toMatchObject({ kind: 'verdict', status: 'fail' });
  await plimsoll.temporal(
    'workflow',
    'signal',
    '-w',
    record,
    '--name',
    'append',
    '--input',
    JSON.stringify({ ...verdict, status: 'pass' }),
  );

  expect(await plimsoll('ship')).toMatchObject({ status: 'refused', reason: expect.stringContaining('failed') });
  expect(await plimsoll('resume', String(failed.run))).toMatchObject({ status: 'fail' });
});

test('deleting the reports takes no clearance away', async ({ repo, plimsoll }) => {
  await repo.begin({ checks: ['true'] });
  await plimsoll('verify');
  await repo.write({ Logs: null });
  expect(await plimsoll('ship')).toMatchObject({ status: 'pass' });
});

test('an old pass that is reset from the UI does not outrank a newer failure, and runs nothing', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin({ checks: [`${mark('ran')}; test -z "$BREAK"`] });
  const passed = String((await plimsoll('verify')).run);
  await plimsoll.with({ BREAK: '1' })('verify');
  const closed = () => plimsoll.temporal('workflow', 'result', '-w', passed);
  for (const point of ['LastWorkflowTask', 'FirstWorkflowTask']) {
    await plimsoll.temporal('workflow', 'reset', '-w', passed, '--type', point, '--reason', 'trying it');
    await closed();
    expect(await plimsoll('ship')).toMatchObject({ status: 'refused' });
  }
  expect(out.lines('ran')).toHaveLength(2);
});

test('a cancelled run clears nothing, and keeps a failure that it had found', async ({ repo, plimsoll, out }) => {
  await repo.begin({ checks: ['test -z "$BREAK"', `${mark('began')}; sleep \${NAP:-0}`] });
  const cancelled = async (env: object) => {
    const before = out.lines('began').length;
    await plimsoll.with({ NAP: '600', ...env })('verify', '--detach');
    await out.appears('began', before + 1);
    await plimsoll('cancel');
  };
  await cancelled({});
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused' });
  await plimsoll('verify');
  await cancelled({ BREAK: '1' });
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused', reason: expect.stringContaining('failed') });
});
