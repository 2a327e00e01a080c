import { workflowInfo } from '@temporalio/workflow';
import { Fault, Refusal } from '../domain/errors.ts';
import type { Downgrade, FormalOptions, Request } from '../domain/request.ts';
import { type Conclusion, type Result, worstStep } from '../domain/result.ts';
import { baseOption } from '../domain/subject.ts';
import type { Workspace } from '../domain/workspace.ts';
import { type Dossier, disclosureOf, weakestTier } from '../gates/formal/dossier.ts';
import type { PlannedSpec } from '../gates/formal/plan.ts';
import { type Missing, missingQuestion } from '../gates/formal/questions.ts';
import { APPROVED_KEY, DOWNGRADE_KEY } from '../gates/formal/spec.ts';
import type { Contribution } from '../gates/formal/steps.ts';
import { consult } from './shared/agents.ts';
import { conduct } from './shared/conduct.ts';
import { askPerson } from './shared/holds.ts';
import { beginJudging } from './shared/judging.ts';
import { writeReports } from './shared/reports.ts';
import type { Run, Slot } from './shared/run.ts';
import { inWorkspace } from './shared/workspace.ts';

const MOST_RETRIES = 20;

/** One spec on its way through the gate. */
interface Case extends PlannedSpec {
  dossier: Dossier;
  missing?: Missing;
}

/** For each spec: a provider builds, Plimsoll runs the checker and the driver, and the evidence decides the tier. */
export function formal(request: Request<FormalOptions>): Promise<Result> {
  const { options } = request;
  return conduct(request, async (run) => {
    run.result.detail.tier = null;
    const plan = await run.ask('planFormal', options);
    if (plan.specs.length === 0 && !workflowInfo().parent)
      throw new Refusal(
        'No spec has a decided triage brief (briefs/SLUG-formal-triage.md), so there is nothing to check.',
      );
    const { evidence, deliver } = await beginJudging(run);
    evidence.scope = { part: options.slug, command: commandFor(run, options.slug) };
    run.learn(plan);

    const cases = plan.specs.map((planned): Case => ({ ...planned, dossier: { spec: planned.spec, tier: null } }));
    for (const one of cases)
      await recordingSetback(run, one, () => (one.downgrade ? downgrade(run, one, one.downgrade) : check(run, one)));
    // Nobody is asked to install anything for a commit that has failed already.
    for (const one of cases) if (!run.setback) await recordingSetback(run, one, () => supplyWhatIsMissing(run, one));

    const dossiers = cases.map(({ dossier }) => dossier);
    const conclusion = run.setback ?? passed(dossiers);
    Object.assign(run.result.detail, {
      tier: run.setback ? null : weakestTier(dossiers),
      route: conclusion.status === 'fail' ? 'implement' : null,
      specs: dossiers.map(({ spec, tier, bound }) => ({ ...spec, tier, bound })),
    });
    if (!run.setback) evidence.disclosures = dossiers.map(disclosureOf);
    const input = { dossiers, flags: run.result.flags, startedAt: String(run.result.startedAt) };
    evidence.generated = await writeReports(run, () => run.ask('writeFormalReports', input));
    await deliver(conclusion);
    return conclusion;
  });
}

async function check(run: Run, one: Case): Promise<void> {
  const { spec, provider, dossier, approved } = one;
  const since = run.result.steps.length;
  const going = (): boolean => !worstStep(run.result.steps.slice(since));

  const replies: string[] = [];
  if (provider.kind === 'skill') {
    const slot = run.plan('review', `${spec.slug} skill`);
    await run.perform(slot, () => readSkill(run, slot, one, replies));
  }
  const builds = provider.kind === 'policy' || replies.length > 0;

  const buildAndCheck = async (workspace?: Workspace): Promise<void> => {
    if (builds && workspace) {
      const slot = run.plan('check', `${spec.slug} build`);
      const input = { spec, provider, replies, step: slot.index, workspace };
      await contribute(run, one, slot, (name) => run.act('buildSpec', input, name));
    }
    if (!going()) return;
    const checker = run.plan('action', `${spec.slug} checker`);
    const { replayDue } = await contribute(run, one, checker, (name) => run.act('examineSpec', spec, name));
    if (replayDue && dossier.examined && workspace) {
      const slot = run.plan('check', `${spec.slug} replay`);
      const input = { examined: dossier.examined, step: slot.index, workspace };
      await contribute(run, one, slot, (name) => run.act('replayTraces', input, name));
    }
  };
  if (going()) await (builds || one.replays ? inWorkspace(run, {}, buildAndCheck) : buildAndCheck());

  const { examined } = dossier;
  if (!going() || !examined) return;
  const key = approved && `${APPROVED_KEY} ${spec.slug} ${approved} ${run.job.subject.mergeBase}`;
  const slot = run.plan('action', `${spec.slug} statements`, { key });
  await contribute(run, one, slot, (name) => run.act('compareStatements', { spec, examined, approved }, name));
}

