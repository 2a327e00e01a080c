import { expect, test } from 'vitest';
import { panelOf } from '../../../src/gates/review/panels.ts';
import { castFor } from '../../../src/policy/casting.ts';
import { parsePolicy } from '../../../src/policy/parse.ts';
import { propose } from '../../init/proposal.ts';

const read = (text: string) => parsePolicy('plimsoll.yaml', `checks: [make]\n${text}`);
const tags = (text: string, asked?: string) => panelOf(read(text).review, asked).lenses.map(({ tag }) => tag);

test('the panels are fixed, and the policy can add one and choose the default', () => {
  expect(tags('')).toEqual(['Category Theory', 'Type Theory', 'Operational Semantics', 'Gap']);
  expect(tags('', 'CODE')).toEqual(['Correctness', 'Security', 'Tests', 'Gap']);
  expect(
    tags('review: { panel: api, panels: { API: [Wire, gaps, gaps] }, lenses: { wire: { brief: Look. } } }'),
  ).toEqual(['wire', 'Gap']);
  expect(() => tags('', 'constructor')).toThrow("There is no panel 'constructor'");
  expect(read('review: { failOn: important }').review.failOn).toBe('Important');
});

test.each([
  ['review:\n  panel: formol', /:3: 'review.panel' names 'formol', which is not defined\. Did you mean 'formal'\?$/],
  ['review:\n  panels:\n    own: [tests, corectness]', /:4: .*Did you mean 'correctness'\?$/],
  ['review: { panels: { own: [] } }', /must list a lens/],
  ['review: { panels: { code: [tests] } }', /is built in/],
  ['review: { lenses: { gaps: { brief: None. } } }', /is built in/],
  ['review: { lenses: { own: { tag: Own } } }', /brief' is missing/],
  ['review: { failOn: High }', /must be one of: Critical, Important, Suggestion/],
])('a bad setting is refused: %s', (text, reason) => {
  expect(() => read(text)).toThrow(reason);
});

test.each([
  ['{ default: { use: claude } }', 'claude'],
  ['{ default: { use: claude }, adversary: { use: codex } }', 'codex'],
  ['{ default: { use: claude }, lens: { use: codex } }', 'claude'],
  ['{ default: { use: claude }, qa: { use: api } }', 'claude'],
  ['{ default: { use: claude }, qa: { use: command, run: ./qa, model: gpt-5 } }', 'claude'],
  ['{ default: { use: claude }, qa: { use: codex }, refuter: { use: api } }', 'api'],
  ['{ default: { use: codex, independent: true }, qa: { use: claude } }', 'codex'],
])('with the agents %s, %s refutes, unless --agent says otherwise', (written, use) => {
  const { agents } = read(`agents: ${written}`);
  expect(castFor('refuter', agents, {})?.agent.use).toBe(use);
  expect(castFor('refuter', agents, {}, 'handoff')?.agent.use).toBe('handoff');
});

test.each([
  [{}, 'code'],
  [{ 'specs/bank.qnt': '' }, 'formal'],
  [{ 'theories/Bank.v': '(* Sums. *)\nRequire Import List.\n' }, 'formal'],
  [{ 'rtl/adder.v': 'module adder(input a);\nendmodule\n' }, 'code'],
  [{ 'vendor/lib/spec.tla': '' }, 'code'],
])('init picks the panel for %o', async (files, panel) => {
  const { policy } = await propose({ Makefile: 'test:\n\tpytest\n', ...files });
  expect(policy?.review.panel).toBe(panel);
});
