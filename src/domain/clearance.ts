import { type Acceptance, type Entry, type Verdict, verdictsIn } from './record.ts';
import { isWithin } from './request.ts';
import { type Flag, uniqueFlags } from './result.ts';
import { baseOption, type Subject } from './subject.ts';
import { shellWord, short } from './text.ts';
import { isBelow } from './tier.ts';

/** The passes that a commit ships on, with their flags and who accepted them. */
export interface Grounds {
  verdicts: Verdict[];
  flags: Flag[];
  acceptances: Acceptance[];
}

export interface Obstacle {
  state: 'unjudged' | 'judging' | 'stale' | 'failed';
  reason: string;
  next: string;
}

export type Clearance = ({ state: 'cleared' | 'flagged' } & Grounds) | Obstacle;

export interface Asker {
  run: string;
  /** The gates that must have passed. A gate brings with it those that it ran. */
  required: readonly string[];
  /** The gates that are bypassed. */
  waived?: readonly string[];
  /** The keys of the actionable findings whose code stands unchanged in the commit. */
  unfixed?: readonly string[];
}

/** May this commit ship? The only place where that is decided. */
export function clearance(subject: Subject, record: readonly Entry[], asker: Asker): Clearance {
  const verdicts: Verdict[] = [];
  const gates = new Set(asker.required);
  for (const gate of gates) {
    if (asker.waived?.includes(gate)) continue;
    const standing = stillJudging(record, asker) ?? standingOf(gate, subject, about(undefined, record));
    if ('state' in standing) return standing;
    if (standing.objection) return { state: 'failed', reason: standing.objection, next: commandOf(gate, subject) };
    verdicts.push(standing);
    for (const child of standing.gates ?? []) gates.add(child);
  }
  for (const standing of volunteered(subject, record)) {
    if (!('state' in standing)) {
      if (!verdicts.includes(standing)) verdicts.push(standing);
    } else if (!asker.waived?.includes('verify')) return standing;
  }
  const [unfixed] = actionableIn(record).filter((flag) => asker.unfixed?.includes(flag.key));
  if (unfixed && !asker.waived?.includes('verify')) {
    const reason = `a finding that was classified actionable must be fixed and committed first: ${unfixed.message.replace(/\.$/, '')}`;
    return { state: 'failed', reason, next: commandOf('verify', subject) };
  }
  // What a reviewer once found at this commit is not unsaid by a run that did not look, or looked less well.
  const earlier = verdictsIn(record).filter(({ gate }) => gates.has(gate) && !asker.waived?.includes(gate));
  const lasting = earlier.flatMap(({ flags }) => flags.filter((flag) => flag.lasting));
  const raised = uniqueFlags([...verdicts.flatMap((verdict) => verdict.flags), ...lasting]);
  const acceptances = acceptancesOf(raised, record);
  const flags = markAccepted(raised, acceptances);
  return { state: flags.every((flag) => flag.accepted) ? 'cleared' : 'flagged', verdicts, flags, acceptances };
}

export function actionableIn(record: readonly Entry[]): Flag[] {
  const rulings = record.flatMap((entry) => (entry.kind === 'acceptance' && entry.rulings) || []);
  return uniqueFlags(rulings.filter(({ as }) => as === 'actionable').map(({ flag }) => flag));
}

export function acceptancesOf(flags: readonly Flag[], record: readonly Entry[]): Acceptance[] {
  const relevant = record
    .filter((entry) => entry.kind === 'acceptance')
    .filter((entry) => flags.some((flag) => entry.flags.includes(flag.key)));
  // A decision stands in the commit's record and in the branch's.
  return [...new Map(relevant.map((entry) => [entry.decision.hold, entry])).values()];
}

export function markAccepted(flags: readonly Flag[], acceptances: readonly Acceptance[]): Flag[] {
  return flags.map((flag) => ({ ...flag, accepted: acceptances.some((entry) => entry.flags.includes(flag.key)) }));
}

function stillJudging(record: readonly Entry[], asker: Asker): Obstacle | undefined {
  const open = new Map<string, string>();
  for (const entry of record) {
    if (entry.kind === 'judging') open.set(entry.run, entry.gate);
    if (entry.kind === 'verdict' || entry.kind === 'withdrawn') open.delete(entry.run);
  }
  for (const [run, gate] of open) {
    if (isWithin(asker.run, run) || asker.waived?.includes(gate)) continue;
    return {
      state: 'judging',
      reason: `${gate} is still judging it, in run ${run}; follow that run, or cancel it`,
      next: `plimsoll resume ${run}`,
    };
  }
  return undefined;
}

