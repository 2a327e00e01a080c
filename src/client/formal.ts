import { Refusal } from '../domain/errors.ts';
import type { FormalOptions } from '../domain/request.ts';
import { clip, oneLine } from '../domain/text.ts';
import { type Asked, draftGate } from './drafts.ts';
import type { Session } from './session.ts';
import type { Draft } from './start.ts';

/** `downgrade` is the reason here. The gate needs no policy, and can re-check the trunk itself. */
export async function draftFormal(
  session: Session,
  { slug, downgrade, approved }: Omit<FormalOptions, 'downgrade'> & { downgrade?: string },
  asked: Asked,
): Promise<Draft> {
  const options: FormalOptions = { slug };
  if (approved !== undefined) {
    options.approved = await (await session.checkout()).git.commitOf(approved);
    if (!options.approved)
      throw new Refusal(`--approved needs a commit, and there is none named ${oneLine(approved)}.`);
  }
  if (downgrade !== undefined) {
    if (!slug)
      throw new Refusal('A downgrade is for one spec. Give its slug.', 'plimsoll formal SLUG --downgrade REASON');
    if (!oneLine(downgrade))
      throw new Refusal('Say why, after --downgrade: it goes into the report and the pull request.');
    const { createMasker } = await import('../services/secrets.ts');
    const reason = clip(oneLine(await createMasker(session.env).text(downgrade)), 2000);
    options.downgrade = { reason, by: await session.person() };
  }
  return draftGate(session, 'formal', options, { ...asked, optional: { policy: true, commits: true } });
}
