import { join } from 'node:path';
import { type Change, touchedPaths } from '../../domain/files.ts';
import { issueFor } from '../../domain/issue.ts';
import type { Flag } from '../../domain/result.ts';
import { namesIn } from '../../services/disk.ts';
import { filesAt, workingFiles } from '../../services/git/trees.ts';
import type { Context } from '../context.ts';
import { flag } from '../flags.ts';

const FOLDER = '.pk-work';
const MOST = 200;

/**
 * Each line that the implementer left in `.pk-work/<ISSUE>.flags`, in the checkout or in the commit.
 * Naming another issue does not hide the branch's.
 */
export async function workFlags(
  { git, issue, subject, policy, masker }: Context,
  changes: readonly Change[],
): Promise<Flag[]> {
  const issues = [issue, issueFor(subject, { prefix: policy.issuePrefix })];
  const wanted = (path: string): boolean =>
    issues.some((id) => path.toLowerCase() === `${FOLDER}/${id}.flags`.toLowerCase());
  const onDisk = (await namesIn(join(git.dir, FOLDER))).map((name) => `${FOLDER}/${name}`);
  const texts = await Promise.all([
    ...onDisk.filter(wanted).map((path) => workingFiles(git).read(path)),
    ...touchedPaths(changes)
      .filter(wanted)
      .map((path) => filesAt(git, subject.commit).read(path)),
  ]);
  const lines = (await masker.text(texts.join('\n')))
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const flags = lines.slice(0, MOST).map((line) => flag('work-marker', line, line));
  const rest = lines.slice(MOST);
  if (rest.length === 0) return flags;
  return [...flags, flag('work-marker', `${rest.length} more lines in ${FOLDER}`, rest)];
}
