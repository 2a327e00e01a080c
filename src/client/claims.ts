import { stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { Refusal } from '../domain/errors.ts';
import type { ClaimsOptions } from '../domain/request.ts';
import { isInside, resolveLinks, unlessMissing } from '../services/disk.ts';
import { type Asked, draftGate } from './drafts.ts';
import { look } from './follow.ts';
import { storeInput } from './inputs.ts';
import type { Session } from './session.ts';
import type { Draft } from './start.ts';

/** `documents` are paths from the caller's folder, and `fix` is a run. */
export async function draftClaims(
  session: Session,
  { documents, fix, withoutAgent }: { documents: string[]; fix?: string; withoutAgent?: boolean },
  asked: Asked,
): Promise<Draft> {
  if (fix !== undefined && documents.length > 0)
    throw new Refusal('--fix repairs the documents of the run that it names, so name no others.');
  const options: ClaimsOptions = {
    alone: true,
    withoutAgent,
    documents: documents.length > 0 ? await Promise.all(documents.map((path) => documentAt(session, path))) : undefined,
    fix: fix === undefined ? undefined : { run: fix, report: await reportOf(session, fix) },
  };
  const optional = { policy: true, commits: true, base: true };
  return draftGate(session, 'claims', options, { ...asked, optional, workingTree: true });
}

/** A file that no commit can hold, such as an agent's summary in a temp folder, goes through the artifact store. */
async function documentAt(session: Session, given: string): Promise<{ file: string; stored?: string }> {
  if (given === '-') return { file: 'stdin', stored: await storeInput(session, given, 'the document') };
  const { git } = await session.checkout();
  const absolute = resolve(session.cwd, given);
  if (!(await unlessMissing(stat(absolute)))) throw new Refusal(`There is no document ${given}. Check its path.`);
  const path = join(await resolveLinks(dirname(absolute)), basename(absolute));
  if (!isInside(path, git.dir)) return { file: given, stored: await storeInput(session, given, 'the document') };
  const file = relative(git.dir, path);
  const seen = await git.fields(['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', file || '.']);
  return seen.length > 0 ? { file } : { file, stored: await storeInput(session, given, 'the document') };
}

/** From the run's history, never from its exported copy. A run of verify has its claims gate's. */
async function reportOf(session: Session, run: string): Promise<string> {
  const { gate, detail } = await look(session, run);
  const { artifact, report } = ((gate === 'claims' ? detail : detail.claims) ?? {}) as Record<string, unknown>;
  if (artifact === 'investigation_report' && typeof report === 'string') return report;
  throw new Refusal(`Run ${run} has no finished report on claims to repair from.`, 'plimsoll claims');
}