/** Performs a step, and files what it learned. */
async function contribute(
  run: Run,
  one: Case,
  slot: Slot,
  work: (name: string) => Promise<Contribution>,
): Promise<Contribution> {
  const outcome: Contribution = await run.perform(slot, () => work(slot.step.name));
  if (outcome.status === 'fail' && !outcome.log) slot.step.next = commandFor(run, one.spec.slug);
  Object.assign(one.dossier, outcome.adds);
  one.missing ??= outcome.missing;
  return outcome;
}

/** With no agent nothing is lost by going on: the skill only prepares, and Plimsoll builds the spec in any case. */
async function readSkill(
  run: Run,
  slot: Slot,
  { spec, provider, replays }: Case,
  replies: string[],
): Promise<Contribution> {
  if ((await run.ask('cast', 'builder')).use === null)
    return {
      status: 'skipped',
      reason: 'no agent is configured to carry it out, so only the built-in back end builds',
    };
  const consulted = await consult(run, slot, 'builder', [await run.ask('briefBuilder', { spec, provider, replays })]);
  if ('waived' in consulted) return { status: 'skipped', reason: `waived by ${consulted.waived.by}` };
  replies.push(...consulted.replies);
  return { status: 'pass' };
}

async function supplyWhatIsMissing(run: Run, one: Case): Promise<void> {
  const { spec } = one;
  for (let retries = 0; one.missing && !run.setback; retries++) {
    const { missing } = one;
    const slot = run.plan('action', `${spec.slug} needs a ${missing}`);
    let declined: Downgrade | undefined;
    await run.perform(slot, async () => {
      if (retries === MOST_RETRIES) throw new Fault(`it is still missing after ${MOST_RETRIES} retries`);
      const { option, reason, by, via } = await askPerson(run, missingQuestion(missing, spec, run.id), slot);
      if (option === 'scaffold')
        return {
          status: 'error',
          reason: await run.ask('scaffoldFormal', spec.backend),
          next: commandFor(run, spec.slug),
        };
      if (option === 'downgrade') declined = { reason, by, via };
      return { status: 'skipped', reason: declined ? 'downgraded instead' : 'trying again' };
    });
    one.missing = undefined;
    if (declined) await downgrade(run, one, declined);
    else if (!run.setback) await check(run, one);
  }
}

async function downgrade(run: Run, { spec, dossier }: Case, downgrade: Downgrade): Promise<void> {
  const slot = run.plan('action', `${spec.slug} downgrade`, { key: `${DOWNGRADE_KEY} ${spec.slug}` });
  await run.perform(slot, async () => ({
    status: 'pass',
    reason: `to E1: ${downgrade.reason}`,
    detail: { downgrade },
  }));
  Object.assign(dossier, { tier: 'E1', downgrade });
}

/** A step that does not pass takes away whatever tier the steps before it had earned. */
async function recordingSetback(run: Run, { dossier }: Case, work: () => Promise<void>): Promise<void> {
  const since = run.result.steps.length;
  await work();
  const step = worstStep(run.result.steps.slice(since));
  if (!step) return;
  dossier.tier = null;
  dossier.setback = {
    status: step.status === 'fail' ? 'fail' : 'error',
    reason: `${step.name}: ${step.reason}`,
    output: step.tail,
  };
}

function passed(dossiers: readonly Dossier[]): Conclusion {
  if (dossiers.some(({ tier }) => tier === null)) throw new Fault('A spec earned no tier, although no step failed.');
  return {
    status: 'pass',
    reason: dossiers.map(disclosureOf).join('\n') || 'No spec has a decided triage brief, so nothing was checked.',
  };
}

function commandFor(run: Run, slug: string | undefined): string {
  return `plimsoll formal${slug ? ` ${slug}` : ''}${baseOption(run.job.subject)}`;
}
