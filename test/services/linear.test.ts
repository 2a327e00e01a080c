import { expect, onTestFinished, test } from 'vitest';
import { connectLinear } from '../../src/services/linear.ts';
import { problem, startLinear } from '../support/linear.ts';

const OAK_12 = { id: 'id-of-OAK-12', identifier: 'OAK-12' };

async function start() {
  const fake = await startLinear({ key: 'dummy' });
  onTestFinished(fake.close);
  fake.teams.push({ id: 'team-elm', name: 'Elm', states: ['Todo', 'Shipped'] });
  fake.issues.push(
    { identifier: 'OAK-12', title: 'Export', body: '- [ ] CSV', labels: ['tier:heavy'] },
    { identifier: 'ELM-1', title: 'Bare', team: 'Elm' },
  );
  return { fake, linear: connectLinear({ key: 'dummy\n', url: fake.url }) };
}

test('an issue is read with its labels, team and workspace', async () => {
  const { linear } = await start();
  expect(await linear.issue('OAK-12')).toEqual({
    ...OAK_12,
    title: 'Export',
    body: '- [ ] CSV',
    labels: ['tier:heavy'],
    url: 'https://linear.example/acme/issue/OAK-12',
    state: 'Todo',
    team: { id: 'team-oak', name: 'Oak' },
    workspace: 'acme',
  });
  expect(await linear.issue('ELM-1')).toMatchObject({ body: '', labels: [] });
  expect(await linear.issue('OAK-99')).toBeUndefined();
});

test('an issue moves only to a state of its own team', async () => {
  const { fake, linear } = await start();
  expect(await linear.moveTo(OAK_12, 'Shipped')).toBe(false);
  expect(await linear.moveTo(OAK_12, 'in review')).toBe(true);
  expect(fake.moves).toEqual([{ issue: 'OAK-12', state: 'In Review' }]);
});

test.each(['drop', 'truncate'] as const)('a write whose answer is lost (%s) is not repeated', async (after) => {
  const { fake, linear } = await start();
  fake.fail({ operation: 'move', after });
  fake.fail({ operation: 'comment', after });
  for (const write of [() => linear.moveTo(OAK_12, 'UAT'), () => linear.comment(OAK_12, 'Waived', 'run-1')]) {
    await expect(write()).rejects.toMatchObject({ name: 'Transient' });
    await write();
  }
  expect(fake.moves).toHaveLength(1);
  expect(fake.comments).toMatchObject([{ issue: 'OAK-12', body: 'Waived' }]);
});

test('another key, or another issue, gets its own comment', async () => {
  const { fake, linear } = await start();
  await linear.comment(OAK_12, 'one', 'a');
  await linear.comment(OAK_12, 'two', 'b');
  await linear.comment({ id: 'id-of-ELM-1', identifier: 'ELM-1' }, 'three', 'a');
  expect(fake.comments.map(({ body }) => body)).toEqual(['one', 'two', 'three']);
});

const LIMITED = { status: 400, body: problem('ratelimited', 'RATELIMITED', 'Rate limit exceeded') };
const SPENT = {
  date: new Date(1_000_000).toUTCString(),
  'x-ratelimit-requests-remaining': '0',
  'x-ratelimit-requests-reset': '1090000',
  'x-ratelimit-complexity-remaining': '5',
  'x-ratelimit-complexity-reset': '9000000',
};

test.each([
  [LIMITED, { name: 'Transient', retryAfterMs: 60_000 }],
  [
    { ...LIMITED, headers: SPENT },
    { name: 'Transient', retryAfterMs: 90_000 },
  ],
  [
    { status: 429, headers: { 'retry-after': '7' } },
    { name: 'Transient', retryAfterMs: 7000 },
  ],
  [
    { status: 502, body: '<html>' },
    { name: 'Transient', message: 'Could not read OAK-12. Linear answered 502' },
  ],
  [{ status: 200, body: problem('lock timeout', 'LOCK_TIMEOUT', 'Busy') }, { name: 'Transient' }],
  [{ status: 200, body: problem('forbidden', 'FORBIDDEN', 'No') }, { name: 'Blocked' }],
  [{ status: 404 }, { name: 'Blocked' }],
  [{ status: 307, headers: { location: '/graphql' } }, { name: 'Blocked' }],
  [{ status: 200, body: '<html>Sign in</html>' }, { name: 'Blocked' }],
  [{ status: 200, body: { data: { issue: null } } }, { name: 'Blocked' }],
])('%j is an error, after one request', async (failure, error) => {
  const { fake, linear } = await start();
  fake.fail(failure);
  await expect(linear.issue('OAK-12')).rejects.toMatchObject(error);
  expect(fake.requests).toHaveLength(1);
});

test('a write that Linear does not make is blocked', async () => {
  const { fake, linear } = await start();
  const blocked = { name: 'Blocked' };
  await expect(linear.comment({ id: 'gone', identifier: 'OAK-9' }, 'Hi', 'a')).rejects.toMatchObject(blocked);
  fake.fail({ status: 200, body: { data: { commentCreate: { success: false } } } });
  await expect(linear.comment(OAK_12, 'Hi', 'a')).rejects.toMatchObject(blocked);
  fake.readOnly = true;
  await expect(linear.moveTo(OAK_12, 'UAT')).rejects.toMatchObject(blocked);
});

test('a bad key or address is blocked, and is not quoted', async () => {
  const { fake } = await start();
  for (const options of [{ key: 'secret' }, { key: 'secret\nx' }, { url: fake.url.replace('//', '//me:secret@') }]) {
    const linear = connectLinear({ key: 'dummy', url: fake.url, ...options });
    const error = { name: 'Blocked', message: expect.not.stringContaining('secret') };
    await expect(linear.issue('OAK-12')).rejects.toMatchObject(error);
  }
});

test('a server that never answers is transient', async () => {
  const { fake } = await start();
  void fake.stall({});
  const linear = connectLinear({ key: 'dummy', url: fake.url, timeoutMs: 50 });
  await expect(linear.issue('OAK-12')).rejects.toMatchObject({ name: 'Transient' });
});
