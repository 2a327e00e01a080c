import { touchedPaths } from '../../domain/files.ts';
import type { VerifyOptions } from '../../domain/request.ts';
import type { Flag, Outcome } from '../../domain/result.ts';
import { isBelow, type Tier } from '../../domain/tier.ts';
import type { Workspace } from '../../domain/workspace.ts';
import { matcher } from '../../policy/paths.ts';
import { keyOf } from '../../services/digest.ts';
import { statusOf } from '../../services/git/status.ts';
import { changesBetween } from '../../services/git/trees.ts';
import { runCommand } from '../command.ts';
import type { Context } from '../context.ts';
import { flag } from '../flags.ts';
import { ruleFlags } from './rule-flags.ts';
import { workFlags } from './work-flags.ts';

export interface PlannedCheck {
  name: string;
  command: string;
  key: string;
  /** Places in the list of checks. */
  needs: number[];
  lock?: string;
  /** Why it does not run. */
  skip?: string;
}

export interface CheckPlan {
  checks: PlannedCheck[];
  jobs: number;
  teardown: string[];
  flags: Flag[];
  notes: string[];
}

export interface VerifyPlan extends CheckPlan {
  tier: Tier;
  gates: string[];
}

export async function planVerify(context: Context, options: VerifyOptions): Promise<VerifyPlan> {
  const { git, subject, policy, governing } = context;
  const changes = await changesBetween(git, subject.mergeBase, subject.commit);
  const [plan, ...flags] = await Promise.all([
    planChecks(context, touchedPaths(changes)),
    workFlags(context),
    ruleFlags(context, changes),
  ]);
  const stated = governing.tier;
  const tier = options.tier ?? stated ?? 'standard';
  if (stated && isBelow(tier, stated)) {
    plan.flags.push(
      flag('tier-lowered', `Verified at tier ${tier}, below the stated ${stated}.`, subject.commit, tier),
    );
  }
  return { ...plan, tier, gates: policy.gates, flags: [...flags.flat(), ...plan.flags] };
}

/** For `check`: the diff is the working tree's. With no base or no change to go by, every check runs. */
export async function planCheck(context: Context): Promise<CheckPlan> {
  const { git, subject } = context;
  if (!subject.mergeBase) return planChecks(context, undefined);
  const [changes, { changed, untracked }] = await Promise.all([
    changesBetween(git, subject.mergeBase, subject.commit),
    statusOf(git, { untracked: true }),
  ]);
  const touched = [...touchedPaths(changes), ...changed, ...untracked];
  return planChecks(context, touched.length > 0 ? touched : undefined);
}

export function runCheck(
  context: Context,
  { index, ...place }: { index: number; step: number; workspace: Workspace },
): Promise<Outcome> {
  const check = context.policy.checks[index];
  if (!check) throw new Error(`The policy has no check number ${index}.`);
  return runCommand(context, { ...place, ...check });
}

async function planChecks({ policy, subject, masker }: Context, touched: string[] | undefined): Promise<CheckPlan> {
  const names = policy.checks.map(({ name }) => name);
  const due = new Set(policy.checks.filter(({ when }) => !when || !touched || touched.some(matcher(when))));
  // A check that is due brings with it those that it needs, whatever their own `when` says.
  for (const { needs } of due) for (const check of policy.checks) if (needs.includes(check.name)) due.add(check);

  const checks = await Promise.all(
    policy.checks.map(async (check) => ({
      name: await masker.text(check.name),
      command: await masker.text(check.run),
      key: keyOf((subject.ownPolicy ?? subject.policy)?.digest, check.name),
      needs: check.needs.map((name) => names.indexOf(name)),
      lock: check.lock,
      skip: due.has(check) ? undefined : `the diff touches none of ${check.when?.join(', ')}`,
    })),
  );
  const nothing = flag(
    'nothing-checked',
    "Every check was skipped: the diff touches no check's `when`.",
    subject.commit,
  );
  return {
    checks,
    jobs: policy.jobs,
    teardown: await Promise.all(policy.teardown.map((command) => masker.text(command))),
    flags: due.size === 0 ? [nothing] : [],
    notes: policy.warnings,
  };
}
