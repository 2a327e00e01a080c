import { existsSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { SCHEMA, test } from './fixture.ts';

const running = (run: string, timeoutMs = 60_000) => ({ agent: { use: 'command' as const, run, timeoutMs } });

test('the request arrives on stdin, and only the process is observed', async ({ desk }) => {
  const prompt = `$(touch x) "é" ${'long '.repeat(100_000)}`;
  const launched = await desk.consult({ ...running('echo $$ > pid; cat'), prompt });
  expect(launched).toEqual({
    reply: { role: 'qa', prompt, schema: SCHEMA, workdir: desk.repo.dir },
    observation: {
      transport: 'command',
      id: (await desk.repo.read('pid')).trim(),
      model: 'unavailable',
      family: 'unavailable',
      tokens: 'unavailable',
      costUsd: 'unavailable',
      launchedAt: expect.stringMatching(/^\d{4}-.*Z$/),
      completedAt: expect.stringMatching(/^\d{4}-.*Z$/),
    },
  });
});

test('it runs in the workdir, unless given another folder', async ({ desk }) => {
  const where = running(`printf '"%s"' "$(pwd)"`);
  expect(await desk.consult(where)).toMatchObject({ reply: desk.repo.dir });
  expect(await desk.consult({ ...where, cwd: desk.home })).toMatchObject({ reply: desk.home });
});

test('a byte-order mark, white space and chatter on stderr do no harm', async ({ desk }) => {
  const launched = await desk.consult(running(String.raw`seq 100000 >&2; printf '\xef\xbb\xbf \r\n{"a":1}\r\n\n'`));
  expect(launched).toMatchObject({ reply: { a: 1 } });
});

test.for([
  ['empty', 'echo', /empty/],
  ['prose', 'echo Looks good to me.', /not JSON/],
  ['JSON inside prose', `echo 'It is not {"verdict":"pass"}'`, /not JSON/],
  ['two values', `echo '{"verdict":"pass"} {"verdict":"fail"}'`, /not JSON/],
  ['cut off', `echo '{"verdict":"pa'`, /cut off/],
  ['100 MB', `echo '{}'; head -c 100000000 /dev/zero | tr '\\0' ' '`, /too large/],
  ['endless', 'yes', /too large/],
] as const)('a reply that is %s is invalid and leaves no process', async ([, run, complaint], { desk }) => {
  const launched = await desk.consult(running(`sleep 600 & setsid sleep 600 >/dev/null 2>&1 & ${run}`));
  expect(launched).toEqual({ invalid: expect.stringMatching(complaint), observation: expect.anything() });
  expect(desk.processes()).toEqual([]);
});

test('a failure outweighs a reply, and shows the end of stderr without secrets', async ({ desk }) => {
  const run = `echo '{}'; seq 100000 >&2; echo "bad key $MY_API_KEY" >&2; exit 3`;
  await expect(desk.consult({ ...running(run), env: { MY_API_KEY: 'dummy-0123456789' } })).rejects.toMatchObject({
    name: 'Fault',
    message: expect.stringMatching(/^The qa agent \(command\) exited 3:\n[\d\n]{100,2000}bad key \*\*\*$/),
  });
});

test('exit 75 asks for another try', async ({ desk }) => {
  await expect(desk.consult(running('exit 75'))).rejects.toMatchObject({ name: 'Transient' });
});

test('a hang is a fault, even after a reply, and leaves no process', async ({ desk }) => {
  await expect(desk.consult(running(`echo '{}'; sleep 600`, 300))).rejects.toMatchObject({
    name: 'Fault',
    message: expect.stringContaining('no reply within 300ms'),
  });
  expect(desk.processes()).toEqual([]);
});

test('cancelling throws its reason and leaves no process', async ({ desk }) => {
  const cancel = new AbortController();
  const launched = desk.consult({ ...running('touch started; sleep 600'), signal: cancel.signal });
  await vi.waitUntil(() => existsSync(desk.repo.path('started')), 30_000);
  expect(desk.processes()).not.toEqual([]);
  cancel.abort(new Error('cancelled'));
  await expect(launched).rejects.toBe(cancel.signal.reason);
  expect(desk.processes()).toEqual([]);
});
