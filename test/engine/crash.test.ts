import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect } from 'vitest';
import { background, ended, engineOf, FLAGGED, kill, nothingLeft, SLOW, type Victim } from '../support/engine.ts';
import { mark, statuses, test, waitFor } from '../support/plimsoll.ts';

const VICTIMS: { victims: Victim[] }[] = [
  { victims: ['cli'] },
  { victims: ['worker'] },
  { victims: ['server'] },
  { victims: ['cli', 'worker', 'server'] },
];

/** An outage has to outlast the five seconds after which the server gives up on an activity. */
const PAST_THE_HEARTBEAT_MS = 6500;

/** Shell text: fails the first time, and would pass if it ever ran again. */
const failsOnce = (name: string) => `${mark(name)}; [ "$(wc -l < "$OUT/${name}")" -gt 1 ]`;
/** The same, but it ends only when the test says so. */
const FAILS_LATE = { name: 'late', run: `${mark('began')}; ${waitFor('go')}; ${failsOnce('late')}` };

describe('kill -9', () => {
  test.for(VICTIMS)('of $victims in mid-check', async ({ victims }, { repo, plimsoll, out }) => {
    const noteOverlap = 'for p in $(cat "$OUT/slow"); do ps -o stat= -p $p | grep -v Z >> "$OUT/overlap"; done';
    await repo.begin({
      checks: [
        { name: 'good', run: mark('good') },
        { name: 'bad', run: failsOnce('bad') },
        { name: 'slow', run: `${noteOverlap}; sleep 600 & ${SLOW.run}` },
      ],
    });
    const verify = background(plimsoll, 'verify');
    await out.appears('slow');
    await kill(plimsoll, victims, verify.pid);
    if (victims.includes('worker')) await ended(out.lines('slow')[0]);
    await out.touch('go');

    const result = await (victims.includes('cli') ? plimsoll('resume') : verify.result());
    expect(result.status).toBe('fail');
    expect(statuses(result)).toEqual({ good: 'pass', bad: 'fail', slow: 'pass' });
    const starts = ['good', 'bad', 'slow', 'overlap'].map((name) => out.lines(name).length);
    expect(starts).toEqual([1, 1, victims.includes('worker') ? 2 : 1, 0]);
    await nothingLeft(out);
  });

  // Only on a terminal does a command stay with a hold, so test/cli/terminal.test.ts has the kills of that.
  test.for(['worker', 'server'] as const)('of the %s during a hold', async (victim, { repo, plimsoll, out }) => {
    const commit = await repo.begin(FLAGGED);
    const held = await plimsoll('verify', '--auto-ship');
    await kill(plimsoll, [victim]);

    expect(await plimsoll('resume')).toMatchObject({ status: 'held', hold: { id: held.hold?.id } });
    expect(await plimsoll.approve()).toMatchObject({ status: 'pass', run: held.run });
    expect(await repo.pushed()).toBe(commit);
    expect(out.lines('unit')).toHaveLength(1);
    await nothingLeft(out);
  });

  test('between creating a pull request and recording it makes no second one', async ({ repo, plimsoll, github }) => {
    await repo.begin({ checks: ['true'] });
    const created = github.stall({ method: 'POST', path: /\/pulls$/ });
    const ship = background(plimsoll, 'verify', '--auto-ship');
    await created;
    await kill(plimsoll, ['cli', 'worker', 'server'], ship.pid);

    expect(await plimsoll('resume')).toMatchObject({ status: 'pass', detail: { ship: { pull: { number: 1 } } } });
    expect(github.requests.filter(({ method, path }) => method === 'POST' && path.endsWith('/pulls'))).toHaveLength(1);
  });
});

describe('a check that fails unseen is not run again', () => {
  test.for(['server', 'worker'] as const)('while the %s is frozen', async (victim, { repo, plimsoll, out }) => {
    await repo.begin({ checks: [FAILS_LATE] });
    const verify = background(plimsoll, 'verify');
    await out.appears('began');
    const pid = (await engineOf(plimsoll))[victim];
    process.kill(pid, 'SIGSTOP');
    await out.touch('go');
    await ended(out.lines('began')[0]);
    await sleep(PAST_THE_HEARTBEAT_MS);
    // A server that woke would still find the result in its socket. One that is killed has lost it.
    process.kill(pid, victim === 'server' ? 'SIGKILL' : 'SIGCONT');

    expect(await verify.result()).toMatchObject({ status: 'fail', steps: [{ exitCode: 1 }] });
    expect(out.lines('began')).toHaveLength(1);
  });

  test('while the worker is frozen, and then killed', async ({ repo, plimsoll, out }) => {
    await repo.begin({ checks: [FAILS_LATE] });
    const verify = background(plimsoll, 'verify');
    await out.appears('began');
    process.kill((await engineOf(plimsoll)).worker, 'SIGSTOP');
    await out.touch('go');
    await ended(out.lines('began')[0]);
    await kill(plimsoll, ['worker']);

    expect(await verify.result()).toMatchObject({ status: 'fail', steps: [{ exitCode: 1 }] });
    expect(out.lines('began')).toHaveLength(1);
  });
});

test.for(['a crash', 'a terminate'])(
  'reports that were set aside come back after %s',
  async (end, { repo, plimsoll, out }) => {
    const report = 'Logs/Verify/20200102/OAK-9/evidence.txt';
    await repo.begin({ checks: [SLOW] });
    await repo.write({ [report]: 'earlier evidence\n' });
    const verify = background(plimsoll, 'verify');
    await out.appears('slow');
    expect(existsSync(repo.path(report))).toBe(false);

    if (end === 'a crash') {
      await kill(plimsoll, ['worker']);
      await out.touch('go');
    } else {
      await plimsoll.temporal('workflow', 'terminate', '-w', String((await plimsoll('show')).run));
    }
    expect((await verify.result()).status).toBe(end === 'a crash' ? 'pass' : 'error');
    await expect.poll(() => repo.read(report)).toBe('earlier evidence\n');
    await nothingLeft(out);
  },
);
