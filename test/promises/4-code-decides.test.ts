import { expect } from 'vitest';
import { kinds, statuses } from '../support/plimsoll.ts';
import { CHANGE, fault, qaReply, TICKET, test } from '../support/reviewer.ts';

test('a reply cannot state a verdict or an identity, skip a criterion, or cite what is not there', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  await repo.begin({ checks: ['echo output'], qa: true, agents: reviewer.agents });
  await repo.write({ '../ticket.md': TICKET });
  const citing = (...evidence: object[]) => ({ ...qaReply(), criteria: [{ ...qaReply().criteria[0], evidence }] });
  const replies: [object, string][] = [
    [qaReply('unmet', { verdict: 'Pass', model: 'the best' }), 'Unrecognized keys'],
    [{ ...qaReply(), criteria: [] }, 'You left out criterion 1'],
    [qaReply('elsewhere'), 'cannot be elsewhere'],
    [citing(), 'with no evidence'],
    [
      citing({ ...CHANGE, file: '../ticket.md' }, { file: 'evidence.txt', line: 9, quote: 'output' }),
      'no such file.*not a command',
    ],
  ];
  for (const [reply, complaint] of replies) {
    reviewer.script.qa = reply;
    expect(await plimsoll('verify', '--spec', '../ticket.md')).toMatchObject({
      status: 'error',
      reason: expect.stringMatching(complaint),
    });
  }
});

test('a failed review is not cleared by a run without it, and a second answer is flagged', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  await repo.begin({ checks: ['true'], agents: reviewer.agents });
  await repo.write({ '../ticket.md': TICKET });
  reviewer.script.qa = qaReply('unmet');
  expect(await plimsoll('verify', '--qa', '--spec', '../ticket.md')).toMatchObject({
    status: 'fail',
    next: 'plimsoll verify --qa --spec FILE',
  });
  await plimsoll('verify');
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused', next: expect.stringContaining('--failed') });

  reviewer.script.qa = qaReply();
  const again = await plimsoll('verify', '--failed', '--auto-ship');
  expect([again.status, statuses(again)['qa review'], kinds(again)]).toEqual([
    'held',
    'pass',
    ['failed-before', 'qa-forced'],
  ]);
});

test('a finding stays on its commit when a later run does not look', async ({ repo, plimsoll, reviewer }) => {
  await repo.begin({ checks: ['true'], agents: reviewer.agents, sensitive: { paths: 'change.txt' } });
  reviewer.script.adversary = { findings: [fault()], nothingFound: false };
  await plimsoll('verify');
  const held = await plimsoll('verify', '--tier', 'quick', '--auto-ship');
  expect([held.status, kinds(await plimsoll('show', String(held.hold?.run)))]).toEqual([
    'held',
    ['tier-lowered', 'adversarial'],
  ]);
});
