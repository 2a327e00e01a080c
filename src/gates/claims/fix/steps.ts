/** The steps of `--fix`. They act on one earlier report, and look at no code. */
import { access, constants, lstat, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf, Refusal } from '../../../domain/errors.ts';
import type { ClaimsOptions } from '../../../domain/request.ts';
import { count, decodeText } from '../../../domain/text.ts';
import { sha256 } from '../../../services/digest.ts';
import { confined, unlessMissing, writeWhole } from '../../../services/disk.ts';
import { statusOf } from '../../../services/git/status.ts';
import type { Context } from '../../context.ts';
import { type Handed, handOn, type Item, onDossier, open } from '../dossier.ts';
import { ASSUMPTIONS, type Ending, type Report } from '../report.ts';
import { applyEdits, type Edit, editFor } from './edits.ts';

const MOST_LISTED = 200;

interface ActionLog {
  source: string;
  /** `before` and `after` are in the artifact store, byte for byte. */
  rewrites: { file: string; before: string; after: string; edits: Edit[] }[];
  left: { item: Item; why: string }[];
  /** The paths that git newly reports as changed. */
  touched: string[];
  /** These reach the result even if a later step blocks the run. */
  limitations: string[];
}

export async function orientFix(context: Context, fix: NonNullable<ClaimsOptions['fix']>): Promise<Handed> {
  const { artifacts, subject } = context;
  const report = await open<Report>(context, fix.report);
  if (report.repository !== subject.repository.id)
    throw new Refusal(`Run ${fix.run} was about another repository.`, 'plimsoll claims');
  const limitations = [`Only what run ${fix.run} found is repaired. The code is not read again.`];
  const log: ActionLog = { source: fix.run, rewrites: [], left: [], touched: [], limitations };

  for (const { file, digest, committed } of report.documents) {
    const items = report.items.filter((item) => item.file === file);
    const wrong = items.filter(({ observation }) => observation?.verdict === 'contradicted');
    if (wrong.length === 0) continue;
    const bytes = committed ? await bytesOf(context, file) : undefined;
    if (committed && (!bytes || sha256(decodeText(bytes)) !== digest))
      throw new Refusal(
        `${file} has changed since run ${fix.run}, so nothing was repaired. Check it again.`,
        'plimsoll claims',
      );

    const text = bytes?.toString() ?? '';
    const barred = !bytes
      ? 'the document is not in the repository'
      : !bytes.equals(Buffer.from(text)) && 'the document is not UTF-8';
    const edits: Edit[] = [];
    for (const item of wrong) {
      const edit =
        barred ||
        editFor(
          item,
          items.filter(({ line }) => line === item.line),
          text,
        );
      if (typeof edit === 'string') log.left.push({ item, why: edit });
      else edits.push(edit);
    }
    if (edits.length > 0)
      log.rewrites.push({
        file,
        before: await artifacts.put(text),
        after: await artifacts.put(applyEdits(text, edits)),
        edits,
      });
  }
  return handOn(context, log, {
    reason: `${count(repairsIn(log), 'repair')} to make, from run ${fix.run}`,
    objections: [],
  });
}

export const checkWritable = onDossier<ActionLog>(async ({ rewrites }, { checkout }) => {
  const problems = rewrites.map(async ({ file }) => {
    const path = await confined(checkout, file);
    const writable = Promise.all([path, dirname(path)].map((one) => access(one, constants.W_OK)));
    return writable.then(
      () => [],
      (error: unknown) => `${file} cannot be written: ${messageOf(error)}`,
    );
  });
  return {
    reason: `${count(rewrites.length, 'document')} can be written`,
    objections: (await Promise.all(problems)).flat(),
  };
});

