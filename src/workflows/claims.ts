import type { ClaimsOptions, Request } from '../domain/request.ts';
import type { Conclusion, Result } from '../domain/result.ts';
import type { Handed } from '../gates/claims/dossier.ts';
import type { Ending } from '../gates/claims/report.ts';
import { consult } from './shared/agents.ts';
import { conduct } from './shared/conduct.ts';
import { beginJudging } from './shared/judging.ts';
import type { Run, Slot } from './shared/run.ts';

const STEPS = [
  'orient',
  'intent',
  'see',
  'derive',
  'project',
  'act',
  'constrain',
  'verify',
  'commit',
  'terminate',
] as const;
type StepName = (typeof STEPS)[number];

/** Settles what documents say against the commit; or, with `fix`, repairs what an earlier run found. */
export function claims(request: Request<ClaimsOptions>): Promise<Result> {
  return conduct(request, async (run) => {
    const { options } = request;
    // Alone it may be given any documents, so only the run that verify starts can clear a commit.
    const judging = options.alone ? undefined : await beginJudging(run);
    const protocol = new Protocol(run);
    const conclusion = await (options.fix ? repair(protocol, options.fix) : investigate(protocol, options));
    await judging?.deliver(conclusion);
    return conclusion;
  });
}

async function investigate(protocol: Protocol, options: ClaimsOptions): Promise<Conclusion> {
  const { run, step } = protocol;
  await step('orient', () => run.act('orientClaims', options, 'orient'));
  await step('intent', async (input) => {
    const agent = !options.withoutAgent && (await run.ask('cast', 'claims')).use !== null;
    return run.ask('rankClaims', { ...input, agent });
  });
  await step('see', (input) => run.act('calibrateDetectors', input, 'see'));
  await step('derive', (input) => run.ask('deriveObservations', input));
  await step('project', (input) => run.ask('orderObservations', input));
  await step('act', async (input, slot) => {
    const seen = await escalate(run, slot, await run.act('observeClaims', input, 'act'));
    if (options.alone || seen.status !== 'pass') return seen;
    return run.act('compareWithBase', { dossier: seen.dossier }, 'act: the merge base');
  });
  await step('constrain', (input) => run.ask('checkConduct', input));
  await step('verify', (input) => run.ask('verifyVerdicts', input));
  await step('commit', (input) => run.ask('writeClaimsReport', input));
  return protocol.terminate((input) => run.ask('concludeClaims', input));
}

/** The briefs run out when every statement is answered, or at the policy's `depth`. */
async function escalate(run: Run, slot: Slot, seen: Handed): Promise<Handed> {
  const { dossier } = seen;
  const briefs = seen.status === 'pass' ? await run.ask('briefProber', { dossier }) : [];
  if (briefs.length === 0) return seen;
  const consulted = await consult(run, slot, 'claims', briefs);
  if ('waived' in consulted)
    return { ...seen, status: 'error', reason: 'the agent was waived. Use --no-model instead' };
  return escalate(run, slot, await run.act('tryProposals', { dossier, ...consulted }, 'act: proposals'));
}

async function repair(protocol: Protocol, fix: NonNullable<ClaimsOptions['fix']>): Promise<Conclusion> {
  const { run, step, skip } = protocol;
  await step('orient', () => run.ask('orientFix', fix));
  skip('intent', `run ${fix.run} chose the claims`);
  await step('see', (input) => run.ask('checkWritable', input));
  skip('derive', 'a repair discovers nothing');
  skip('project', 'a repair discovers nothing');
  await step('act', (input) => run.act('rewriteDocuments', input, 'act'));
  await step('constrain', (input) => run.ask('checkFixConduct', input));
  await step('verify', (input) => run.ask('readBack', input));
  await step('commit', (input) => run.ask('keepActionLog', input));
  return protocol.terminate((input) => run.ask('concludeFix', input));
}

/** The ten steps. Each takes the dossier of the one before, and once one has not passed, only the report is left to do. */
class Protocol {
  readonly #slots: Record<StepName, Slot>;
  #dossier = '';

  constructor(readonly run: Run) {
    this.#slots = Object.fromEntries(STEPS.map((name) => [name, run.plan('action', name)])) as Record<StepName, Slot>;
  }

  readonly skip = (name: StepName, reason: string): void => this.run.skip(this.#slots[name], reason);

  readonly step = async (
    name: StepName,
    work: (input: { dossier: string }, slot: Slot) => Promise<Handed>,
  ): Promise<void> => {
    const { run } = this;
    const slot = this.#slots[name];
    const blocked = run.setback?.reason;
    if (blocked && name !== 'commit') return this.skip(name, 'an earlier step did not pass');
    const input = { dossier: this.#dossier };
    const outcome = await run.perform(slot, () =>
      blocked ? run.ask('writeClaimsReport', { ...input, blocked }) : work(input, slot),
    );
    if ('dossier' in outcome) this.#dossier = outcome.dossier;
  };

  async terminate(work: (input: { dossier: string }) => Promise<Ending>): Promise<Conclusion> {
    const { run } = this;
    const blocked = run.setback;
    const input = { dossier: this.#dossier };
    const ending = await run.perform(this.#slots.terminate, () =>
      blocked ? run.ask('concludeClaims', input) : work(input),
    );
    if (!('notes' in ending)) return run.setback ?? { status: 'error', reason: String(ending.reason) };
    for (const note of ending.notes) run.note(note);
    return (
      blocked ?? {
        status: ending.status === 'skipped' ? 'error' : ending.status,
        reason: String(ending.reason),
        next: ending.next,
      }
    );
  }
}
