/** The comment's way to the pull request. Whether it may go there is for the workflow to settle. */
import { Fault } from '../../domain/errors.ts';
import { short } from '../../domain/text.ts';
import { connectGitHub, type GitHub, type Pull } from '../../services/github/client.ts';
import type { Comment } from '../../services/github/comments.ts';
import type { Context } from '../context.ts';
import { type Review, renderComment } from './comment.ts';
import { hasMemo, type Memo, readMemo, writeMemo } from './memo.ts';
import type { PullRef } from './scope.ts';

export interface Draft {
  pull: PullRef;
  /** The digest of the review. */
  review: string;
  /** What our comment said before. It is read once: after a crash, the comment may be this review's own. */
  earlier?: Memo;
}

export async function draftComment(context: Context, input: Draft): Promise<{ draft: Draft; body: string }> {
  const { now, ours } = await look(await connectGitHub(context.env), input.pull);
  const draft = { ...input, earlier: ours && readMemo(ours.body) };
  return { draft, body: (await compose(context, draft, now)).body };
}

/** Does no harm if it is repeated: it looks for our comment each time, and edits the one that it finds. */
export async function postComment(context: Context, draft: Draft): Promise<{ reason: string; note?: string }> {
  const { repo, number } = draft.pull;
  const github = await connectGitHub(context.env);
  const { now, ours } = await look(github, draft.pull);
  if (ours && now.headCommit !== context.subject.commit && readMemo(ours.body)?.commit === now.headCommit) {
    const note = `Nothing was posted: ${ours.url} already covers the newer commit ${short(now.headCommit)}.`;
    return { reason: `kept ${ours.url}`, note };
  }
  const { memo, body } = await compose(context, draft, now);
  const whole = `${memo}\n${body}`;
  if (!ours) return { reason: `posted ${(await github.createComment(repo, number, whole)).url}` };
  if (ours.body !== whole) await github.updateComment(repo, ours.id, whole);
  return { reason: `updated ${ours.url}` };
}

/** Anyone can copy our first line, so a comment is ours only if this token's account wrote it. */
async function look(github: GitHub, { repo, number, url }: PullRef): Promise<{ now: Pull; ours?: Comment }> {
  const [now, comments] = await Promise.all([github.getPull(repo, number), github.listComments(repo, number)]);
  if (!now) throw new Fault(`${url} is gone, or hidden from this token.`);
  const marked = comments.filter(({ body }) => hasMemo(body));
  const us = marked.length > 0 ? await github.account() : undefined;
  return { now, ours: marked.find(({ author }) => author === us) };
}

async function compose(context: Context, draft: Draft, now: Pull): Promise<{ memo: string; body: string }> {
  const review = JSON.parse(await context.artifacts.get(draft.review)) as Review;
  const setting = { site: now.url.replace(/\/pull\/\d+$/, ''), head: now.headCommit, earlier: draft.earlier };
  return { memo: writeMemo(review), body: renderComment(review, setting) };
}