export const rewriteDocuments = onDossier<ActionLog>(async (log, context) => {
  const { git, checkout, artifacts } = context;
  const unclean = async (): Promise<string[]> => {
    const { changed, untracked } = await statusOf(git, { untracked: true });
    return [...changed, ...untracked];
  };
  const already = new Set(await unclean());
  const objections: string[] = [];
  for (const { file, before, after } of log.rewrites) {
    log.limitations.push(`The earlier ${file} is kept at ${artifacts.locate(before)}`);
    const now = await digestOf(context, file);
    const path = await confined(checkout, file);
    if (now === before)
      await writeWhole(path, await artifacts.get(after), { mode: (await lstat(path)).mode, sync: true });
    // An attempt that was cut short may have written it.
    else if (now !== after) objections.push(`${file} changed while it was being repaired, and was left alone`);
  }
  log.touched = (await unclean()).filter((path) => !already.has(path));
  return { reason: `${count(log.rewrites.length, 'document')} rewritten`, objections };
});

export const checkFixConduct = onDossier<ActionLog>(({ rewrites, touched }) => ({
  reason: 'only the documents changed',
  objections: touched
    .filter((path) => !rewrites.some(({ file }) => file === path.normalize('NFC')))
    .map((path) => `${path} changed during the repair, and is not one of its documents`),
}));

export const readBack = onDossier<ActionLog>(async ({ rewrites }, context) => {
  const objections: string[] = [];
  for (const { file, after } of rewrites) {
    if ((await digestOf(context, file)) !== after) objections.push(`${file} does not read back as written`);
  }
  return { reason: 'each document reads back as written', objections };
});

/** The log is the dossier itself. Both versions of each document must be in the store for it to be whole. */
export const keepActionLog = onDossier<ActionLog>(async (log, { artifacts }) => {
  for (const { before, after } of log.rewrites) await Promise.all([artifacts.get(before), artifacts.get(after)]);
  return { reason: `one log of ${count(repairsIn(log), 'repair')}`, objections: [] };
});

export async function concludeFix(context: Context, input: { dossier: string }): Promise<Ending> {
  const log = await open<ActionLog>(context, input.dossier);
  const left = log.left.slice(0, MOST_LISTED);
  const repairs = log.rewrites
    .flatMap(({ file, edits }) => edits.map((edit) => ({ file, ...edit })))
    .slice(0, MOST_LISTED);
  const kept = Object.fromEntries(log.rewrites.map(({ file, before }) => [file, context.artifacts.locate(before)]));
  const { limitations } = log;
  return {
    status: left.length > 0 ? 'fail' : 'pass',
    reason: `${repairsIn(log)} repaired, ${log.left.length} left for a person`,
    next: 'plimsoll claims',
    findings: [
      ...left.map(({ item: { file, line, observation }, why }) => ({
        rule: 'claims#not-repaired',
        severity: 'blocking' as const,
        ...{ file, line, message: `${observation?.evidence}. Not repaired: ${why}.` },
      })),
      ...repairs.map(({ file, line, from, to }) => ({
        rule: 'claims#repaired',
        severity: 'note' as const,
        ...{ file, line, message: `${from} is now ${to}.` },
      })),
    ],
    notes: limitations,
    detail: {
      artifact: 'action_log',
      source: log.source,
      claims: left.map(({ item: { file, line, text, observation } }) => ({ file, line, text, ...observation })),
      ...{ repairs, kept, assumptions: ASSUMPTIONS, limitations },
    },
  };
}

function repairsIn({ rewrites }: ActionLog): number {
  return rewrites.flatMap(({ edits }) => edits).length;
}

/** Undefined unless it is a plain file: a link could lead anywhere. */
async function bytesOf({ checkout }: Context, file: string): Promise<Buffer | undefined> {
  const path = await confined(checkout, file);
  return (await unlessMissing(lstat(path)))?.isFile() ? readFile(path) : undefined;
}

async function digestOf(context: Context, file: string): Promise<string | undefined> {
  const bytes = await bytesOf(context, file);
  return bytes && sha256(bytes.toString());
}
