/** Gathers the facts that the pure `clearance` decides on. */
import { stands } from '../agents/anchors.ts';
import { actionableIn, type Clearance, clearance, type Grounds, type Obstacle } from '../domain/clearance.ts';
import { Refusal } from '../domain/errors.ts';
import type { Change } from '../domain/files.ts';
import { commitNamedIn, isGenerated } from '../domain/generated.ts';
import { branchRecord, commitRecord, type Entry, verdictsIn } from '../domain/record.ts';
import type { Subject } from '../domain/subject.ts';
import { count, short } from '../domain/text.ts';
import { reportFolders } from '../policy/paths.ts';
import { securityCategories } from '../policy/sources.ts';
import { resolveSubject } from '../policy/subject.ts';
import { changesBetween, filesAt } from '../services/git/trees.ts';
import type { Context } from './context.ts';

/** How many commits back to look, for reports committed on top of a pass and for the last pass before this commit. */
const LOOK_BACK = 20;

export interface Asking {
  /** Default: the run's own. */
  commit?: string;
  base?: string;
  waived?: string[];
}

/** Under the policy as it is now, which after a long hold may not be the one that the run began with. */
export async function askClearance(context: Context, asking: Asking = {}): Promise<Clearance> {
  const subject = await subjectToday(context, asking);
  const [own, branch] = await Promise.all([
    recordOf(context, subject.commit),
    context.readRecord(branchRecord(subject)),
  ]);
  const record = [...own, ...branch.filter((entry) => entry.kind === 'acceptance')];
  const armed = (await securityCategories(context.git, subject, context.policy)) !== undefined;
  const answer = clearance(subject, record, {
    run: context.run,
    required: armed ? ['verify', 'security'] : ['verify'],
    waived: asking.waived,
    unfixed: await unfixedIn(context, subject, record),
  });
  return answer.state === 'unjudged' && verdictsIn(own).length === 0
    ? lastPassBefore(context, subject, answer)
    : answer;
}

/** Every write to the outside starts here, on every attempt. */
export async function requireClearance(context: Context, verb: string, asking: Asking = {}): Promise<Grounds> {
  const answer = await askClearance(context, asking);
  if (answer.state === 'cleared') return answer;
  const obstacle =
    'reason' in answer ? answer : { reason: 'it has flags that nobody has accepted', next: 'plimsoll ship' };
  throw refusalFor(obstacle, verb, asking.commit ?? context.subject.commit);
}

export function refusalFor({ reason, next }: Omit<Obstacle, 'state'>, verb: string, commit: string): Refusal {
  return new Refusal(`Cannot ${verb} ${short(commit)}: ${reason}.`, next);
}

async function unfixedIn({ git }: Context, { commit }: Subject, record: readonly Entry[]): Promise<string[]> {
  const files = filesAt(git, commit);
  const keys = actionableIn(record).map(async ({ key, code }) => (code && (await stands(code, files)) ? key : []));
  return (await Promise.all(keys)).flat();
}

async function subjectToday({ git, subject }: Context, asking: Asking): Promise<Subject> {
  const head = { ...subject, commit: asking.commit ?? subject.commit };
  const scope = { base: asking.base ?? subject.base, policy: 'readable', optional: { policy: true } } as const;
  const { subject: today } = await resolveSubject(git, head, scope);
  // While the trunk has no policy, the checkout may since have moved to a branch with another, or none.
  return !today.policy?.commit && !subject.policy?.commit ? { ...today, policy: subject.policy } : today;
}

/** A commit that adds only our own reports, byte for byte, stands on its parent's record. */
export async function recordOf(context: Context, commit: string, depth = 0): Promise<Entry[]> {
  const own = await context.readRecord(commitRecord({ ...context.subject, commit }));
  const [parent, ...others] = (await context.git.text(['rev-parse', `${commit}^@`])).split('\n');
  if (!parent || others.length > 0 || depth >= LOOK_BACK) return own;
  const changes = await changesBetween(context.git, parent, commit);
  const paths = changes.flatMap(({ path, from }) => [path, from ?? path]);
  if (paths.length === 0 || !paths.every((path) => isGenerated(path, reportFolders(context.policy)))) return own;
  const inherited = await recordOf(context, parent, depth + 1);
  return (await wereGenerated(context, changes, inherited)) ? [...inherited, ...own] : own;
}

async function wereGenerated(context: Context, changes: readonly Change[], inherited: Entry[]): Promise<boolean> {
  // Reports of earlier commits can be waiting in the checkout too. Each names the commit whose record vouches for it.
  const added = changes.filter(({ fate }) => fate !== 'deleted');
  const named = new Set<string | undefined>();
  for (const { after } of added) named.add(commitNamedIn((await context.git.maybe(['cat-file', 'blob', after])) ?? ''));
  const earlier = await Promise.all(
    [...named].map((commit) => (commit ? context.readRecord(commitRecord({ ...context.subject, commit })) : [])),
  );
  const verdicts = verdictsIn([...inherited, ...earlier.flat()]);
  const vouched = (path: string, blob: string | null): boolean =>
    verdicts.some(({ generated }) => generated?.[path] === blob);
  return changes.every(({ fate, path, from, after, mode }) =>
    fate === 'deleted'
      ? vouched(path, null)
      : mode === '100644' && vouched(path, after) && (!from || vouched(from, null)),
  );
}

async function lastPassBefore(context: Context, subject: Subject, obstacle: Obstacle): Promise<Obstacle> {
  const range = `${subject.mergeBase}..${subject.commit}`;
  const commits = (await context.git.text(['rev-list', '--first-parent', `-${LOOK_BACK}`, range])).split('\n');
  for (const [distance, commit] of commits.entries()) {
    const last = verdictsIn(await context.readRecord(commitRecord({ ...subject, commit }))).findLast(
      ({ gate }) => gate === 'verify',
    );
    if (last?.status !== 'pass') continue;
    return {
      ...obstacle,
      reason: `the last passing verify was for ${short(commit)}, ${count(distance, 'commit')} ago`,
    };
  }
  return obstacle;
}
