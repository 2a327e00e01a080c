import { Blocked, Refusal, Transient } from '../../domain/errors.ts';
import { short, some } from '../../domain/text.ts';
import type { Git } from '../../services/git/git.ts';
import { Refs } from '../../services/git/refs.ts';
import { outputOf } from '../../services/process/output.ts';
import type { Context } from '../context.ts';
import type { Destination } from './destination.ts';

const OVERLOADED = /returned error: (429|5\d\d)|RPC failed; HTTP (429|5\d\d)/;

/** Pushes the subject's commit and no other. Returns what happened, in words. */
export async function pushCommit(context: Context, { branch, remote }: Destination): Promise<string> {
  const { git, subject } = context;
  const ref = `refs/heads/${branch}`;
  const refs = await Refs.read(git);
  const listed = await talk(context, ['ls-remote', '--', refs.setting(`remote.${remote}.pushurl`) ?? remote, ref]);
  const theirs = listed
    .split('\n')
    .find((line) => line.endsWith(`\t${ref}`))
    ?.split('\t')[0];
  const marker = `refs/plimsoll/pushed/${remote}/${branch}`;

  if (theirs !== subject.commit) {
    const replace =
      theirs && (await mayReplace(git, theirs, subject.commit, marker, `refs/remotes/${remote}/${branch}`));
    const local = refs.local(branch);
    if (replace && local && (await git.isAncestor(theirs, local))) {
      throw new Refusal(
        `Superseded: ${branch} has moved on, and ${remote} already has its newer commit ${short(theirs)}.`,
        'plimsoll verify',
      );
    }
    const lease = replace ? [`--force-with-lease=${ref}:${theirs}`] : [];
    await talk(context, ['push', '--no-follow-tags', ...lease, '--', remote, `${subject.commit}:${ref}`]);
  }
  await git.attempt(['update-ref', marker, subject.commit]);
  if (refs.local(branch) && !refs.setting(`branch.${branch}.merge`)) {
    await git.attempt(['branch', `--set-upstream-to=refs/remotes/${remote}/${branch}`, '--', branch]);
  }
  return `${short(subject.commit)} to ${remote}/${branch}`;
}

/** After an amend or a rebase: only the very commit that we last pushed is ours to replace. */
async function mayReplace(git: Git, theirs: string, ours: string, marker: string, tracking: string): Promise<boolean> {
  if (await git.isAncestor(theirs, ours)) return false;
  const reflog = (await git.maybe(['reflog', 'show', '--format=%H %gs', tracking, '--'])) ?? '';
  const pushedByHand = reflog
    .split('\n')
    .find((line) => line.endsWith(' update by push'))
    ?.split(' ')[0];
  if (theirs !== pushedByHand && theirs !== (await git.commitOf(marker))) return false;

  // What we pushed may itself have carried a colleague's commit, which the rewrite has lost.
  const people = (range: string[]): Promise<string> =>
    git.text(['log', '--no-merges', '--format=%h%x00%ae%x00%at%x00%ce', ...range]);
  const rows = (log: string): string[][] =>
    log
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split('\0'));
  const dropped = rows(await people(['--cherry-pick', '--right-only', `${ours}...${theirs}`]));
  const rewritten = rows(await people([`${theirs}..${ours}`]));
  const me = (await git.maybe(['var', 'GIT_COMMITTER_IDENT']))?.match(/<(.*)>/)?.[1];
  const lost = dropped.filter(
    ([, author, date]) =>
      author !== me && !rewritten.some(([, sameAuthor, sameDate]) => sameAuthor === author && sameDate === date),
  );
  if (lost.length === 0) return true;
  const named = some(lost.map(([commit, author]) => `${commit} by ${author}`));
  throw new Blocked(`This push would drop ${named}. Bring that work into the branch, or force-push it yourself.`);
}

/** git against a remote, with the user's own hooks and credentials. */
async function talk(context: Context, args: string[]): Promise<string> {
  const { ending, output } = await outputOf({
    argv: ['git', ...args],
    cwd: context.checkout,
    env: { ...context.env, GIT_TERMINAL_PROMPT: '0' },
    timeoutMs: context.policy.timeoutMs,
    signal: context.signal,
    receipt: `${context.scratch}.exit`,
  });
  if (ending === 0) return output;
  if (ending === 'timeout') throw new Blocked(`git ${args[0]} timed out.\n${output}`.trim());
  throw OVERLOADED.test(output) ? new Transient(output.trim()) : new Blocked(output.trim());
}
