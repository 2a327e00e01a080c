/** The steps that choose, prepare and give back the place where a run's commands execute. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../domain/errors.ts';
import { isGenerated } from '../domain/generated.ts';
import type { Outcome } from '../domain/result.ts';
import { short, some } from '../domain/text.ts';
import type { Workspace } from '../domain/workspace.ts';
import { reportFolders } from '../policy/paths.ts';
import { keyOf } from '../services/digest.ts';
import { confined, isInside, readJson, remove, writeJson } from '../services/disk.ts';
import { statusOf } from '../services/git/status.ts';
import { entriesOf } from '../services/git/trees.ts';
import { putBack, setAside } from '../services/workspace/aside.ts';
import { editableInstall } from '../services/workspace/editable.ts';
import { mapEnvironment } from '../services/workspace/environment.ts';
import { dependencyFiles } from '../services/workspace/lock-files.ts';
import { placesFor } from '../services/workspace/places.ts';
import { checkOut, copyIgnored, removeUntracked, untrackedIn } from '../services/workspace/worktree.ts';
import { runCommand } from './command.ts';
import type { Context } from './context.ts';

interface WorktreeState {
  commit: string;
  copied: string[];
  /** Present once `setup` has finished: what it depended on, and what it made. */
  setup?: { key: string; made: string[] };
}

/** The user's checkout if it can stand for the commit, else the reason why not. */
export async function enterCheckout(
  context: Context,
  { asItIs }: { asItIs?: boolean },
): Promise<Workspace | { unfit: string }> {
  const { git, subject, checkout } = context;
  const places = placesFor(context.home, checkout);
  await putBack(places.aside);

  const { head, changed, untracked } = await statusOf(git, { untracked: true });
  const generated = (path: string): boolean => isGenerated(path, reportFolders(context.policy));
  const dirty = [...changed, ...untracked].filter((path) => !generated(path));
  if (!asItIs && head !== subject.commit) return { unfit: `the checkout is at ${short(head)}` };
  if (!asItIs && dirty.length > 0) return { unfit: `the checkout has uncommitted changes (${some(dirty, 3)})` };

  if (!asItIs) await refuseEditableInstall(context, checkout);
  await setAside(git, places.aside, { changed: changed.filter(generated), untracked: untracked.filter(generated) });
  const last = await readJson<{ commit: string | null }>(places.checkoutState);
  await writeJson(places.checkoutState, { commit: dirty.length > 0 ? null : head });
  return { dir: checkout, kind: asItIs ? 'working-tree' : 'checkout', warm: last?.commit === subject.commit };
}

export function leaveCheckout(context: Context): Promise<void> {
  return putBack(placesFor(context.home, context.checkout).aside);
}

/** The commit in the private worktree, with nothing beside it but what `setup` made. Returns the setup still to run. */
export async function prepareWorktree(
  context: Context,
  { keepOutputs }: { keepOutputs?: boolean },
): Promise<{ workspace: Workspace; setup: string[] }> {
  const { git, subject, policy } = context;
  const { worktree: dir, worktreeState } = placesFor(context.home, context.checkout);
  const before = await readJson<WorktreeState>(worktreeState);
  await remove(worktreeState);
  await checkOut(git, dir, subject.commit);

  const setup = before?.setup;
  const prepared = setup?.key === (await setupKey(context)) && setup.made.every((path) => existsSync(join(dir, path)));
  const warm = prepared && keepOutputs === true && before?.commit === subject.commit;
  const untracked = new Set(before?.copied.length ? await git.in(dir).fields(['ls-files', '-z', '--others']) : []);
  for (const path of before?.copied ?? []) if (untracked.has(path)) await remove(await confined(dir, path));
  if (!warm) await removeUntracked(git.in(dir), prepared ? setup.made : []);
  const copied = await copyIgnored(git, dir, policy.copy);
  await writeJson(worktreeState, {
    commit: subject.commit,
    copied,
    ...(prepared && { setup }),
  } satisfies WorktreeState);
  const commands = prepared ? [] : await Promise.all(policy.setup.map((command) => context.masker.text(command)));
  return { workspace: { dir, kind: 'worktree', warm }, setup: commands };
}

/** Notes that `setup` is done, and refuses a worktree that the checkout's uncommitted files could still reach. */
export async function finishWorktree(context: Context): Promise<void> {
  const { git, checkout } = context;
  const { worktree: dir, worktreeState } = placesFor(context.home, checkout);
  const state = await readJson<WorktreeState>(worktreeState);
  if (state && !state.setup) {
    const made = (await untrackedIn(git.in(dir))).filter((path) => !state.copied.includes(path));
    await writeJson(worktreeState, { ...state, setup: { key: await setupKey(context), made } });
  }
  await refuseEditableInstall(context, dir);
}

/** An editable Python install can make a check import another copy of the project than the one that it is judging. */
async function refuseEditableInstall({ git, subject, checkout, home, env }: Context, workspace: string): Promise<void> {
  const listed = await git.fields(['worktree', 'list', '--porcelain', '-z']);
  const trees = listed
    .flatMap((line) => /^worktree (.*)/s.exec(line)?.[1] ?? [])
    .filter((tree) => !isInside(tree, home.dir));
  if (trees.every((tree) => tree === workspace)) return;
  if (!(await entriesOf(git, subject.commit)).some(({ path }) => path.endsWith('.py'))) return;
  const found = await editableInstall([checkout, ...trees], workspace, await mapEnvironment(env, checkout, workspace));
  if (!found) return;
  const cure =
    found.tree === checkout
      ? "Commit or stash your changes and verify without --detach, or have the policy's `setup` make a virtualenv inside the repository."
      : 'Give this worktree a virtualenv of its own.';
  throw new Refusal(
    `An editable Python install (${found.pointer}) points at ${found.tree}, so code there could pass a broken commit. ${cure}`,
  );
}

/** One command of the policy's `setup` or `teardown`. Neither judges the commit, so neither can `fail`. */
export async function runChore(
  context: Context,
  { list, index, ...place }: { list: 'setup' | 'teardown'; index: number; step: number; workspace: Workspace },
): Promise<Outcome> {
  const { policy } = context;
  const outcome = await runCommand(context, { ...place, run: policy[list][index] ?? '', timeoutMs: policy.timeoutMs });
  return outcome.status === 'fail' ? { ...outcome, status: 'error' } : outcome;
}

/** The commands, the files that they name, and the lock files. */
async function setupKey({ git, subject, policy }: Context): Promise<string> {
  if (policy.setup.length === 0) return 'none';
  const entries = await entriesOf(git, subject.commit);
  const named = policy.setup
    .flatMap((command) => command.split(/[\s"';&|=]+/))
    .map((word) => word.replace(/^\.\//, ''));
  const inputs = new Set([...named, ...dependencyFiles(entries.map(({ path }) => path))]);
  return keyOf(
    policy.setup,
    entries.filter(({ path }) => inputs.has(path)),
  );
}
