import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clearance } from '../../src/domain/clearance.ts';
import type { Entry, Verdict } from '../../src/domain/record.ts';
import type { Subject } from '../../src/domain/subject.ts';
import { TIERS } from '../../src/domain/tier.ts';

const subject = { commit: 'c', base: 'main', trunk: 'main', mergeBase: 'm', policy: { digest: 'today' } } as Subject;
const ask = (record: Entry[], asker = {}) =>
  clearance(subject, record, { run: 'ship-1', required: ['verify'], ...asker });

const verdict = (run: string, fields: Partial<Verdict> = {}): Verdict => ({
  ...{ kind: 'verdict', run, gate: 'verify', status: 'pass', reason: '', issue: 'A-1', tier: 'standard' },
  ...{ commit: 'c', base: 'main', mergeBase: 'm', policy: 'today', flags: [], steps: [] },
  ...fields,
});
const flag = { kind: 'any', message: '', key: 'key' };
const accept = (run: string) => ({ kind: 'acceptance', run, flags: ['key'], decision: { hold: run } }) as Entry;

test('a gate that verify ran is required with it, and can be voided by a run of its own', () => {
  const record = [verdict('v.claims', { gate: 'claims' }), verdict('v', { gates: ['claims'] })];
  expect(ask(record).state).toBe('cleared');
  expect(ask([...record, verdict('alone', { gate: 'claims', status: 'fail' })]).state).toBe('failed');
});

test('a run that is still judging blocks everyone but itself and its children', () => {
  const record: Entry[] = [verdict('a'), { kind: 'judging', run: 'task', gate: 'task' }];
  expect([ask(record).state, ask(record, { run: 'task.ship' }).state, ask(record, { run: 'tasks' }).state]).toEqual([
    'judging',
    'cleared',
    'judging',
  ]);
});

/** One run: what it found, and how it ended. */
const run = fc.record({
  status: fc.constantFrom('pass', 'pass', 'pass', 'fail', 'error'),
  tier: fc.constantFrom(...TIERS),
  policy: fc.constantFrom('today', 'today', 'today', 'old'),
  base: fc.constantFrom('main', 'main', 'main', 'parent'),
  flags: fc.constantFrom([], [flag]),
  end: fc.constantFrom('closed', 'closed', 'closed', 'closed', 'accepted', 'withdrawn', 'lost', 'open'),
});

test('over any history, a commit is cleared just when a step-by-step reading of the rules says so', () => {
  const seen = new Set<string>();
  const property = fc.property(fc.array(run, { maxLength: 7 }), (runs) => {
    const record = runs.flatMap(({ end, ...fields }, index): Entry[] => {
      const run = `verify-${index}`;
      if (end === 'lost' || end === 'open') return [{ kind: end === 'lost' ? end : 'judging', run, gate: 'verify' }];
      const after: Entry[] = end === 'closed' ? [] : [end === 'accepted' ? accept(run) : { kind: 'withdrawn', run }];
      return [{ kind: 'judging', run, gate: 'verify' }, verdict(run, fields as Partial<Verdict>), ...after];
    });

    let standing: (typeof runs)[number] | undefined;
    let owed = -1;
    for (const [index, one] of runs.entries()) {
      const rank = TIERS.indexOf(one.tier);
      if (one.end === 'open') continue;
      if (one.end === 'lost' || one.status !== 'pass') standing = undefined;
      if (one.end === 'lost' || one.policy !== 'today') continue;
      if (one.status === 'fail') owed = Math.max(owed, rank);
      const lostLater = runs.slice(index).some(({ end }) => end === 'lost');
      if (one.status !== 'pass' || one.end === 'withdrawn' || lostLater) continue;
      if (rank >= owed) owed = -1;
      if (one.base === 'main') standing = one;
    }
    const accepted = standing?.flags.length === 0 || runs.some(({ end }) => end === 'accepted');
    const { state } = ask(record);
    seen.add(state);
    expect(state === 'cleared').toBe(!!standing && owed < 0 && accepted && runs.every(({ end }) => end !== 'open'));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
  expect([...seen].sort()).toEqual(['cleared', 'failed', 'flagged', 'judging', 'stale', 'unjudged']);
});

const formal = (part: string | undefined, status: Verdict['status'] = 'pass') =>
  verdict(`formal-${part}-${status}`, { gate: 'formal', status, scope: { part, command: `again ${part}` } });

test('a verdict with a scope counts although nothing requires its gate, unless it was withdrawn', () => {
  expect(ask([formal('a'), verdict('v')])).toMatchObject({ verdicts: [{ gate: 'verify' }, { gate: 'formal' }] });
  expect(ask([formal('a', 'fail'), verdict('v')])).toMatchObject({ state: 'failed', next: 'again a' });
  expect(ask([formal('a'), { kind: 'withdrawn', run: 'formal-a-pass' }, verdict('v')])).toMatchObject({
    verdicts: [{ gate: 'verify' }],
  });
  expect(ask([formal('a'), formal('b', 'fail')], { waived: ['verify'] })).toMatchObject({
    verdicts: [{ run: 'formal-a-pass' }],
  });
});

test('a part is cleared by its own newest verdict or the whole gate, and never clears another part or the whole', () => {
  const runs = fc.array(fc.tuple(fc.constantFrom('a', 'b', undefined), fc.constantFrom('pass', 'fail', 'error')));
  fc.assert(
    fc.property(runs, fc.boolean(), (history, required) => {
      const parts = [...history.map(([part]) => part), ...(required ? [undefined] : [])];
      const passes = (part?: string) =>
        history.findLast(([other]) => other === part || other === undefined)?.[1] === 'pass';
      const record = [
        ...history.map(([part, status]) => formal(part, status)),
        verdict('v', { gates: required ? ['formal'] : [] }),
      ];
      expect(ask(record).state === 'cleared').toBe(parts.every(passes));
    }),
    { seed: 7, numRuns: 500 },
  );
});
