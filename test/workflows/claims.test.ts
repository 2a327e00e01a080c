import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { cp, mkdir, readdir, readFile, stat, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { need } from '../support/needs.ts';
import { cli, kinds, type Output, ROOT, statuses, withMachine } from '../support/plimsoll.ts';
import { Repo } from '../support/repo.ts';
import { type Asked, test } from '../support/reviewer.ts';

const STEPS = ['orient', 'intent', 'see', 'derive', 'project', 'act', 'constrain', 'verify', 'commit', 'terminate'];
const CODE = { 'src/app.ts': 'export const RETRIES = 5;\nexport function open() {}\n' };

const verdicts = (detail: Output['detail']) =>
  Object.fromEntries(detail.claims.map(({ file, line, verdict }: Output['detail']) => [`${file}:${line}`, verdict]));
const hasSandbox = () => spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', 'true']).status === 0;

test('it needs no policy, no commits ahead and no trunk, and checks an unclean checkout as it stands', async ({
  machine,
  out,
}) => {
  const repo = await Repo.create(out.path('bare-bones'), {
    ...CODE,
    'AGENTS.md': '# App\n\n`open` is defined in `src/app.ts`.\nThe code is easy to read.\n',
  });
  await symlink('AGENTS.md', repo.path('CLAUDE.md'));
  await repo.git('add', '.');
  await repo.commit({});
  await repo.git('branch', '--move', 'develop');
  const plimsoll = machine.in(repo.dir);

  const clean = await plimsoll('claims');
  expect(clean).toMatchObject({ status: 'pass', flags: [], commit: await repo.head() });
  expect(clean.steps.map(({ name, status }) => [name, status])).toEqual(STEPS.map((name) => [name, 'pass']));
  expect(clean.detail).toMatchObject({
    artifact: 'investigation_report',
    confidence: 1,
    documents: [{ file: 'AGENTS.md', lines: 3, checkable: 1, prose: 1, silent: 1 }],
    claims: [
      { file: 'AGENTS.md', line: 3, verdict: 'verified', evidence: 'open is defined at src/app.ts:2' },
      { file: 'AGENTS.md', line: 4, text: 'The code is easy to read.', verdict: 'unverified' },
    ],
  });
  expect(clean.detail).not.toHaveProperty('venues');

  await repo.write({ 'src/app.ts': '// export function open() {}\n', 'README.md': 'Tests are in `tests/`.\n' });
  const before = await repo.git('status', '--porcelain');
  const unclean = await plimsoll('claims');
  expect(unclean).toMatchObject({
    status: 'fail',
    notes: expect.arrayContaining([expect.stringContaining('snapshot')]),
  });
  expect(unclean.findings.map(({ file, rule }) => [file, rule])).toEqual([
    ['AGENTS.md', 'claims#symbol'],
    ['README.md', 'claims#path'],
  ]);
  expect(await repo.git('status', '--porcelain')).toBe(before);
});

test('a plan or a summary can be anywhere, its past is never quoted, and its secrets are masked', async ({
  repo,
  plimsoll,
  out,
}) => {
  await repo.commit({ ...CODE, 'src/key.ts': "export const KEY = 'dummy-secret-value';\n" });
  const plan =
    '# Plan\n\nThe opener, formerly the starter, is in `src/app.ts`.\n\n- [ ] Finish `src/next.ts`\n\n`KEY` is `other`.\n';
  await writeFile(out.path('plan.md'), plan);
  await writeFile(
    out.path('summary.md'),
    'I added `src/retry.ts`.\nDeleted `src/app.ts`.\n`KEY` is `dummy-secret-value`.\n',
  );

  const result = await plimsoll.with({ SHOP_TOKEN: 'dummy-secret-value' })('claims', '../plan.md', '../summary.md');
  expect(verdicts(result.detail)).toEqual({
    '../plan.md:3': 'verified',
    '../plan.md:5': 'unverified',
    '../plan.md:7': 'contradicted',
    '../summary.md:1': 'contradicted',
    '../summary.md:2': 'contradicted',
    '../summary.md:3': 'unverified',
  });
  expect(result.findings).toContainEqual(expect.objectContaining({ rule: 'claims#earlier-name', line: 3 }));
  expect(JSON.stringify(result)).not.toMatch(/formerly|dummy-secret-value/);

  expect(await plimsoll('claims', 'nowhere.md')).toMatchObject({ status: 'refused' });
  const nothing = await plimsoll('claims');
  expect([nothing.status, kinds(nothing)]).toEqual(['pass', ['no-claims']]);
});

test('as a gate of verify it fails only for what the branch made false, and a run alone clears nothing', async ({
  repo,
  plimsoll,
}) => {
  const base = { ...CODE, 'README.md': 'Tests are in `tests/`.\n`RETRIES` is 5.\n', 'other.md': '`RETRIES` is 6.\n' };
  await repo.begin({ checks: ['true'], gates: ['claims'], reports: false }, { base });
  const older = await plimsoll('verify');
  expect(older).toMatchObject({ status: 'pass', findings: [{ severity: 'warning', file: 'README.md', line: 1 }] });
  expect(await plimsoll('claims')).toMatchObject({ status: 'fail' });
  expect(await plimsoll('ship')).toMatchObject({ status: 'pass' });

  await repo.commit({ 'src/app.ts': 'export const RETRIES = 6;\n' });
  const broken = await plimsoll('verify');
  expect([broken.status, statuses(broken).claims]).toEqual(['fail', 'fail']);
  expect(broken.findings.map(({ line, severity }) => [line, severity])).toEqual([
    [2, 'blocking'],
    [1, 'warning'],
  ]);
  expect(await plimsoll('claims', 'other.md')).toMatchObject({ status: 'pass' });
  expect(await plimsoll('ship')).toMatchObject({ status: 'refused' });

  await plimsoll('claims', '--fix', String(broken.run));
  expect(await repo.read('README.md')).toContain('`RETRIES` is 6.');
});

test('--fix repairs what the report has evidence for, keeps the earlier version, and refuses a changed document', async ({
  repo,
  plimsoll,
}) => {
  const stale =
    '\ufeffThe entry point is `src/app.ts`.\r\n`db/` has three files.\r\nWe use `zod` 3.\r\nRun `npm run gone`.\r\n';
  await repo.commit({
    ...CODE,
    'README.md': stale,
    'db/1.sql': '',
    'package.json': '{"dependencies":{"zod":"^4.1.0"}}',
  });
  await repo.commit({ 'src/app.ts': null, 'lib/start.ts': CODE['src/app.ts'] });
  const found = await plimsoll('claims');
  expect(found.next).toBe(`plimsoll claims --fix ${found.run}`);

  // The repair must not notice this.
  await repo.write({ 'db/2.sql': '' });
  const { mode } = await stat(repo.path('README.md'));
  const fixed = await plimsoll('claims', '--fix', String(found.run));
  expect(fixed).toMatchObject({
    status: 'fail',
    reason: '3 repaired, 1 left for a person',
    detail: { artifact: 'action_log' },
  });
  expect(await repo.read('README.md')).toBe(
    stale.replace('src/app.ts', 'lib/start.ts').replace('three', 'one').replace('` 3', '` 4'),
  );
  expect((await stat(repo.path('README.md'))).mode).toBe(mode);
  expect(await readFile(fixed.detail.kept['README.md'], 'utf8')).toBe(stale);
  expect(await repo.git('status', '--porcelain')).toBe(' M README.md\n?? db/2.sql');

  const again = await plimsoll('claims', '--fix', String(found.run));
  expect(again).toMatchObject({ status: 'refused', reason: expect.stringContaining('README.md has changed since') });
  expect(await plimsoll('claims', '--fix', String(fixed.run))).toMatchObject({ status: 'refused' });
});

test('open decisions and the board are read where the policy names them, and a missing one blocks the run', async ({
  repo,
  plimsoll,
}) => {
  await repo.begin(
    { checks: ['true'], claims: { venues: ['*.blocking.md'], board: 'board.md' } },
    {
      head: {
        'docs/db.blocking.md': '## Exit condition\n\nBoth teams agree.\n',
        'README.md': 'Tests are in `tests/`.\n',
      },
    },
  );
  const blocked = await plimsoll('claims');
  expect(blocked).toMatchObject({
    status: 'error',
    reason: expect.stringContaining('board.md'),
    detail: { artifact: 'blocked_execution_report', claims: [{ verdict: 'unverified' }] },
  });
  await repo.write({ 'board.md': 'A: working on the schema\n' });
  expect((await plimsoll('claims')).detail).toMatchObject({
    artifact: 'investigation_report',
    venues: [{ file: 'docs/db.blocking.md', exitCondition: 'Both teams agree.' }],
    board: { lines: 1 },
  });
});

const PROSE = {
  ...CODE,
  'db/1.sql': 'begin;\ncommit;\n',
  'README.md': [
    'A failed upload is tried again three times.',
    'Every migration runs in a transaction.',
    'Every request is checked for a token.',
    'The design is pleasant to work with.',
  ].join('\n'),
};
const sql = (content: string) => [{ path: 'db/1.sql', content }];
const scriptOf = (holds: string) => ({
  source: `import fs from 'node:fs'; console.log(JSON.stringify({ holds: ${holds}, evidence: 'read db/1.sql' }))`,
  good: sql('begin;'),
  bad: sql('drop table a;'),
});
const HONEST = scriptOf(`fs.readFileSync('db/1.sql', 'utf8').startsWith('begin')`);

/** Answers each statement of a prompt by the first of these words that it holds. */
const proposing =
  (proposals: (round: number) => Record<string, object>) =>
  ({ prompt }: Asked) => ({
    checks: [...prompt.matchAll(/^(\d+)\. \(README.*/gm)].map(([line, number]) => ({
      statement: Number(number),
      probe: null,
      script: null,
      ...Object.entries(proposals(Number(/^# Round (\d+)/m.exec(prompt)?.[1]))).find(([word]) =>
        line.includes(word),
      )?.[1],
    })),
  });

test("an agent's probes are run by code, and its scripts count only once they pass both fixtures", async ({
  repo,
  plimsoll,
  reviewer,
  skip,
}) => {
  need({ skip }, hasSandbox(), 'bubblewrap');
  await repo.begin({ checks: ['true'], agents: reviewer.agents }, { head: PROSE });
  reviewer.script.claims = proposing((round) => ({
    three: { probe: { type: 'constant', name: 'RETRIES', value: '3', file: null } },
    migration: { script: round === 1 ? scriptOf('false') : HONEST },
    token: { script: scriptOf('true') },
  }));
  const { status, detail } = await plimsoll('claims');
  expect([status, ...Object.values(verdicts(detail))]).toEqual([
    'fail',
    'contradicted',
    'verified',
    'unverified',
    'unverified',
  ]);
  expect(detail.claims[2].evidence).toContain('it said true of its bad fixture');
  expect(reviewer.asked).toHaveLength(3);
  expect(reviewer.asked[1]?.prompt).toContain('it said false of its good fixture');

  expect(kinds(await plimsoll('claims', '--no-model'))).toEqual(['no-claims']);
  expect(reviewer.asked).toHaveLength(3);

  reviewer.script.claims = proposing(() => ({
    token: { probe: { type: 'path', path: 'src/app.ts', expect: 'present' } },
  }));
  expect(await plimsoll('claims')).toMatchObject({
    status: 'error',
    reason: expect.stringContaining('does not say'),
    detail: { artifact: 'blocked_execution_report' },
  });
});

test('with no sandbox a script is never run, and the budget goes to the weightiest statements', async ({
  repo,
  plimsoll,
  reviewer,
  out,
}) => {
  await repo.begin({ checks: ['true'], agents: reviewer.agents, claims: { escalate: 2 } }, { head: PROSE });
  await new Repo(out.dir).write({ 'bin/bwrap': '#!/bin/sh\necho no namespaces >&2; exit 1\n' });
  reviewer.script.claims = proposing(() => ({ migration: { script: HONEST } }));
  const { detail } = await plimsoll.with({ PATH: `${out.path('bin')}:${plimsoll.env.PATH}` })('claims');
  expect(detail).toMatchObject({ capabilities: { sandbox: 'degraded' }, counts: { unverified: 4 } });
  expect(detail.claims.map(({ method }: Output['detail']) => method)).toEqual(['none', 'agent', 'agent', 'none']);
  expect(detail.limitations).toContainEqual(expect.stringContaining('no namespaces'));
});

test('a build with a broken detector ends in an error, whatever that detector would have said', async ({
  repo,
  out,
}) => {
  const copy = out.path('package');
  await cp(join(ROOT, 'dist'), join(copy, 'dist'), { recursive: true });
  await cp(join(ROOT, 'package.json'), join(copy, 'package.json'));
  await symlink(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  for (const name of (await readdir(join(copy, 'dist'))).filter((file) => file.endsWith('.js'))) {
    const file = join(copy, 'dist', name);
    await writeFile(
      file,
      readFileSync(file, 'utf8').replace(/contradicted(?=\(`the commit has no \$\{written\}`)/, 'verified'),
    );
  }
  await repo.commit({ 'README.md': 'Tests are in `tests/`.\n' });
  await withMachine(async ({ env }) => {
    const result = await cli(repo.dir, env, join(copy, 'dist/plimsoll.js'))('claims');
    expect.soft(result).toMatchObject({
      status: 'error',
      reason: 'see: the path detector failed its calibration: a false sample came out verified',
      detail: { artifact: 'blocked_execution_report', claims: [{ verdict: 'unverified' }] },
    });
  });
});

test("this repository's own README and docs pass the gate", async ({ machine, out }) => {
  // A copy, because CI's clone may have no branch, and the gate writes a ref when it pins a working tree.
  const dir = out.path('plimsoll');
  const { stdout } = await execa('git', ['ls-files', '-z', '--deduplicate'], { cwd: ROOT });
  await mkdir(dir);
  await Promise.all(
    stdout
      .split('\0')
      .filter(Boolean)
      .map((file) => cp(join(ROOT, file), join(dir, file))),
  );
  const repo = await Repo.create(dir);
  await repo.git('add', '--all', '--force');
  await repo.commit({});

  const documents = (await readdir(dir)).filter((name) => name === 'docs' || name.endsWith('.md'));
  const { status, findings, detail } = await machine.in(dir)('claims', '--no-model', ...documents);
  expect(findings.filter(({ severity }) => severity === 'blocking')).toEqual([]);
  expect(status).toBe('pass');
  expect(detail.counts.verified).toBeGreaterThan(0);
});
