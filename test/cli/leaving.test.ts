import { expect } from 'vitest';
import { background, engineOf, isRunning, nothingLeft, SLOW } from '../support/engine.ts';
import { mark, test } from '../support/plimsoll.ts';

test('--wait leaves a run going, even from a cold start or with a worker that does not answer', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin({ checks: [SLOW] });
  await plimsoll('engine', 'stop');
  // On a slow machine a command may leave before it has reached the engine, and then says to ask again.
  await expect.poll(() => plimsoll('verify', '--wait', '1ms')).toMatchObject({ run: expect.any(String) });
  await out.appears('slow');
  const { run } = await plimsoll('show');
  await expect
    .poll(() => plimsoll('verify', '--wait', '1ms'))
    .toMatchObject({
      status: 'running',
      next: `plimsoll resume ${run}`,
    });

  const { worker } = await engineOf(plimsoll);
  process.kill(worker, 'SIGSTOP');
  try {
    await expect.poll(() => plimsoll('verify', '--wait', '1s')).toMatchObject({ status: 'running', run });
  } finally {
    process.kill(worker, 'SIGCONT');
  }
  await out.touch('go');
  expect(await plimsoll('resume', '--wait', '1h')).toMatchObject({ status: 'pass', run });
  expect(out.lines('slow')).toHaveLength(1);
});

test('Ctrl-C cancels a run that this command started, and not one that it joined', async ({ repo, plimsoll, out }) => {
  await repo.begin({ checks: [SLOW], teardown: [mark('teardown')] });
  const starter = background(plimsoll, 'verify');
  await out.appears('slow');
  const joiner = background(plimsoll, 'verify');
  await joiner.says('(run verify-');
  process.kill(joiner.pid, 'SIGINT');
  expect(await joiner.result()).toMatchObject({ status: 'running' });
  await joiner.says('it goes on');
  expect(isRunning(out.lines('slow')[0])).toBe(true);

  process.kill(starter.pid, 'SIGINT');
  expect(await starter.result()).toMatchObject({ status: 'error', detail: { cancelled: true } });
  expect(out.lines('teardown')).toHaveLength(1);
  await nothingLeft(out);
});

test.for(['SIGTERM', 'SIGHUP'])('%s leaves the run going', async (signal, { repo, plimsoll, out }) => {
  await repo.begin({ checks: [SLOW] });
  const verify = background(plimsoll, 'verify');
  await out.appears('slow');
  process.kill(verify.pid, signal);
  const { status, run, next } = await verify.result();
  expect([status, next]).toEqual(['running', `plimsoll resume ${run}`]);
  await out.touch('go');
  expect(await plimsoll('resume')).toMatchObject({ status: 'pass', run });
  expect(out.lines('slow')).toHaveLength(1);
});
