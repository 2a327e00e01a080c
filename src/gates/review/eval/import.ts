import { randomUUID } from 'node:crypto';
import type { Git } from '../../../services/git/git.ts';
import { type Case, filesAfter } from './set.ts';
import type { Imported } from './steps.ts';

/** Only for the import. With no ref, the commits stay out of `git log --all`, and git cleans them up in time. */
const REF = 'refs/plimsoll/eval';

/**
 * Each case as two commits that hold its files and nothing else: no name, label or proof. The tip is unlike any other,
 * so that `resume` takes over the replies of this evaluation alone, and never those of one with another model.
 */
export async function importCases(git: Git, cases: readonly Case[]): Promise<{ cases: Imported[]; tip: string }> {
  const trees = cases.flatMap((one) => [one.before, filesAfter(one)]);
  const stream = [...trees.map((files, index) => commit(index + 1, files)), commit(trees.length + 1, {}, randomUUID())];
  const commits = (await git.text(['fast-import', '--quiet', '--force'], stream.join(''))).split('\n');
  await git.attempt(['update-ref', '-d', REF]);
  return {
    cases: cases.map(({ name, label }, index) => ({
      name,
      label,
      mergeBase: String(commits[2 * index]),
      commit: String(commits[2 * index + 1]),
    })),
    tip: String(commits.at(-1)),
  };
}

/** In the language of git fast-import, which answers `get-mark` with the commit's id. */
function commit(mark: number, files: Record<string, string>, message = 'A case'): string {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}`;
  const lines = [
    `commit ${REF}`,
    `mark :${mark}`,
    'committer Plimsoll <plimsoll@localhost> 946684800 +0000',
    data(message),
    'deleteall',
    ...Object.entries(files).flatMap(([path, text]) => [`M 100644 inline ${JSON.stringify(path)}`, data(text)]),
    '',
    `get-mark :${mark}`,
  ];
  return `${lines.join('\n')}\n`;
}
