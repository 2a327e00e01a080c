import { resolve } from 'node:path';
import { Refusal } from '../domain/errors.ts';
import type { Result } from '../domain/result.ts';
import type { Subject } from '../domain/subject.ts';
import { type Notch, ratchet } from '../gates/adherence/ratchet.ts';
import type { AdherenceOptions } from '../gates/adherence/verdict.ts';
import { matcher } from '../policy/paths.ts';
import { resolveSubject } from '../policy/subject.ts';
import { type Git, openCheckout } from '../services/git/git.ts';
import { Refs } from '../services/git/refs.ts';
import { filesAt } from '../services/git/trees.ts';
import { type Asked, draftGate } from './drafts.ts';
import { runsOf } from './runs.ts';
import { Session } from './session.ts';
import type { Draft } from './start.ts';

const OPTIONAL = { policy: true, commits: true };

export interface AdherenceAsked extends Pick<AdherenceOptions, 'semantic' | 'fileTickets' | 'label'> {
  branch?: string;
  /** Both from the caller's folder. */
  worktree?: string;
  trace?: string;
}

export async function draftAdherence(
  session: Session,
  { branch, worktree, trace, semantic, fileTickets, label }: AdherenceAsked,
  asked: Asked,
): Promise<Draft> {
  const there = worktree === undefined ? session : await sessionIn(session, worktree);
  const at = branch === undefined ? undefined : await tipOf((await there.checkout()).git, branch);
  const options: AdherenceOptions = {
    trace: trace === undefined ? undefined : { path: resolve(session.cwd, trace), given: trace },
    inWorktree: worktree !== undefined,
    semantic,
    fileTickets,
    label,
  };
  return draftGate(there, 'adherence', options, { ...asked, at, optional: OPTIONAL });
}

/** The rules that past runs needed a model for, and that are still written down: on the trunk, or on this branch. */
export async function rulesNeedingModel(session: Session): Promise<Notch[]> {
  const [{ git, head }, { discoverRules }, { sectionsOf }] = await Promise.all([
    session.checkout(),
    import('../gates/adherence/rules/discover.ts'),
    import('../gates/adherence/rules/sections.ts'),
  ]);
  const runs: Result[] = [];
  for await (const run of runsOf(session)) if (run.gate === 'adherence') runs.push(run);
  if (runs.length === 0) return [];
  const { subject, policy } = await resolveSubject(git, head, { optional: OPTIONAL });
  const [here, trunk] = [filesAt(git, subject.commit), filesAt(git, subject.trunkCommit)];
  const { files } = await discoverRules(here, trunk, matcher(policy.adherence.notRules));
  const written = new Set(sectionsOf(files).map(({ id }) => id));
  return ratchet(runs).filter(({ rule }) => written.has(rule));
}

async function sessionIn({ cwd, env }: Session, worktree: string): Promise<Session> {
  const folder = resolve(cwd, worktree);
  await openCheckout(folder, env).catch((error: unknown) => {
    throw error instanceof Refusal
      ? new Refusal(`--worktree ${worktree} is no git checkout.`, 'git worktree list')
      : error;
  });
  return Session.open({ cwd: folder, env });
}

/** A local branch, else a remote's, else any commit. `origin/work` is the remote's, whatever the local one holds. */
async function tipOf(git: Git, name: string): Promise<Pick<Subject, 'commit' | 'branch'>> {
  const refs = await Refs.read(git);
  const branch = refs.branchNamed(name);
  const commit = refs.local(name) ?? refs.tracking(name) ?? (await git.commitOf(name));
  if (!commit) throw new Refusal(`There is no branch "${name}" here. Check its name, or fetch it.`, 'git branch --all');
  return { commit, branch: branch !== name || refs.tip(name) ? branch : null };
}
