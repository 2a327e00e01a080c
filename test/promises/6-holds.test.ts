import { expect } from 'vitest';
import { CLI, policy, test } from '../support/plimsoll.ts';

const FLAGGED = { checks: ['true'], protect: 'change.txt' };

test('a hold outlives the engine, and with no terminal takes --unattended, which the policy can forbid', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin({ ...FLAGGED, approvals: { unattended: false } });
  const { all, exitCode } = await plimsoll.spawn('verify', '--auto-ship');
  expect([exitCode, all]).toEqual([
    3,
    expect.stringMatching(/A person must decide\.\nRun: plimsoll approve \S+ --reason TEXT/),
  ]);
  await plimsoll('engine', 'stop');
  expect(await plimsoll.approve()).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('approvals.unattended: false'),
  });

  await repo.onTrunk(policy(FLAGGED));
  await plimsoll('verify', '--auto-ship');
  expect(await plimsoll('approve', '--reason', 'fine')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('--unattended'),
  });
  expect(await plimsoll('resume')).toMatchObject({ status: 'held' });
  expect(await repo.pushed()).toBeUndefined();
});

test('a malformed signal, or one without its token, is recorded and ignored', async ({ repo, plimsoll }) => {
  await repo.begin(FLAGGED);
  await plimsoll('verify');
  const { run, hold } = await plimsoll('ship');
  const answer = { option: 'approve', reason: 'trust me', hold: hold?.id, via: 'terminal' };
  const inputs = [
    [],
    ['null'],
    ['"approve"'],
    ['{"option": 7}'],
    [JSON.stringify(answer)],
    [JSON.stringify({ ...answer, token: 'guess' })],
  ];
  for (const input of inputs) {
    await plimsoll.temporal(
      'workflow',
      'signal',
      '-w',
      String(run),
      '--name',
      'decide',
      ...input.flatMap((json) => ['--input', json]),
    );
  }
  await expect.poll(async () => (await plimsoll('show')).notes).toHaveLength(inputs.length);
  const { all } = await plimsoll.spawn('show');
  expect(all).toMatch(/Ignored a signal.*token is missing[\s\S]*HELD/);
  expect(all).not.toContain('"token"');
  expect(await plimsoll.approve()).toMatchObject({ status: 'pass', decisions: [{ reason: 'looked at it' }] });
});

test("a process that the engine started cannot decide the engine's holds, with or without the marker variable", async ({
  repo,
  plimsoll,
  out,
}) => {
  const approve = `node "${CLI}" approve --unattended --reason mine --json | tr -d '\\n' >> "$OUT/tries"; echo >> "$OUT/tries"`;
  await repo.begin({
    ...FLAGGED,
    notify: `grep -q '"status":"held"' || exit 0; ${approve}; unset PLIMSOLL_ENGINE PLIMSOLL_RUN; ${approve}`,
  });
  await plimsoll('verify', '--auto-ship');
  await out.appears('tries', 2);
  const refusal = { status: 'refused', reason: expect.stringContaining('that the engine started') };
  expect(out.lines('tries').map((line) => JSON.parse(line))).toMatchObject([refusal, refusal]);
  expect(await repo.pushed()).toBeUndefined();
});
