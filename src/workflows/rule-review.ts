/** The last phase of the adherence gate. A review that is required and did not run is an error, and has no waiver. */
import { Fault } from '../domain/errors.ts';
import { commitRecord } from '../domain/record.ts';
import type { Request } from '../domain/request.ts';
import type { Outcome } from '../domain/result.ts';
import { sameCommand, vouchQuestion } from '../gates/adherence/questions.ts';
import type { AdherenceOptions, Review } from '../gates/adherence/verdict.ts';
import { rejection } from '../gates/questions.ts';
import { consult } from './shared/agents.ts';
import { askPerson } from './shared/holds.ts';
import { append } from './shared/judging.ts';
import type { Run, Slot } from './shared/run.ts';

/** Keeps `review` true at each stage, since the run can end at any of them. */
export async function reviewRules(
  run: Run,
  slot: Slot,
  request: Request<AdherenceOptions>,
  review: Review,
): Promise<void> {
  let briefed = false;
  Object.assign(review, { applicable: true, status: 'unavailable', reason: 'the run ended during the review' });
  const outcome = await run.perform(slot, async (): Promise<Outcome> => {
    const { required, reason, sources, flags } = await run.ask('planRuleReview', request.options);
    Object.assign(review, { applicable: required, reason, sources });
    run.raise(flags);
    if (!required) return { status: 'skipped', reason };

    const briefs = await run.ask('briefRuleReview');
    briefed = true;
    if ((await run.ask('cast', 'adherence')).use === null)
      throw new Fault(`it is required, since ${reason}, and no agent is configured. Name one, or use --agent handoff`);
    const consulted = await consult(run, slot, 'adherence', briefs);
    if (!('replies' in consulted)) throw new Fault('it is required, and cannot be waived');
    const concluded = await run.ask('concludeRuleReview', consulted);
    if (slot.step.agents?.some(({ transport }) => transport === 'handoff')) await requireVouching(run, slot, concluded);
    return concluded;
  });

  review.calls = slot.step.agents ?? [];
  if (outcome.status !== 'error') {
    review.status = outcome.status === 'skipped' ? 'skipped' : 'ran';
    return;
  }
  const invalid = review.calls.filter(({ status }) => status === 'invalid').map(({ brief }) => brief);
  review.status = new Set(invalid).size < invalid.length ? 'invalid' : 'unavailable';
  review.reason = String(outcome.reason);
  if (briefed) slot.step.next = `${sameCommand(request)} --agent handoff`;
}

/** Nobody saw who wrote a reply that was handed in. The person who vouches for it thereby accepts its flag. */
async function requireVouching(run: Run, slot: Slot, { reason }: Outcome): Promise<void> {
  const decision = await askPerson(run, vouchQuestion(String(reason)), slot);
  if (decision.option !== 'approve') throw new Fault(`the reply that was handed in was ${rejection(decision)}`);
  const flags = run.result.flags.filter(({ kind }) => kind === 'handoff');
  for (const flag of flags) flag.accepted = true;
  const keys = flags.map(({ key }) => key);
  await append(run, commitRecord(run.job.subject), { kind: 'acceptance', run: run.id, flags: keys, decision });
}
