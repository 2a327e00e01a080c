/** A labelled set is a folder with one YAML file for each case. */
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import picomatch from 'picomatch';
import * as z from 'zod';
import { Refusal } from '../../../domain/errors.ts';
import { decodeText } from '../../../domain/text.ts';
import { located, quoted, refusalAt } from '../../../policy/draft.ts';
import { validate } from '../../../policy/validate.ts';
import { readYaml } from '../../../policy/yaml.ts';
import { namesIn } from '../../../services/disk.ts';

/** The build puts the set beside the bundle that this code ends up in. */
export const SHIPPED_SET = fileURLToPath(new URL('labelled-set', import.meta.url));

const MOST_CASES = 100;
const MOST_BYTES = 1024 * 1024;

const path = z
  .string()
  .refine(
    (name) => !/\p{Cc}/u.test(name) && name.split('/').every((part) => !/^(\.{0,2}|\.git)$/i.test(part)),
    'must be a plain relative path, such as src/a.js',
  );

const caseSchema = z.strictObject({
  before: z.record(path, z.string()).default({}),
  /** Only the files that change. */
  after: z.record(path, z.string()).default({}),
  deleted: z.array(path).default([]),
  /** Absent from a clean case. */
  defect: z
    .strictObject({
      file: path,
      code: z.string().min(1, 'must not be empty'),
      why: z.string().optional(),
      fix: z.string().optional(),
    })
    .optional(),
  /** For whoever doubts the label. `eval` neither runs it nor shows it to anyone. */
  proof: z.strictObject({ run: z.string(), script: z.string() }).optional(),
});

export interface Label {
  file: string;
  /** The first and last line of the defect, after the change. */
  lines: [number, number];
}

export interface Case extends z.output<typeof caseSchema> {
  name: string;
  label: Label | null;
}

export async function readSet(folder: string, only = '*'): Promise<Case[]> {
  const nameOf = (file: string): string => file.replace(/\.ya?ml$/i, '');
  const all = (await namesIn(folder)).filter((file) => nameOf(file) !== file);
  if (all.length === 0) throw new Refusal(`${folder} is not a folder of cases. It needs one .yaml file for each.`);
  const files = all.filter((file) => picomatch.isMatch(nameOf(file), only || '*', { nocase: true }));
  if (files.length === 0)
    throw new Refusal(`No case matches ${quoted(only)}. They have names such as ${quoted(nameOf(all[0] ?? ''))}.`);
  if (files.length > MOST_CASES)
    throw new Refusal(`${files.length} cases are over the limit of ${MOST_CASES}. Choose some with --only.`);
  const cases: Case[] = [];
  for (const file of files) cases.push({ name: nameOf(file), ...(await readCase(join(folder, file))) });
  return cases;
}

/** All the files after the change. */
export function filesAfter({ before, after, deleted }: Pick<Case, 'before' | 'after' | 'deleted'>): Case['after'] {
  return Object.fromEntries(Object.entries({ ...before, ...after }).filter(([name]) => !deleted.includes(name)));
}

async function readCase(file: string): Promise<Omit<Case, 'name'>> {
  const stats = await stat(file);
  if (!stats.isFile() || stats.size > MOST_BYTES)
    throw new Refusal(located(file, 1, 'a case must be a file of at most 1 MB.'));
  const draft = readYaml(file, decodeText(await readFile(file)), caseSchema);
  const written = validate({ ...draft, value: draft.value ?? {} }, caseSchema);
  const { before, defect } = written;
  const after = filesAfter(written);
  if (Object.keys({ ...before, ...after }).every((name) => before[name] === after[name]))
    throw refusalAt(draft, ['after'], "the case changes nothing. Put the changed files under 'after'.");
  if (!defect) return { ...written, label: null };

  const [lead = '', ...rest] = (after[defect.file] ?? '').split(defect.code);
  if (rest.length !== 1 || after[defect.file] === before[defect.file]) {
    const cure = `'defect.code' must stand exactly once in ${quoted(defect.file)}, which must be a changed file.`;
    throw refusalAt(draft, ['defect', 'code'], cure);
  }
  const first = lead.split('\n').length;
  return {
    ...written,
    label: { file: defect.file, lines: [first, first + defect.code.trimEnd().split('\n').length - 1] },
  };
}
