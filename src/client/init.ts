import { Refusal } from '../domain/errors.ts';
import type { Proposal } from '../init/propose.ts';
import { isPolicyFile, policyAt } from '../policy/sources.ts';
import { namesIn } from '../services/disk.ts';
import { Refs } from '../services/git/refs.ts';
import { workingFiles } from '../services/git/trees.ts';
import type { Session } from './session.ts';

export interface Proposed extends Proposal {
  root: string;
  trunk: string;
}

/** A policy for a repository that has none. `wantsReports` is asked only once that is known. */
export async function proposeFor(
  session: Session,
  base: string | undefined,
  wantsReports: () => Promise<boolean>,
): Promise<Proposed> {
  const { git, head } = await session.checkout();
  const existing = (await namesIn(git.dir)).find(isPolicyFile);
  if (existing)
    throw new Refusal(
      `${existing} is already here, and init never overwrites. Edit it, or move it away first.`,
      'plimsoll check',
    );
  const refs = await Refs.read(git);
  const trunk = base === undefined ? (refs.defaultBranch ?? head.branch ?? 'main') : refs.branchNamed(base);
  const tip = refs.tip(trunk);
  const onTrunk = tip && (await policyAt(git, tip));
  if (onTrunk)
    throw new Refusal(`${trunk} already has ${onTrunk.source.file}, which is the one that counts.`, 'plimsoll verify');

  const { proposePolicy } = await import('../init/propose.ts');
  const options = { base: trunk === refs.defaultBranch ? undefined : trunk, reports: await wantsReports() };
  return { ...(await proposePolicy(workingFiles(git), options)), root: git.dir, trunk };
}
