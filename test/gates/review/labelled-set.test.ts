import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, expect, test } from 'vitest';
import { importCases } from '../../../src/gates/review/eval/import.ts';
import { type Case, filesAfter, readSet } from '../../../src/gates/review/eval/set.ts';
import { changedLines, diffBetween } from '../../../src/services/git/diff.ts';
import { Git } from '../../../src/services/git/git.ts';
import { entriesOf } from '../../../src/services/git/trees.ts';
import { findProgram, need } from '../../support/needs.ts';
import { ROOT } from '../../support/plimsoll.ts';
import { cleanEnvironment, type Files, Repo, scratchFolder } from '../../support/repo.ts';

const cases = await readSet(join(ROOT, 'labelled-set'));
const scratch = await scratchFolder();
afterAll(() => rm(scratch, { recursive: true }));

let folders = 0;
async function folderOf(files: Files) {
  const folder = new Repo(join(scratch, String(folders++)));
  await folder.write(files);
  return folder.dir;
}

async function prove({ proof }: Case, files: Files) {
  const options = { cwd: await folderOf(files), env: cleanEnvironment(scratch), extendEnv: false, reject: false };
  return execa('bash', ['-c', String(proof?.run)], { ...options, input: proof?.script });
}

test('the set has 30 defective and 10 clean cases, both kinds in each of three languages', () => {
  const kinds = (defective: boolean) =>
    cases.filter(({ label }) => !!label === defective).map(({ name }) => name.slice(0, 2));
  expect([kinds(true).length, kinds(false).length]).toEqual([30, 10]);
  for (const defective of [true, false]) expect([...new Set(kinds(defective))]).toEqual(['js', 'py', 'sh']);
});

test.for(cases)('$name: its proof passes without a defect, and fails an assertion with one', async (one, context) => {
  if (one.name.startsWith('py-')) need(context, findProgram('python3'), 'python3');
  const files = filesAfter(one);
  const { defect } = one;
  const fixed = defect && { [defect.file]: String(files[defect.file]).replace(defect.code, () => String(defect.fix)) };
  const sound = await prove(one, { ...files, ...fixed });
  expect(sound.exitCode, sound.stderr).toBe(0);
  if (defect)
    expect(await prove(one, files)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('AssertionError') });
});

test("a case's commit holds its files and nothing else, and its defect is on a line that the diff adds", async () => {
  const repo = await Repo.create(join(scratch, 'repo'), { 'own.txt': 'own\n' });
  const git = new Git(repo.dir, repo.env);
  const imported = await importCases(git, cases);
  for (const [index, { commit, mergeBase, label, name }] of imported.cases.entries()) {
    const paths = (await entriesOf(git, commit)).map(({ path }) => path);
    expect(paths).toEqual(Object.keys(filesAfter(cases[index] as Case)).sort());
    if (!label) continue;
    const file = (await diffBetween(git, mergeBase, commit)).filter(({ path }) => path === label.file);
    expect(file.flatMap(changedLines), name).toContainEqual(
      expect.objectContaining({ side: 'added', line: label.lines[0] }),
    );
  }
  expect((await importCases(git, cases)).tip).not.toBe(imported.tip);
  expect([await repo.git('status', '--short'), await repo.git('rev-list', '--all', '--count')]).toEqual(['', '1']);
});

test('a case reads the same with CRLF and a BOM, and its label covers each line of the code', async () => {
  const text = '\ufeffAfter:\n  "é a.js": |\n    a\n    b\n    c\ndefect:\n  file: é a.js\n  code: |\n    b\n    c\n';
  const folder = await folderOf({ 'One.YML': text.replaceAll('\n', '\r\n'), 'notes.md': '' });
  expect(await readSet(folder, 'one')).toMatchObject([{ name: 'One', label: { file: 'é a.js', lines: [2, 3] } }]);
});

test.each([
  ['', /a\.yaml:1: the case changes nothing/],
  ['after: { a: x }\ndefcet: {}', /a\.yaml:2: unknown key 'defcet'.*'defect'/],
  ['after: { ../a: x }', /must be a plain relative path/],
  ['after: { .git/config: x }', /must be a plain relative path/],
  ['after: { a: x x }\ndefect: { file: a, code: x }', /a\.yaml:2: .*exactly once in 'a'/],
  ['before: { b: x }\nafter: { a: y }\ndefect: { file: b, code: x }', /must be a changed file/],
  [`after: { a: ${'x'.repeat(1024 * 1024)} }`, /at most 1 MB/],
])('a bad case is refused with its place and cause (%#)', async (text, reason) => {
  await expect(readSet(await folderOf({ 'a.yaml': text }))).rejects.toThrow(reason);
});

test('a set that is missing, too large or not matched is refused', async () => {
  await expect(readSet(join(scratch, 'none'))).rejects.toThrow('is not a folder of cases');
  const many = await folderOf(
    Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`${n}.yaml`, 'after: { a: x }'])),
  );
  await expect(readSet(many)).rejects.toThrow('over the limit of 100');
  await expect(readSet(many, 'x*')).rejects.toThrow('No case matches');
});
