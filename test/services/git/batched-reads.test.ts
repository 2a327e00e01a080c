import { rm, symlink } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Git } from '../../../src/services/git/git.ts';
import { filesAt } from '../../../src/services/git/trees.ts';
import { Repo, scratchFolder } from '../../support/repo.ts';

test('reads that share one git process each get their own answer', async () => {
  const dir = await scratchFolder();
  onTestFinished(() => rm(dir, { recursive: true }));
  const repo = await Repo.create(dir, { a: 'é\n0 blob 1\n', empty: '', 'folder/b': 'b', 'two\nlines': 'c' });
  const links = { link: 'a', dangling: 'nothing', outside: '../x', loop: 'loop' };
  for (const [name, target] of Object.entries(links)) await symlink(target, repo.path(name));
  await repo.git('add', '-A');
  const files = filesAt(new Git(dir, repo.env), await repo.commit({}));
  const absent = ['absent', 'ab\nsent', 'folder', 'dangling', 'outside', 'loop', 'a/b'];

  const texts = await Promise.all([...absent, 'a', 'empty', 'link', 'two\nlines', 'folder/b'].map(files.read));

  expect(texts).toEqual([...absent.map(() => undefined), 'é\n0 blob 1\n', '', 'é\n0 blob 1\n', 'c', 'b']);
});
