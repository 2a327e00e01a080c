import { touchedPaths } from '../../domain/files.ts';
import { issueFor } from '../../domain/issue.ts';
import type { Flag, Outcome } from '../../domain/result.ts';
import type { Tier } from '../../domain/tier.ts';
import type { Workspace } from '../../domain/workspace.ts';
import { userAgents } from '../../policy/casting.ts';
import { matcher } from '../../policy/paths.ts';
import { securityCategories } from '../../policy/sources.ts';
import { keyOf } from '../../services/digest.ts';
import { statusOf } from '../../services/git/status.ts';
import { changesBetween } from '../../services/git/trees.ts';
import { runCommand } from '../command.ts';
import type { Context } from '../context.ts';
import { flag, missingCategories } from '../flags.ts';
import { hasTracker } from '../ticket.ts';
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
  /** As the policy states it. */
  tier?: Tier;
  /** Whether there is a tracker to ask for the ticket. */
  tracker: boolean;
  gates: string[];
  /** Gates that also run, and whose failure is only a flag here. */
  advisory: string[];
  budgeted: boolean;
}

export async function planVerify(context: Context): Promise<VerifyPlan> {
  const { git, subject, policy, governing, env } = context;
  const changes = await changesBetween(git, subject.mergeBase, subject.commit);
  const [plan, work, rules, tracker, categories] = await Promise.all([
    planChecks(context, touchedPaths(changes)),
    workFlags(context, changes),
    ruleFlags(context, changes),
    hasTracker(context),
    securityCategories(git, subject, policy),
    // A fault in the user's own file is refused now, and not after the checks.
    userAgents(env),
  ]);
  const own = issueFor(subject, { prefix: policy.issuePrefix });
  if (own !== context.issue && (await hasTracker({ ...context, issue: own }))) {
    plan.flags.push(
      flag('issue-overridden', `Verified as ${context.issue}, although the branch names ${own}.`, own, context.issue),
    );
  }
  const missing = categories === undefined && policy.security.categories ? [missingCategories(context)] : [];
  return {
    ...plan,
    tier: governing.tier,
    tracker,
    gates: policy.gates,
    advisory: categories === undefined || policy.gates.includes('security') ? [] : ['security'],
    budgeted: Object.keys(policy.budget).length > 0,
    flags: [...work, ...rules, ...missing, ...plan.flags],
  };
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
