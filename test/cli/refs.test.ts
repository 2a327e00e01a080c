import { readdir, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { article } from '../gates/adherence/references/tree.ts';
import { cli } from '../support/plimsoll.ts';
import { cleanEnvironment, Repo, scratchFolder } from '../support/repo.ts';

async function setUp() {
  const home = await scratchFolder();
  onTestFinished(() => rm(home, { recursive: true }));
  return { home, dir: join(home, 'book'), plimsoll: cli(home, cleanEnvironment(home)) };
}

test('refs checks the whole working tree from any folder of it, and leaves no state', async () => {
  const { home, dir, plimsoll } = await setUp();
  const repo = await Repo.create(dir, {
    '.gitignore': 'build/\n',
    'paper/a.tex': article('\\label{hull}'),
    'old.tex': article('\\ref{x}'),
  });
  await repo.write({
    'old.tex': null,
    'paper/a.tex': article('\\label{hull}\\ref{hul}'),
    'new.qmd': '@someone',
    'build/copy.tex': article('\\ref{ignored}'),
  });

  expect(await plimsoll('refs', '-C', 'book/paper')).toMatchObject({
    status: 'fail',
    reason: 'Checked 2 manuscripts: 1 unresolved reference, and 1 warning.',
    findings: [
      { severity: 'blocking', file: 'paper/a.tex', line: 4, key: 'hul', nearest: 'hull', causedByBranch: null },
      { severity: 'warning', file: 'new.qmd', key: 'someone' },
    ],
    detail: { manuscripts: ['paper/a.tex', 'new.qmd'] },
  });
  expect(await readdir(home)).toEqual(['book']);
});

test('refs checks a folder that is in no repository, within its budget', async () => {
  const { dir, plimsoll } = await setUp();
  await new Repo(dir).write({
    '_quarto.yml': 'project: {type: book}\nbook: {chapters: [index.qmd, hull.qmd]}',
    'index.qmd': 'See @sec-hull.',
    'hull.qmd': '# Hull {#sec-hull}',
    'site/_quarto.yml': 'project: {render: ["*.qmd"]}',
    'site/a.qmd': 'Text.',
  });
  await symlink('loop.tex', join(dir, 'loop.tex'));

  expect(await plimsoll('refs', '-C', 'book')).toMatchObject({
    status: 'pass',
    findings: [],
    detail: { manuscripts: ['_quarto.yml', 'site/a.qmd'] },
  });
  expect(await plimsoll('refs', '-C', 'book', '--budget', '0s')).toMatchObject({ status: 'error' });
  expect(await plimsoll('refs', '-C', 'absent')).toMatchObject({ status: 'refused' });
});
