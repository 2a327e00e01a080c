import type { Request } from '../domain/request.ts';
import { type Conclusion, type Result, worstStep } from '../domain/result.ts';
import { count } from '../domain/text.ts';
import { sameCommand } from '../gates/adherence/questions.ts';
import { type AdherenceOptions, followUpsOf, notReviewed, PHASES, verdictOf } from '../gates/adherence/verdict.ts';
import { reviewRules } from './rule-review.ts';
import { conduct } from './shared/conduct.ts';
import { beginJudging } from './shared/judging.ts';
import { lease, releaseAll } from './shared/leases.ts';
import type { Run, Slot } from './shared/run.ts';
import { inWorkspace } from './shared/workspace.ts';
import { write } from './shared/writes.ts';

const BLOCKED = 'earlier blocking phase';

/** A project's own rules, cheapest first: references, its declared command, the agent's trace, and only then a model. */
export function adherence(request: Request<AdherenceOptions>): Promise<Result> {
  const { options } = request;
  const { trace, inWorktree } = options;
  return conduct(request, async (run) => {
    const review = notReviewed(BLOCKED);
    const publish = ({ status }: Conclusion): void => {
      const { findings, detail } = run.result;
      Object.assign(detail, verdictOf(status, findings, review), { follow_ups: followUpsOf(findings) });
    };
    run.result.detail.runner = null;
    run.beforeClose.push(async (ending) => publish(ending.cancelled ? { ...ending, status: 'error' } : ending));

    const plan = await run.ask('planAdherence', options);
    const { deliver } = await beginJudging(run);
    run.learn(plan);

    const phases: [Slot, (slot: Slot) => unknown][] = [
      [
        run.plan('check', PHASES.references),
        (slot) => run.perform(slot, () => run.act('resolveReferences', undefined, slot.step.name)),
      ],
      [run.plan('check', PHASES.runner), (slot) => runDeclaredCommand(run, slot)],
      [
        run.plan('check', PHASES.trace),
        (slot) =>
          trace
            ? run.perform(slot, () => run.act('scanTrace', { trace, inWorktree }, slot.step.name))
            : run.skip(slot, 'no trace was given'),
      ],
      [run.plan('review', PHASES.review), (slot) => reviewRules(run, slot, request, review)],
    ];
    for (const [slot, phase] of phases) {
      if (run.setback) run.skip(slot, BLOCKED);
      else await phase(slot);
      if (worstStep([slot.step]) && !slot.step.log) slot.step.next ??= sameCommand(request);
    }

    const conclusion = run.setback ?? passed(run);
    publish(conclusion);
    await deliver(conclusion);
    if (plan.label) await label(run, conclusion);
    if (options.fileTickets) await fileFollowUps(run);
    return (conclusion.status === 'pass' && run.setback) || conclusion;
  });
}

async function runDeclaredCommand(run: Run, slot: Slot): Promise<void> {
  const found = await run.ask('findRunner');
  run.raise(found.flags);
  if ('setback' in found) return void (await run.perform(slot, async () => found.setback));

  run.result.detail.runner = found.runner;
  slot.step.command = found.runner.command;
  slot.key = found.key;
  await inWorkspace(run, found, async (workspace) => {
    await run.perform(slot, () => run.act('runRunner', { step: slot.index, workspace }, slot.step.name));
  });
  if (slot.step.status === 'pending') run.skip(slot, 'its workspace could not be set up');
  await releaseAll(run);
}

function passed({ result: { steps, flags } }: Run): Conclusion {
  const names = steps.filter(({ name, status }) => status === 'pass' && Object.values(PHASES).includes(name));
  const open = flags.filter(({ accepted }) => !accepted).length;
  const flagged = open > 0 ? `, with ${count(open, 'flag')} for a person to accept` : '';
  return { status: 'pass', reason: `${names.map(({ name }) => name).join(', ')} passed${flagged}` };
}

async function label(run: Run, { status }: Conclusion): Promise<void> {
  await run.perform(run.plan('action', 'label'), () =>
    run.act('labelAdherence', { passed: status === 'pass' }, 'label'),
  );
}

async function fileFollowUps(run: Run): Promise<void> {
  for (const followUp of followUpsOf(run.result.findings)) {
    const filed = await write(run, undefined, `ticket for ${followUp.rule}`, async (name) => {
      // GitHub cannot refuse a second ticket, so runs take turns to look and then file.
      await lease(run, `the follow-up tickets of ${run.job.subject.repository.id}`);
      return run.act('fileFollowUp', followUp, name);
    });
    if (!filed) return;
  }
}
