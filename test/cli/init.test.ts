import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { statuses, test } from '../support/plimsoll.ts';

const PROJECT = { 'package.json': JSON.stringify({ scripts: { test: 'node --test', lint: 'eslint . --fix' } }) };

test('init writes a policy that check can run, says how to get it onto the trunk, and never overwrites', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin(undefined, { base: PROJECT });
  const result = await plimsoll('init', '--yes', '--no-reports');
  expect(result).toMatchObject({
    status: 'pass',
    reason: expect.stringContaining('merge it into main'),
    next: 'plimsoll check',
  });
  expect(result.notes.join()).toMatch(/--fix.*Neither claude nor codex/);
  const written = await repo.read('plimsoll.yaml');
  expect(written).toMatch(/# .*package\.json[\s\S]*reports: false/);
  expect(statuses(await plimsoll('check'))).toMatchObject({ test: 'pass' });

  expect(await plimsoll('init', '--yes')).toMatchObject({
    status: 'refused',
    reason: expect.stringContaining('never overwrites'),
  });
  expect(await repo.read('plimsoll.yaml')).toBe(written);
});

test('where the project runs nothing, init writes nothing', async ({ repo, plimsoll }) => {
  expect(await plimsoll('init')).toMatchObject({ status: 'refused', reason: expect.stringContaining('never guesses') });
  expect(existsSync(repo.path('plimsoll.yaml'))).toBe(false);
});
