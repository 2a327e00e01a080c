import { expect, test } from 'vitest';
import type { AgentCall } from '../../../src/domain/agent.ts';
import { renderFigures } from '../../../src/gates/review/eval/report.ts';
import { figuresOf, score } from '../../../src/gates/review/eval/score.ts';
import type { Candidate } from '../../../src/gates/review/findings.ts';
import { candidate } from './samples.ts';

function call(role: string, seconds: number, more: Partial<AgentCall> = {}): AgentCall {
  const times = { launchedAt: new Date(0).toISOString(), completedAt: new Date(seconds * 1000).toISOString() };
  const seen = { id: '1', model: 'm', family: 'f', tokens: { input: 9, output: 1 }, costUsd: 0.25 };
  return { role, transport: 'claude', status: 'valid', brief: '', ...seen, ...times, ...more };
}

const scored = (findings: Candidate[], calls: AgentCall[] = []) =>
  score('case', { file: 'a.ts', lines: [4, 5] }, { candidates: findings, standing: findings, calls }, 'Critical');

test('a finding is a hit on the lines of the defect or next to them, in its file', () => {
  expect([2, 3, 4, 5, 6, 7].filter((line) => scored([candidate({ line })]).after.found)).toEqual([3, 4, 5, 6]);
  expect(scored([candidate({ file: 'b.ts', line: 4 })]).summary).toBe('missed, with 1 false alarm');
});

test('cost and time count invalid and reused replies, and the refuter only after refutation', () => {
  const calls = [call('lens', 2, { status: 'invalid' }), call('lens', 3, { reused: true }), call('refuter', 5)];
  const scores = [scored([], calls), scored([], calls)];
  expect(figuresOf(scores, 'before')).toMatchObject({ calls: 4, tokens: 40, costUsd: 1, ms: 10_000 });
  expect(figuresOf(scores, 'after')).toMatchObject({ calls: 6, tokens: 60, costUsd: 1.5, ms: 20_000 });
});

test('a cost that one launch did not report is not shown as a smaller one', () => {
  const scores = [scored([], [call('lens', 1), call('refuter', 1, { costUsd: 'unavailable' })])];
  expect(renderFigures(scores, 2)).toMatch(/^Partial: .* 1 of 2 cases.*^Cost +\$0\.25 +not reported$/ms);
});
