import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { issueFor } from '../../domain/issue.ts';
import type { Flag } from '../../domain/result.ts';
import { decodeText } from '../../domain/text.ts';
import { namesIn } from '../../services/disk.ts';
import type { Context } from '../context.ts';
import { flag } from '../flags.ts';

const FOLDER = '.pk-work';
const MOST = 200;

/** Each line that the implementer left in `.pk-work/<ISSUE>.flags`. Naming another issue does not hide the branch's. */
export async function workFlags({ checkout, issue, subject, policy, masker }: Context): Promise<Flag[]> {
  const issues = [issue, issueFor(subject, { prefix: policy.issuePrefix })];
  const wanted = issues.map((id) => `${id}.flags`.toLowerCase());
  const files = (await namesIn(join(checkout, FOLDER))).filter((name) => wanted.includes(name.toLowerCase()));
  const texts = await Promise.all(files.map(async (name) => decodeText(await readFile(join(checkout, FOLDER, name)))));
  const lines = (await masker.text(texts.join('\n')))
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const flags = lines.slice(0, MOST).map((line) => flag('work-marker', line, line));
  const rest = lines.slice(MOST);
  if (rest.length === 0) return flags;
  return [...flags, flag('work-marker', `${rest.length} more lines in ${FOLDER}/${files.join(', ')}`, rest)];
}
