import { readdir } from 'node:fs/promises';
import { execa } from 'execa';
import { expect } from 'vitest';
import { freePorts } from '../../src/services/ports.ts';
import { engineOf, FLAGGED, test } from '../support/engine.ts';
import { TEMPORAL } from '../support/plimsoll.ts';

test("with TEMPORAL_ADDRESS the local worker uses that server, and never another machine's work", async ({
  repo,
  plimsoll,
  out,
  home,
  onTestFinished,
}) => {
  const [port] = await freePorts(1);
  const options = { env: repo.env, extendEnv: false, reject: false, killSignal: 'SIGKILL' } as const;
  const server = execa(TEMPORAL, ['server', 'start-dev', '--headless', '--port', `${port}`, '-n', 'team'], options);
  onTestFinished(() => void server.kill());
  const TEMPORAL_ADDRESS = `127.0.0.1:${port}`;
  const temporal = (...args: string[]) =>
    execa(TEMPORAL, [...args, '--address', TEMPORAL_ADDRESS, '-n', 'team'], options);
  await expect.poll(async () => (await temporal('workflow', 'count')).exitCode).toBe(0);

  const mine = plimsoll.with({ TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE: 'team', PLIMSOLL_TEMPORAL_BIN: '/none' });
  const theirs = mine.with({ PLIMSOLL_HOME: out.path('theirs') });
  try {
    const commit = await repo.begin(FLAGGED);
    expect(await mine.with({ TEMPORAL_NAMESPACE: 'typo' })('verify')).toMatchObject({
      status: 'error',
      reason: expect.stringMatching(/^Cannot use the namespace "typo".*not found/),
    });

    const held = await mine('verify', '--auto-ship');
    expect(held.status).toBe('held');
    expect(await engineOf(mine)).toEqual({ worker: expect.any(Number), server: null });
    expect(await readdir(home)).not.toContain('server');
    const query = "Verdict='held' AND Gate='verify'";
    await expect.poll(async () => (await temporal('workflow', 'list', '-q', query)).stdout).toContain(held.run);
    expect(await theirs.approve(String(held.run))).toMatchObject({ status: 'refused' });

    // That server has a login of its own, so a signal needs no token.
    const answer = JSON.stringify({ option: 'approve', reason: 'agreed' });
    await temporal('workflow', 'signal', '-w', String(held.run), '--name', 'decide', '--input', answer);
    await expect.poll(() => mine('show')).toMatchObject({ status: 'pass', decisions: [{ via: 'signal' }] });
    expect(await repo.pushed()).toBe(commit);
  } finally {
    await Promise.all([mine('engine', 'stop'), theirs('engine', 'stop')]);
  }
});

test('an address where nothing answers is explained', async ({ repo, plimsoll }) => {
  await repo.begin({ checks: ['true'] });
  const [port] = await freePorts(1);
  expect(await plimsoll.with({ TEMPORAL_ADDRESS: `127.0.0.1:${port}` })('verify')).toMatchObject({
    status: 'error',
    reason: expect.stringMatching(new RegExp(`^Cannot reach Temporal at 127.0.0.1:${port}.*TEMPORAL_ADDRESS`)),
  });
});
