import { Refusal } from '../../domain/errors.ts';
import { type Entry, verdictsIn } from '../../domain/record.ts';
import type { Downgrade, FormalOptions } from '../../domain/request.ts';
import type { Flag } from '../../domain/result.ts';
import { short, some } from '../../domain/text.ts';
import { rulesCommit } from '../../policy/sources.ts';
import { statusOf } from '../../services/git/status.ts';
import { filesAt } from '../../services/git/trees.ts';
import { recordOf } from '../clearance.ts';
import type { Context } from '../context.ts';
import { flag } from '../flags.ts';
import { type Provider, skillsIn } from './provider.ts';
import { APPROVED_KEY, type Backend, DOWNGRADE_KEY, type Spec, specOf } from './spec.ts';
import { briefedSlugs, briefPath, decidedSpec, requireSlug, slugsIn, triageOf } from './triage.ts';

const MOST_SPECS = 50;

export interface PlannedSpec {
  spec: Spec;
  provider: Provider;
  /** Whether a driver may have to run. */
  replays: boolean;
  downgrade?: Downgrade;
  /** The commit that holds its approved statements. */
  approved?: string;
}

export interface FormalPlan {
  specs: PlannedSpec[];
  flags: Flag[];
  notes: string[];
}

/** With no slug: every spec whose brief is decided, and every one that was downgraded for this commit. */
export async function planFormal(context: Context, { slug, downgrade, approved }: FormalOptions): Promise<FormalPlan> {
  const { git, subject, policy } = context;
  const files = filesAt(git, subject.commit);
  const found = slug === undefined ? await slugsIn(files) : { all: [], decided: [requireSlug(slug)] };
  const record = await recordOf(context, subject.commit);
  const downgrades = slug === undefined ? downgradesIn(record) : new Map([[slug, downgrade]]);
  const slugs = [...new Set([...found.decided, ...downgrades.keys()])];
  if (slugs.length > MOST_SPECS)
    throw new Refusal(`There are ${slugs.length} specs, and one run checks at most ${MOST_SPECS}.`);

  const specs = await Promise.all(
    slugs.map(async (name): Promise<PlannedSpec> => {
      const downgrade = downgrades.get(name);
      const spec = downgrade ? await specToDowngrade(context, name) : await decidedSpec(files, name);
      const replays = spec.backend === 'quint' && policy.formal.replay !== undefined;
      const provider = await providerFor(context, spec.backend);
      return { spec, provider, replays, downgrade, approved: approved ?? approvedIn(record, name) };
    }),
  );
  const unchecked = found.all.filter((name) => !slugs.includes(name));
  const { changed, untracked } = await statusOf(git, { untracked: true });
  const edited = [...changed, ...untracked].filter((path) => /\.(v|qnt|itf\.json)$/.test(path));
  const nothing = `The formal gate checked nothing: no spec has a decided triage brief.`;
  return {
    specs,
    flags: [
      ...(specs.length === 0 ? [flag('nothing-checked', nothing, 'formal', subject.commit)] : []),
      ...(await droppedSpecs(context, slug, specs)),
      ...specs.flatMap((planned) => unreviewedDowngrade(context, planned)),
    ],
    notes: [
      ...(unchecked.length > 0
        ? [`Not checked on their own, for want of a decided triage brief: ${some(unchecked, 10)}.`]
        : []),
      ...(edited.length > 0
        ? [`Only ${short(subject.commit)} is checked, without the uncommitted changes to ${some(edited)}.`]
        : []),
    ],
  };
}

/** A downgrade needs no decided brief and no finished spec, but a mistyped slug must not get one. */
async function specToDowngrade({ git, subject }: Context, slug: string): Promise<Spec> {
  const files = filesAt(git, subject.commit);
  const paths = await files.list();
  const decision = (await triageOf(files, slug).catch(() => undefined))?.decision;
  const written = [specOf(slug, 'rocq'), specOf(slug, 'quint')].find(({ path }) => paths.includes(path));
  if (!written && !paths.includes(briefPath(slug))) return decidedSpec(files, slug);
  return specOf(slug, decision ?? written?.backend ?? 'rocq');
}

/** The specs whose newest run of their own, at this commit, was a downgrade. */
function downgradesIn(record: readonly Entry[]): Map<string, Downgrade | undefined> {
  const withdrawn = new Set(record.flatMap((entry) => (entry.kind === 'withdrawn' ? entry.run : [])));
  const downgrades = new Map<string, Downgrade>();
  for (const { gate, scope, steps, run } of verdictsIn(record)) {
    if (gate !== 'formal' || !scope?.part || withdrawn.has(run)) continue;
    const downgrade = steps.find(({ key }) => key === `${DOWNGRADE_KEY} ${scope.part}`)?.outcome.detail?.downgrade;
    if (downgrade) downgrades.set(scope.part, downgrade as Downgrade);
    else downgrades.delete(scope.part);
  }
  return downgrades;
}

/** A later run at the same commit takes the place of an earlier one, and must not drop its flags by knowing less. */
function approvedIn(record: readonly Entry[], slug: string): string | undefined {
  const steps = verdictsIn(record).flatMap((verdict) => verdict.steps);
  const compared = steps.findLast(({ key, outcome }) => key.startsWith(`${APPROVED_KEY} ${slug} `) && outcome.detail);
  return compared?.outcome.detail?.approved as string | undefined;
}

/** Anyone can type `--downgrade`. Where the policy requires the gate, a person must accept that before it ships. */
function unreviewedDowngrade({ policy, subject }: Context, { spec, downgrade }: PlannedSpec): Flag[] {
  if (!downgrade || downgrade.via || !policy.gates.includes('formal')) return [];
  const message = `The policy requires the formal gate, and ${spec.slug} was downgraded to E1: ${downgrade.reason}`;
  return [flag('formal-downgrade', message, spec.slug, downgrade.reason, subject.commit)];
}

/** Deleting a brief, or switching its back end, drops every statement at once. */
async function droppedSpecs(
  { git, subject }: Context,
  slug: string | undefined,
  specs: readonly PlannedSpec[],
): Promise<Flag[]> {
  const base = filesAt(git, subject.mergeBase);
  const slugs = slug ? [slug] : briefedSlugs(await base.list());
  const unlessRefused = (error: unknown): undefined => {
    if (!(error instanceof Refusal)) throw error;
  };
  const before = await Promise.all(slugs.map((name) => decidedSpec(base, name).catch(unlessRefused)));
  return before.flatMap((old) => {
    if (!old || specs.some(({ spec }) => spec.path === old.path)) return [];
    const message = `${old.path} is checked on the base, and no longer on this branch: its brief is gone, undecided or picks another back end.`;
    return flag('statement-changed', message, old.path, 'dropped');
  });
}

/** A skill on the trunk goes before one that only the branch has. */
async function providerFor({ git, subject, policy }: Context, backend: Backend): Promise<Provider> {
  if (policy.formal.build) return { kind: 'policy' };
  for (const commit of [rulesCommit(subject), subject.commit]) {
    const skill = (await skillsIn(filesAt(git, commit))).find(({ backends }) => backends.includes(backend));
    if (skill) return { kind: 'skill', path: skill.path, commit };
  }
  return { kind: 'built-in' };
}
