import { expect } from 'vitest';
import { createProject, kinds, mark, policy, statuses, step, test, waitFor } from '../support/plimsoll.ts';
import { Repo } from '../support/repo.ts';

test('a check takes its own folder and variables', async ({ repo, plimsoll }) => {
  await repo.begin(
    {
      checks: [
        { name: 'a', run: 'test "$(cat here) $PORT" = "web 80"', cwd: 'web', env: { PORT: 80 } },
        { name: 'b', run: 'true', cwd: 'gone' },
      ],
    },
    { base: { 'web/here': 'web' } },
  );
  expect(await plimsoll('verify')).toMatchObject({
    status: 'error',
    steps: [{ status: 'pass' }, { reason: expect.stringContaining('no folder gone') }],
  });
});

test('`when` skips a check that the diff does not touch, unless one that runs needs it; all skipped is a flag', async ({
  repo,
  plimsoll,
}) => {
  const checks = [
    { name: 'build', run: 'true', when: 'build/**' },
    { name: 'web', run: 'true', when: ['web', '!**/*.md'], needs: 'build' },
    { name: 'api', run: 'false', when: 'api/**' },
  ];
  await repo.begin({ checks }, { head: { 'web/notes.md': '' } });
  const nothing = await plimsoll('verify');
  expect([nothing.status, kinds(nothing)]).toEqual(['pass', ['nothing-checked']]);
  expect(step(nothing, 'api')).toMatchObject({ status: 'skipped', reason: 'the diff touches none of api/**' });
  expect(await plimsoll('ship')).toMatchObject({ status: 'held' });

  await repo.commit({ 'web/.config': '' });
  const some = await plimsoll('verify');
  expect([statuses(some), some.flags]).toEqual([{ build: 'pass', web: 'pass', api: 'skipped' }, []]);
});

test('a lock is held by one run at a time, across repositories, until its teardown is done', async ({
  repo,
  plimsoll,
  out,
}) => {
  const rules = {
    checks: [{ run: `echo in >> "$OUT/order"; ${waitFor('go')}`, lock: 'database' }],
    teardown: 'echo out >> "$OUT/order"',
  };
  const other = await createProject(out.path('other'));
  await Promise.all([repo.begin(rules), other.begin(rules)]);
  const first = plimsoll('verify');
  await out.appears('order');
  const second = plimsoll.in(other.dir);
  await second('verify', '--detach');
  await expect.poll(async () => (await second('show')).reason).toContain('waiting for the lock database');
  await out.touch('go');
  expect([(await first).status, (await second('resume')).status]).toEqual(['pass', 'pass']);
  expect(out.lines('order')).toEqual(['in', 'out', 'in', 'out']);
});

test('teardown runs after a pass, a failure and a cancel', async ({ repo, plimsoll, out }) => {
  await repo.begin({ checks: [`${mark('began')}; eval "$THEN"`], teardown: [mark('teardown')] });
  await plimsoll.with({ THEN: 'true' })('verify');
  await plimsoll.with({ THEN: 'false' })('verify');
  await plimsoll.with({ THEN: 'sleep 600' })('verify', '--detach');
  await out.appears('began', 3);
  expect(await plimsoll('cancel')).toMatchObject({
    status: 'pass',
    detail: { result: { status: 'error', reason: 'cancelled' } },
  });
  expect(out.lines('teardown')).toHaveLength(3);
});

test('--failed runs only what did not pass, and a check that then passes is flaky everywhere', async ({
  repo,
  plimsoll,
  out,
  github,
}) => {
  await repo.begin({
    checks: [
      { name: 'steady', run: mark('steady') },
      { name: 'shaky', run: `test -e "$OUT/once" || { ${mark('once')}; false; }` },
    ],
  });
  expect((await plimsoll('verify')).status).toBe('fail');
  const again = await plimsoll('verify', '--failed');
  expect(again).toMatchObject({ status: 'pass', steps: [{ reused: true }, { reused: false, flaky: true }] });
  expect(step(again, 'steady')?.flaky).toBeUndefined();
  expect(out.lines('steady')).toHaveLength(1);
  expect(await repo.read(again.detail.reports[0])).toMatch(/# reused from run verify-[\s\S]*# flaky/);
  await plimsoll('ship');
  expect(github.pulls[0]?.body).toMatch(/`shaky` \| pass, flaky/);
  await plimsoll('verify');
  expect((await plimsoll('runs', '--flaky')).detail.flaky).toEqual({ shaky: 1 });

  await repo.commit({ more: '' });
  expect((await plimsoll('verify', '--failed')).steps).toMatchObject([{ reused: false }, { reused: false }]);
});

test('--failed builds again only where the output that a check needs is gone', async ({ repo, plimsoll, out }) => {
  const checks = [
    { name: 'build', run: `${mark('build')}; touch built` },
    { name: 'test', run: 'test -e built && test -e "$OUT/ok"', needs: 'build' },
  ];
  await repo.begin({ checks }, { base: { '.gitignore': 'built\n' } });
  await plimsoll('verify');
  await plimsoll('verify', '--failed');
  expect(out.lines('build')).toHaveLength(1);

  await repo.write({ dirty: '' });
  await plimsoll('verify', '--failed');
  await out.touch('ok');
  expect(await plimsoll('verify', '--failed')).toMatchObject({ status: 'pass', detail: { workspace: 'worktree' } });
  expect(out.lines('build')).toHaveLength(2);
});

test("check runs the working tree under the checkout's own policy, and clears nothing", async ({ repo, plimsoll }) => {
  await repo.begin({ checks: ['false'] });
  await repo.write({ ...policy({ checks: ['test -e draft', { run: 'false', when: 'api/**' }] }), draft: '' });
  expect(await plimsoll('check')).toMatchObject({
    gate: 'check',
    status: 'pass',
    steps: [{ status: 'pass' }, { status: 'skipped' }],
  });
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused', next: 'plimsoll verify' });
  await repo.write({ 'api/new': '' });
  expect(await plimsoll('check')).toMatchObject({ status: 'fail' });
  expect(await repo.git('status', '--porcelain')).not.toContain('Logs');
});

test('check needs no commit at all', async ({ plimsoll, out }) => {
  const fresh = new Repo(out.path('fresh'));
  await fresh.write(policy({ checks: ['true'] }));
  await fresh.git('init', '--quiet');
  expect(await plimsoll.in(fresh.dir)('check')).toMatchObject({ status: 'pass', commit: null });
});

test('notify hears of each hold and each end, once, and its failure changes no verdict', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.begin({ checks: ['true'], protect: 'change.txt', notify: 'cat >> "$OUT/heard"; echo no signal; exit 7' });
  await plimsoll('verify', '--auto-ship');
  await out.appears('heard');
  expect(await plimsoll.approve()).toMatchObject({ status: 'pass', notes: ['The notify command exited 7: no signal'] });
  expect(out.lines('heard').map((line) => JSON.parse(line))).toMatchObject([
    { gate: 'verify', status: 'held', hold: { kind: 'flags' } },
    { gate: 'verify', status: 'pass', hold: null },
  ]);
});
