import { expect } from 'vitest';
import { CHANGE, qaReply, TICKET, test } from '../support/reviewer.ts';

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
