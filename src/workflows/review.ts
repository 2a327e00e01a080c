import type { Request } from '../domain/request.ts';
import type { Conclusion, Result } from '../domain/result.ts';
import { rejection } from '../gates/questions.ts';
import { postQuestion } from '../gates/review/question.ts';
import type { PullRef, ReviewOptions } from '../gates/review/scope.ts';
import type { Gathered, ReviewPlan } from '../gates/review/steps.ts';
import { repliesTo } from './shared/agents.ts';
import { sideBySide } from './shared/children.ts';
import { conduct } from './shared/conduct.ts';
import { askPerson } from './shared/holds.ts';
import { beginJudging } from './shared/judging.ts';
import { lease } from './shared/leases.ts';
import type { Run, Slot } from './shared/run.ts';
import { write } from './shared/writes.ts';

/** Each lens reviews alone, code sifts what they find, one agent tries to refute the rest, and one comment says it all. */
export function review(request: Request<ReviewOptions>): Promise<Result> {
  const { options } = request;
  return conduct(request, async (run) => {
    const plan = await run.ask('planReview', options);
    const { deliver } = await beginJudging(run, plan.binding ? 'review' : `review --panel ${plan.panel}`);
    run.learn({ flags: plan.flags, notes: options.notes ?? [] });
    Object.assign(run.result.detail, plan.detail, { pull: options.pull ?? null });

    const gathered = await convene(run, plan);
    if (!gathered) return run.setback as Conclusion;
    const { notes, review, ...outcome } = await run.ask('concludeReview', gathered);
    await run.perform(run.plan('action', 'verdict'), async () => outcome);
    for (const note of notes) run.note(note);
    const verdict: Conclusion = { status: outcome.status === 'pass' ? 'pass' : 'fail', reason: outcome.reason };
    await deliver(verdict);

    if (options.pull) await comment(run, { pull: options.pull, post: options.post, review }, verdict);
    // A comment that could not be posted is an error, and never the review's failure.
    const unposted = verdict.status === 'pass' && run.setback;
    return unposted ? { ...unposted, status: 'error', next: `plimsoll resume ${run.id}` } : verdict;
  });
}

/** Undefined if an agent failed. However it stops short, what was gathered is reported. */
async function convene(run: Run, { panel, lenses, skipped }: ReviewPlan): Promise<Gathered | undefined> {
  if (skipped) run.skip(run.plan('review', 'panel'), skipped);
  const seats = lenses.map(({ briefs, name, tag }) => ({
    briefs,
    slot: run.plan('review', `${name} lens`),
    heard: { name, tag, replies: [] as string[] },
  }));
  const refutation = run.plan('review', 'refutation');
  const gathered: Gathered = { panel, skipped, heard: seats.map(({ heard }) => heard), rulings: [], unfinished: [] };
  const hear = (slot: Slot, role: 'lens' | 'refuter', briefs: string[], replies: string[]): Promise<unknown> =>
    run.perform(slot, async () => {
      replies.push(...(await repliesTo(run, slot, role, briefs)));
      return { status: 'pass' };
    });

  let complete = false;
  run.beforeClose.push(async () => {
    if (complete) return;
    // A lens that was given the diff in parts may have answered for some.
    for (const { slot, heard } of seats) heard.replies = (slot.step.agents ?? []).flatMap(({ reply }) => reply ?? []);
    const open = seats.map(({ slot }) => slot.step).filter(({ status }) => status !== 'pass');
    await reportPartial(run, { ...gathered, unfinished: [...open, refutation.step].map(({ name }) => name) });
  });

  await sideBySide(
    run,
    seats.map(
      ({ slot, briefs, heard }) =>
        () =>
          hear(slot, 'lens', briefs, heard.replies),
    ),
  );
  if (run.setback) return undefined;
  const briefs = await run.ask('briefRefuter', gathered);
  if (briefs.length > 0) await hear(refutation, 'refuter', briefs, gathered.rulings);
  else run.skip(refutation, 'there is no finding to refute');
  complete = !run.setback;
  return complete ? gathered : undefined;
}

async function reportPartial(run: Run, gathered: Gathered): Promise<void> {
  const { findings = [], detail, notes } = await run.ask('concludeReview', gathered);
  run.result.findings.push(...findings);
  Object.assign(run.result.detail, detail);
  for (const note of notes) run.note(note);
}

async function comment(
  run: Run,
  { pull, post, review }: { pull: PullRef; post?: boolean; review: string },
  verdict: Conclusion,
): Promise<void> {
  run.result.detail.posted = false;
  const drafted = await run.perform(run.plan('action', 'draft'), async () => {
    const { draft, body } = await run.act('draftComment', { pull, review }, 'draft');
    return { status: 'pass', draft, body, detail: { comment: body } };
  });
  if (!('draft' in drafted)) return;

  const decision = post === undefined ? await askPerson(run, postQuestion(pull, drafted.body, verdict)) : undefined;
  if (post === false || decision?.option === 'reject')
    return run.skip(run.plan('action', 'comment'), decision ? rejection(decision) : '--no-post was given');
  const written = await write(run, undefined, 'comment', async (name) => {
    // Two reviews that each found no comment would each post one.
    await lease(run, `the review comment on ${pull.url}`);
    return run.act('postComment', drafted.draft, name);
  });
  run.result.detail.posted = written !== undefined && written.note === undefined;
}
