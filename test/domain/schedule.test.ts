import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Step } from '../../src/domain/result.ts';
import { needed, nextMoves } from '../../src/domain/schedule.ts';

const check = fc.record({
  needs: fc.array(fc.nat(7), { maxLength: 2 }),
  lock: fc.constantFrom(undefined, 'db', 'port'),
  passes: fc.boolean(),
});

test('in any order of finishing, every check runs or is skipped for a need, within the jobs and the locks', () => {
  const property = fc.property(
    fc.array(check, { maxLength: 8 }),
    fc.integer({ min: 1, max: 4 }),
    fc.nat(),
    (drawn, jobs, pick) => {
      // Needs point forward in the list, which is allowed, and so form no cycle.
      const checks = drawn.map((one, index) => ({
        ...one,
        needs: one.needs.filter((need) => need > index && need < drawn.length),
      }));
      const statuses: Step['status'][] = checks.map(() => 'pending');
      for (;;) {
        const { start, skip } = nextMoves(checks, statuses, jobs);
        for (const index of skip.keys()) statuses[index] = 'skipped';
        for (const index of start) statuses[index] = 'running';
        const running = checks.filter((_, index) => statuses[index] === 'running');
        const locks = running.flatMap(({ lock }) => lock ?? []);
        expect([running.length <= jobs, new Set(locks).size]).toEqual([true, locks.length]);
        expect(running.flatMap(({ needs }) => needs).every((need) => statuses[need] === 'pass')).toBe(true);
        const finished = running[pick % running.length];
        if (finished) statuses[checks.indexOf(finished)] = finished.passes ? 'pass' : 'fail';
        else if (skip.size === 0) break;
      }
      const expected = checks.map(({ needs, passes }) =>
        needs.some((need) => statuses[need] !== 'pass') ? 'skipped' : passes ? 'pass' : 'fail',
      );
      expect(statuses).toEqual(expected);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('needs are followed all the way', () => {
  const checks = [{ needs: [] }, { needs: [0] }, { needs: [1] }, { needs: [] }];
  expect(needed(checks, (one) => one === checks[2])).toEqual(checks.slice(0, 2));
});