/** How each gate, or part of one, stands that has judged the commit and asked to count whether required or not. */
function volunteered(subject: Subject, record: readonly Entry[]): (Verdict | Obstacle)[] {
  const withdrawn = new Set(record.flatMap((entry) => (entry.kind === 'withdrawn' ? entry.run : [])));
  const scopes = verdictsIn(record).flatMap(({ gate, scope, run, status }) =>
    scope && !(status === 'pass' && withdrawn.has(run))
      ? [[`${gate} ${scope.part ?? ''}`, { gate, ...scope }] as const]
      : [],
  );
  return [...new Map(scopes).values()].map(({ gate, part, command }) =>
    standingOf(gate, subject, about(part, record), command),
  );
}

/** Without the verdicts on other parts. One on a whole gate speaks for each part, but no part speaks for the whole. */
function about(part: string | undefined, record: readonly Entry[]): Entry[] {
  return record.filter((entry) => entry.kind !== 'verdict' || [undefined, part].includes(entry.scope?.part));
}

/** The pass that stands for one gate, or why there is none. */
function standingOf(
  gate: string,
  subject: Subject,
  record: readonly Entry[],
  again = commandOf(gate, subject),
): Verdict | Obstacle {
  const withdrawn = new Set(record.filter((entry) => entry.kind === 'withdrawn').map((entry) => entry.run));
  // A run that was lost may have seen a failure, so no pass from before it counts.
  const lastLost = record.findLastIndex((entry) => entry.kind === 'lost' && entry.gate === gate);
  const counts = (verdict: Verdict): boolean => !withdrawn.has(verdict.run) && record.indexOf(verdict) > lastLost;
  const verdicts = verdictsIn(record).filter(
    (verdict) => verdict.gate === gate && (verdict.status !== 'pass' || counts(verdict)),
  );
  // Whatever its base or policy, a failure or an error is news about this commit that voids the passes before it.
  const lastBad = verdicts.findLastIndex((verdict) => verdict.status !== 'pass');
  const passes = verdicts.slice(lastBad + 1);
  const pass = passes.findLast((verdict) => mismatch(verdict, subject) === undefined);
  if (pass) {
    const failure = unclearedFailure(verdicts, subject);
    if (!failure) return pass;
    const reason = `${gate} failed (${failure.reason}), and has passed since only at a lower tier, or without that review`;
    const repeat = failedReviews(failure).length > 0 && gate === 'verify' ? ' --failed' : '';
    return { state: 'failed', reason, next: `${again}${failure.tier ? ` --tier ${failure.tier}` : ''}${repeat}` };
  }
  const other = passes.at(-1);
  if (other) {
    const onlyBaseDiffers = other.base !== subject.base && other.policy === (subject.policy?.digest ?? null);
    const next = onlyBaseDiffers ? `plimsoll ship --base ${shellWord(other.base)}` : again;
    return { state: 'stale', reason: `${gate} passed, but ${mismatch(other, subject)}`, next };
  }
  const bad = verdicts[lastBad];
  if (!bad) return { state: 'unjudged', reason: `${gate} has not passed on it`, next: again };
  const ending = bad.status === 'fail' ? 'failed' : 'ended in an error';
  return { state: 'failed', reason: `its last ${gate} ${ending}: ${bad.reason}`, next: again };
}

/** `verify` runs every other gate that ship requires, but the security gate also stands alone. */
function commandOf(gate: string, subject: Subject): string {
  return `plimsoll ${gate === 'security' ? gate : 'verify'}${baseOption(subject)}`;
}

function mismatch(verdict: Verdict, subject: Subject): string | undefined {
  if (verdict.policy !== (subject.policy?.digest ?? null)) return "under another policy than today's";
  if (verdict.base !== subject.base) return `against ${verdict.base}, not ${subject.base}`;
  if (verdict.mergeBase !== subject.mergeBase) return `when the merge base was ${short(verdict.mergeBase)}`;
  return undefined;
}

/** A failure under today's policy that no later pass has cleared. */
function unclearedFailure(verdicts: readonly Verdict[], subject: Subject): Verdict | undefined {
  const comparable = verdicts.filter((verdict) => verdict.policy === (subject.policy?.digest ?? null));
  return comparable.findLast(
    (failure, index) =>
      failure.status === 'fail' && !comparable.slice(index + 1).some((later) => clears(later, failure)),
  );
}

/** Only a pass that looked as hard does: at that tier or above, and with each review that had failed. */
function clears(later: Verdict, failure: Verdict): boolean {
  const passed = (name: string): boolean =>
    later.steps.some(({ step }) => step.name === name && step.status === 'pass');
  const lower = isBelow(later.tier ?? 'standard', failure.tier ?? 'standard');
  return later.status === 'pass' && !lower && failedReviews(failure).every(passed);
}

function failedReviews({ steps }: Verdict): string[] {
  return steps.flatMap(({ step }) => (step.kind === 'review' && step.status === 'fail' ? step.name : []));
}
