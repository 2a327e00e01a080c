/** A branch does not write its own rules: these flags say where it tried to, or had to. */
import { type Change, touchedPaths } from '../../domain/files.ts';
import type { Flag } from '../../domain/result.ts';
import { clip, oneLine, plain, some } from '../../domain/text.ts';
import { filesNamedBy, matcher } from '../../policy/paths.ts';
import { isPolicyFile } from '../../policy/sources.ts';
import { filesAt, patchBetween } from '../../services/git/trees.ts';
import { changedRecipes } from '../../services/recipes/changes.ts';
import type { Context } from '../context.ts';
import { checkoutPolicyFlags, flag } from '../flags.ts';

/** Past this many protected files, one flag stands for them all. */
const MOST_PROTECTED = 20;
const LONGEST_DIFF = 30_000;

export async function ruleFlags(context: Context, changes: readonly Change[]): Promise<Flag[]> {
  const [policy, recipes] = await Promise.all([policyFlags(context, changes), recipeFlags(context)]);
  return [...policy, ...recipes, ...protectFlags(context, changes)];
}

async function policyFlags(context: Context, changes: readonly Change[]): Promise<Flag[]> {
  const { git, subject, governing, policy, masker } = context;
  const named = [...filesNamedBy(governing), ...filesNamedBy(policy)];
  const { policy: trunks, ownPolicy } = subject;
  const byName = touching(changes, (path) => isPolicyFile(path) || named.includes(path));
  // Where the policy is a link, the file behind it is known by its content.
  const changed = changes.filter((change) => byName.includes(change) || change.before === trunks?.blob);
  const flags = checkoutPolicyFlags(context);
  if (trunks?.commit && ownPolicy) {
    const patch = await patchBetween(git, trunks.commit, subject.commit, [trunks.file, ownPolicy.file, ...named]);
    const message = `Verified under the branch's own ${ownPolicy.file}, in place of the trunk's.`;
    const diff = clip(plain(await masker.text(patch)), LONGEST_DIFF);
    flags.push({ ...flag('policy-head', message, subject.commit, trunks.digest), diff });
  }
  if (changed.length > 0) {
    const judged = trunks?.commit && !ownPolicy ? " It was judged by the trunk's policy." : '';
    flags.push(
      flag('policy-changed', `The branch changes ${some(touchedPaths(changed))}.${judged}`, ...changed.map(content)),
    );
  }
  return flags;
}

async function recipeFlags({ git, subject, policy, masker }: Context): Promise<Flag[]> {
  const [base, head] = [filesAt(git, subject.mergeBase), filesAt(git, subject.commit)];
  const chores = [...policy.setup, ...policy.teardown, ...(policy.notify ? [policy.notify] : [])];
  const commands = [...policy.checks, ...chores.map((run) => ({ name: run, run }))];
  const flags = await Promise.all(
    commands.map(async (command) => {
      const name = clip(oneLine(await masker.text(command.name)), 80);
      // With no content to go by, an acceptance holds for this commit alone.
      return (await changedRecipes(command, base, head)).map(({ what, content }) =>
        flag('check-changed', `The branch changes ${what}, which '${name}' runs.`, what, content || subject.commit),
      );
    }),
  );
  return flags.flat();
}

function protectFlags({ governing, policy }: Context, changes: readonly Change[]): Flag[] {
  const guards = [governing, policy].map(({ protect }) => matcher(protect));
  const changed = touching(changes, (path) => guards.some((guard) => guard(path)));
  const groups = changed.length > MOST_PROTECTED ? [changed] : changed.map((change) => [change]);
  return groups.map((group) =>
    flag(
      'check-changed',
      `The branch changes ${some(touchedPaths(group))}, which the policy protects.`,
      ...group.map(content),
    ),
  );
}

function touching(changes: readonly Change[], matches: (path: string) => boolean): Change[] {
  return changes.filter((change) => touchedPaths([change]).some(matches));
}

function content({ path, from, after, mode }: Change): unknown {
  return [path, from, after, mode];
}
