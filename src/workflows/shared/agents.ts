import { condition, sleep } from '@temporalio/workflow';
import { type AgentCall, type Budget, spendingOf, spentLimit } from '../../domain/agent.ts';
import { Fault } from '../../domain/errors.ts';
import type { RoleName } from '../../domain/gates.ts';
import type { Decision } from '../../domain/hold.ts';
import { commitRecord } from '../../domain/record.ts';
import type { Outcome } from '../../domain/result.ts';
import type { Attempt, Request } from '../../gates/consult.ts';
import { budgetQuestion, handoffQuestion, rejection } from '../../gates/questions.ts';
import { askPerson } from './holds.ts';
import { append } from './judging.ts';
import type { Run, Slot } from './run.ts';

/** A limit that comes back this often is not going to lift. */
const MOST_WAITS = 8;

/** The digests of the valid replies, one for each brief; or why there are none. */
export type Consulted = { replies: string[] } | { waived: Decision };

/**
 * Has a role's agent answer each brief, as part of a step. With no agent the run holds, until someone hands in the replies
 * or waives the review. Throws a Fault if any brief ends with no valid reply.
 */
export async function consult(run: Run, slot: Slot, role: RoleName, briefs: readonly string[]): Promise<Consulted> {
  const { use, budget, flags } = await run.ask('cast', role);

  run.raise(flags);

  if (use === null || use === 'handoff') {
    const replies: string[] = [];
    for (const brief of briefs) {
      const reply = await validReply(run, slot, brief, (request) => handOff(run, slot, request, use === null));
      if (typeof reply !== 'string') return { waived: reply };
      replies.push(reply);
    }
    return { replies };
  }
  // Every part is seen through, so that a run that continues this one pays only for those that failed.
  const settled = await Promise.allSettled(
    briefs.map((brief) => validReply(run, slot, brief, (request) => launch(run, slot, request, budget))),
  );
  for (const part of settled) if (part.status === 'rejected') throw part.reason;
  return { replies: settled.map((part) => (part as PromiseFulfilledResult<string>).value) };
}

/** `consult`, for a gate that refuses to start with no agent, and so has nothing to waive. */
export async function repliesTo(run: Run, slot: Slot, role: RoleName, briefs: readonly string[]): Promise<string[]> {
  const consulted = await consult(run, slot, role, briefs);
  if ('waived' in consulted) throw new Fault(`no agent is configured for ${role} any more`);
  return consulted.replies;
}

/** The outcome of a waived review. Its flag is accepted by the waiver itself, which so reaches the pull request. */
export async function waive(run: Run, { step }: Slot, decision: Decision): Promise<Outcome> {
  const { subject } = run.job;
  const flag = {
    kind: 'review-waived',
    message: `The ${step.name} was waived.`,
    key: `waived ${step.name} ${subject.commit}`,
  };
  await append(run, commitRecord(subject), { kind: 'acceptance', run: run.id, flags: [flag.key], decision });
  return { status: 'skipped', reason: `waived by ${decision.by}: ${decision.reason}`, flags: [flag] };
}

/** An invalid reply goes back once, with what was wrong with it. */
async function validReply(
  run: Run,
  slot: Slot,
  brief: string,
  attempt: (request: Request) => Promise<Attempt | Decision>,
): Promise<string | Decision> {
  const earlier = run.memory.replies.find((call) => call.brief === brief);
  let complaints: string[] = [];
  for (let round = 0; round < 2; round++) {
    const outcome = earlier
      ? noted(slot, { call: { ...earlier, reused: true }, complaints })
      : await attempt({ brief, complaints });
    if (!('call' in outcome)) return outcome;
    if (outcome.call.reply) {
      run.raise(await run.ask('vouchFor', outcome.call).catch((error: unknown) => disown(outcome.call, error)));
      return outcome.call.reply;
    }
    complaints = outcome.complaints;
  }
  throw new Fault(`the agent's reply was invalid, twice: ${complaints.join(' ')}`);
}

async function launch(run: Run, slot: Slot, request: Request, budget: Budget): Promise<Attempt> {
  for (let waits = 0; waits < MOST_WAITS; waits++) {
    await admit(run, slot, budget);
    const attempt = await run
      .act('launchAgent', request, slot.step.name)
      .then((launched) => noted(slot, launched))
      .finally(() => run.agents.running--);
    if (!attempt.limitedUntil) return attempt;
    run.waiting = `waiting until ${attempt.limitedUntil}, when the usage limit of the ${attempt.call.role} agent lifts`;
    await sleep(Math.max(1000, Date.parse(attempt.limitedUntil) - Date.now()), { summary: 'usage limit' }).finally(
      () => {
        run.waiting = undefined;
      },
    );
  }
  throw new Fault(`the agent was still at its usage limit after ${MOST_WAITS} waits`);
}

/** Returns once one more agent may start, and counts it as running. */
async function admit(run: Run, slot: Slot, budget: Budget): Promise<void> {
  const { agents } = run;
  for (;;) {
    await condition(() => agents.running < budget.parallel);
    if (agents.running >= budget.parallel) continue;
    const spent = spendingOf(run.agentCalls);
    const limit = spentLimit(budget, { ...spent, calls: spent.calls + agents.running }, agents.grants);
    if (!limit) break;
    if (agents.running > 0) await condition(() => agents.running === 0);
    else await askForMore(run, slot, limit);
  }
  agents.running++;
}

/** Every launch that is waiting for the budget waits on the same hold. */
async function askForMore(run: Run, slot: Slot, limit: string): Promise<void> {
  const { agents } = run;
  agents.asking ??= askPerson(run, budgetQuestion(limit)).then((decision) => {
    if (decision.option === 'reject')
      throw new Fault(`the budget of ${limit} is spent, and more was ${rejection(decision)}`);
    agents.grants++;
    agents.asking = undefined;
  });
  slot.step.status = 'held';
  await agents.asking.finally(() => {
    slot.step.status = 'running';
  });
}

async function handOff(run: Run, slot: Slot, request: Request, waivable: boolean): Promise<Attempt | Decision> {
  const handoff = await run.act('prepareHandoff', request, `${slot.step.name}: handoff`);
  const since = new Date().toISOString();
  const decision = await askPerson(run, handoffQuestion(slot.step.name, handoff, request.complaints, waivable), slot);
  if (decision.option === 'reject') throw new Fault(`the handoff was ${rejection(decision)}`);
  if (!decision.reply || decision.option !== 'answer') return decision;
  return noted(slot, await run.ask('receiveHandoff', { brief: request.brief, reply: decision.reply, since }));
}

function noted({ step }: Slot, attempt: Attempt): Attempt {
  step.agents = [...(step.agents ?? []), attempt.call];
  return attempt;
}

/** A reply that the policy rules out must not be taken over by a later run. */
function disown(call: AgentCall, error: unknown): never {
  Object.assign(call, { status: 'invalid', reply: undefined });
  throw error;
}
