import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { finding, finds, lensOf, rules } from '../support/lenses.ts';
import { startModel, USAGE } from '../support/model.ts';
import { statuses } from '../support/plimsoll.ts';
import { Repo } from '../support/repo.ts';
import { type Asked, NOTHING_FOUND, test } from '../support/reviewer.ts';

const review = { panel: 'two', panels: { two: ['correctness', 'security'], solo: ['correctness'] } };
const at = (line: number, quote: string) => ({ anchor: { file: 'a.js', line, quote } });
const [FAR, BUG] = [at(1, 'far'), at(5, 'bug')];
const caseOf = ({ prompt }: Pick<Asked, 'prompt'>) => /\+ case (\w+)/.exec(prompt)?.[1] ?? '';

/** Each case is one file, whose second line names it. All but the clean ones have a defect on line 5. */
async function writeSet(dir: string, names: string[]) {
  const one = (name: string) => ({
    after: { 'a.js': `far\ncase ${name}\n\n\nbug\n` },
    ...(!name.startsWith('clean') && { defect: { file: 'a.js', code: 'bug', why: 'WHY', fix: 'FIX' } }),
    proof: { run: 'node', script: 'PROOF' },
  });
  await new Repo(dir).write(Object.fromEntries(names.map((name) => [`${name}.yaml`, stringify(one(name))])));
  return dir;
}

test('the figures are right for a reviewer whose hits and misses are known', async ({ repo, plimsoll, out }) => {
  const script: Record<string, Record<string, object[]>> = {
    hit: { correctness: [finding('Off by one', BUG)], security: [finding('It overflows', BUG)] },
    mild: { correctness: [finding('Wrong sign', { ...BUG, severity: 'Important' })] },
    lost: { security: [finding('Shaky, and true', BUG)] },
    missed: {
      correctness: [
        finding('Beside the point', { ...FAR, severity: 'Suggestion' }),
        finding('Unsure', { ...BUG, confidence: 60 }),
      ],
    },
    clean1: { correctness: [finding('Shaky, and false', FAR)], security: [finding('Shaky again', BUG)] },
    clean2: {},
  };
  const model = await startModel({
    reply: (prompt) =>
      lensOf({ prompt })
        ? finds(...(script[caseOf({ prompt })]?.[lensOf({ prompt })] ?? []))
        : rules(/Shaky/, FAR.anchor)({ prompt }),
  });
  // The refuter is given to the one agent of another family, although no policy line says so.
  await repo.begin({
    checks: ['true'],
    review,
    agents: { default: model.agents.anthropic, qa: model.agents.compatible },
  });
  const result = await plimsoll.with(model.env)('eval', await writeSet(out.path('set'), Object.keys(script)));
  await model.close();

  const tokens = USAGE.input + USAGE.output;
  expect(result.status, result.reason).toBe('pass');
  expect(result.detail.figures).toMatchObject({
    before: {
      found: 3,
      missed: 1,
      falseAlarms: 3,
      precision: 1 / 2,
      recall: 3 / 4,
      defectiveFailed: 2,
      cleanFailed: 1,
      calls: 12,
      tokens: 12 * tokens,
    },
    after: {
      found: 2,
      missed: 2,
      falseAlarms: 1,
      precision: 2 / 3,
      recall: 1 / 2,
      defectiveFailed: 1,
      cleanFailed: 0,
      calls: 17,
      tokens: 17 * tokens,
    },
  });
  const launches = result.steps.flatMap(({ agents = [] }) => agents);
  expect(new Set(launches.map(({ role, family }) => `${role} ${family}`))).toEqual(
    new Set(['lens claude', 'refuter qwen']),
  );
  for (const { prompt } of model.requests) expect(prompt).not.toMatch(/WHY|FIX|PROOF/);
  expect((await plimsoll.spawn('show')).stdout).toMatch(
    /lost .*found, and then refuted.*^Precision +50\.0% +66\.7%$/ms,
  );
});

test('a case with no valid reply is an error and no miss, and resume reuses this evaluation alone', async ({
  repo,
  plimsoll,
  reviewer,
  out,
}) => {
  await repo.begin({ checks: ['true'], review, agents: reviewer.agents });
  const args = ['eval', await writeSet(out.path('set'), ['a', 'b']), '--panel', 'solo'];
  reviewer.script = { lens: NOTHING_FOUND };
  expect((await plimsoll(...args)).detail.figures.after).toMatchObject({ recall: 0, precision: null, costUsd: null });

  const hit = finds(finding('Off by one', BUG));
  reviewer.script = { lens: (asked) => (caseOf(asked) === 'b' ? 'Looks good!' : hit), refuter: rules() };
  expect(await plimsoll(...args)).toMatchObject({
    status: 'error',
    detail: { partial: true, figures: { after: { found: 1, missed: 0 } } },
  });
  reviewer.asked.length = 0;
  reviewer.script.lens = hit;
  expect(await plimsoll('resume')).toMatchObject({
    status: 'pass',
    detail: { partial: false, figures: { after: { recall: 1, calls: 4 } } },
  });
  expect(reviewer.asked.map(caseOf)).toEqual(['b', 'b']);
});

test('the built-in set needs no policy file of its own, shows the agent only the case, and stops at a broken agent', async ({
  repo,
  plimsoll,
  reviewer,
}) => {
  expect(await plimsoll('eval')).toMatchObject({ status: 'refused', next: 'plimsoll eval --agent handoff' });
  await repo.begin({ checks: ['true'], review, agents: reviewer.agents });
  const seen: string[][] = [];
  reviewer.script.lens = ({ workdir }) => {
    seen.push(readdirSync(workdir));
    return '';
  };
  const result = await plimsoll('eval', '--panel', 'solo');
  expect(Object.values(statuses(result))).toEqual([...Array(3).fill('error'), ...Array(37).fill('skipped')]);
  expect(seen[0]).toEqual(['chunks.mjs']);
});
