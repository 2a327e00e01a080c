import { chmod, rm, symlink } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { changedLines, diffBetween } from '../../../src/services/git/diff.ts';
import { Git } from '../../../src/services/git/git.ts';
import { Repo, scratchFolder } from '../../support/repo.ts';

test('each file has its own fate and lines, whatever its name, type, mode or content', async () => {
  const dir = await scratchFolder();
  onTestFinished(() => rm(dir, { recursive: true }));
  const repo = await Repo.create(dir, {
    'a "b" é': 'one\ntwo\n',
    becomes: 'file\n',
    gone: 'x\n',
    mode: 'm\n',
    old: 'same\n'.repeat(9),
  });
  await repo.write({
    'a "b" é': 'one\r\n++ x\rdiff --git a/b b/b\n',
    becomes: null,
    empty: '',
    gone: null,
    old: null,
    'new\nline': 'same\n'.repeat(9),
    'z.bin': '\0',
  });
  await symlink('mode', repo.path('becomes'));
  await chmod(repo.path('mode'), 0o755);
  await repo.git('add', '-A');
  const files = await diffBetween(new Git(dir, repo.env), await repo.head(), await repo.commit({}));
  const lines = (file) => changedLines(file).map(({ side, line, text }) => `${side} ${line} ${text}`);
  expect(
    files.map((file) => [file.path, file.fate, file.binary ?? file.modeChange ?? file.from ?? lines(file)]),
  ).toEqual([
    ['a "b" é', 'modified', ['removed 1 one', 'removed 2 two', 'added 1 one', 'added 2 ++ x\rdiff --git a/b b/b']],
    ['becomes', 'modified', ['removed 1 file', 'added 1 mode']],
    ['empty', 'added', []],
    ['gone', 'deleted', ['removed 1 x']],
    ['mode', 'modified', '100644 to 100755'],
    ['new\nline', 'renamed', 'old'],
    ['z.bin', 'added', 'other'],
  ]);
});
