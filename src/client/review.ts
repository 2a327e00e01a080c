/** From what a person asked for to the request of a review, or of an evaluation. */
import { resolve } from 'node:path';
import type { Subject } from '../domain/subject.ts';
import { short } from '../domain/text.ts';
import type { EvalOptions } from '../gates/review/eval/steps.ts';
import { panelOf } from '../gates/review/panels.ts';
import {
  type FoundPull,
  fetchPull,
  nothingToReview,
  pullNamed,
  pullOfBranch,
  type ReviewOptions,
} from '../gates/review/scope.ts';
import { loadRules } from '../policy/sources.ts';
import { statusOf } from '../services/git/status.ts';
import { type Asked, draftGate } from './drafts.ts';
import type { Session } from './session.ts';
import type { Draft } from './start.ts';

const OPTIONAL = { policy: true, commits: true };

export interface AskedReview extends Pick<ReviewOptions, 'panel' | 'post' | 'local'>, Pick<Asked, 'base' | 'agent'> {
  /** A number or an address. */
  pull?: string;
}

/** The pull request given, else the branch's open one, else the working tree, else the branch's commits. */
export async function draftReview(session: Session, asked: AskedReview): Promise<Draft> {
  const { git, head } = await session.checkout();
  const { post, base, agent } = asked;
  const named = asked.pull === undefined ? undefined : await pullNamed(git, asked.pull);
  const own = named || asked.local || head.branch === null ? {} : await pullOfBranch(git, head.branch);
  const pull = named ?? own.pull;

  const draft = pull
    ? await draftPull(session, pull, asked)
    : await draftGate(session, 'review', {}, { base, agent, optional: OPTIONAL, workingTree: true });
  const { subject } = draft;
  if (subject.commitsAhead === 0) throw nothingToReview(subject, pull);
  const notes = [
    own.note,
    post && !pull && 'There is no pull request to post on, so the comment is only printed.',
    pull && `This reviews ${pull.url}, at ${short(subject.commit)}.`,
    own.pull && (await differs(session, subject)) && 'Your checkout differs from that. To review it, add --local.',
  ].filter((note) => typeof note === 'string');
  const options: ReviewOptions = {
    panel: await panelName(session, subject, asked.panel),
    pull: pull && { repo: pull.repo, number: pull.number, url: pull.url },
    local: asked.local,
    post,
    notes,
  };
  return { ...draft, options };
}

/** Imports a labelled set into git's object store, where the steps of a review can read it. */
export async function draftEval(
  session: Session,
  asked: Pick<AskedReview, 'panel' | 'agent'> & { set?: string; only?: string },
): Promise<Draft> {
  const { git, head } = await session.checkout();
  const { readSet, SHIPPED_SET } = await import('../gates/review/eval/set.ts');
  const { importCases } = await import('../gates/review/eval/import.ts');
  const draft = await draftGate(session, 'eval', {}, { agent: asked.agent, optional: OPTIONAL });
  const panel = await panelName(session, draft.subject, asked.panel);
  const set = await readSet(asked.set === undefined ? SHIPPED_SET : resolve(session.cwd, asked.set), asked.only);
  const { cases, tip } = await importCases(git, set);
  const subject = { ...underRulesOf(head.commit, draft.subject), commit: tip, mergeBase: tip };
  return { ...draft, subject, options: { panel, cases } satisfies EvalOptions };
}

async function draftPull(session: Session, pull: FoundPull, asked: AskedReview): Promise<Draft> {
  const { git, head } = await session.checkout();
  const { commit, baseTip } = await fetchPull(git, pull);
  // The run is listed under the branch that it was asked from, where `resume` and `approve` look for it.
  const scope = {
    at: { commit, branch: head.branch },
    base: asked.base ?? pull.base,
    agent: asked.agent,
    optional: OPTIONAL,
  };
  const draft = await draftGate(session, 'review', {}, scope);
  const subject = underRulesOf(head.commit, draft.subject);
  if (asked.base !== undefined) return { ...draft, subject };
  // The target is the branch as GitHub has it. A local one of that name may be behind, or ahead.
  const mergeBase = await git.text(['merge-base', baseTip, commit]);
  const commitsAhead = Number(await git.text(['rev-list', '--count', `${baseTip}..${commit}`]));
  return { ...draft, subject: { ...subject, mergeBase, commitsAhead } };
}

/** A policy that is only in the checkout points at the checkout's scripts, and never at those of a stranger's commit. */
function underRulesOf(commit: string, subject: Subject): Subject {
  const { policy } = subject;
  return policy?.commit === null ? { ...subject, policy: { ...policy, commit } } : subject;
}

async function panelName(session: Session, subject: Subject, asked?: string): Promise<string | undefined> {
  if (asked === undefined) return undefined;
  const { policy } = await loadRules((await session.checkout()).git, subject);
  return panelOf(policy.review, asked).name;
}

async function differs(session: Session, { commit }: Subject): Promise<boolean> {
  const { head, changed } = await statusOf((await session.checkout()).git, { untracked: false });
  return head !== commit || changed.length > 0;
}
