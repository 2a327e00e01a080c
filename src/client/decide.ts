import { Refusal } from '../domain/errors.ts';
import { type Answer, commandFor, DECIDE_SIGNAL, type Hold, type HoldOption } from '../domain/hold.ts';
import { signalPayload } from '../reports/details.ts';
import { type Caller, holdToken } from '../services/callers.ts';
import { call } from './call.ts';
import type { Session } from './session.ts';
import { requestOf } from './start.ts';

export interface Choice extends Pick<Answer, 'classes' | 'reply'> {
  option: string;
  reason?: string;
  /** How the caller is there: at a terminal, or declared unattended. Undefined if neither. */
  via?: 'terminal' | 'unattended';
}

/** Answers a hold. From here on the run has this caller's environment. */
export async function decide(
  session: Session,
  hold: Hold,
  { option: name, reason, via, classes, reply }: Choice,
): Promise<void> {
  const option = hold.options.find((candidate) => candidate.name === name);
  if (!option) {
    const names = hold.options.map((candidate) => candidate.name).join(', ');
    throw new Refusal(`This hold has no option "${name}". Its options are ${names}.`, commandFor(hold));
  }
  if (name === 'answer' && !reply)
    throw new Refusal('This hold waits for a reply, and cannot be approved.', commandFor(hold));
  if (option.decision) await requireDecider(session, hold, via);
  requireReason(hold, option, reason);
  const caller = await refresh(session, hold.run);
  const { createMasker } = await import('../services/secrets.ts');
  const answer: Answer = {
    hold: hold.id,
    option: name,
    token: holdToken(caller, hold.id, name),
    reason: reason && (await createMasker(session.env).text(reason)),
    by: await session.person(),
    via: via ?? 'unattended',
    classes,
    reply,
  };
  await call(session, ({ workflow }) => workflow.getHandle(hold.run).signal(DECIDE_SIGNAL, answer));
}

/** Gives an open run today's PATH and credentials. */
export async function refresh(session: Session, run: string): Promise<Caller> {
  const { caller, environment } = await callerOf(session, run);
  const fresh = { ...caller, env: session.env };
  await session.callers.write(environment, fresh);
  return fresh;
}

/** For each option, the data of a signal that takes it. Whoever has these can decide, so they are for a person's eyes. */
export async function signalsFor(session: Session, hold: Hold): Promise<string[]> {
  if (await session.engine.startedThisProcess()) return [];
  const [{ caller }, by] = await Promise.all([callerOf(session, hold.run), session.person()]);
  const token = (option: string): string | undefined =>
    session.engine.target.address ? undefined : holdToken(caller, hold.id, option);
  return hold.options
    .filter(({ name }) => name !== 'answer')
    .map(({ name }) => signalPayload(hold, name, token(name), by));
}

async function callerOf(session: Session, run: string): Promise<{ caller: Caller; environment: string }> {
  const { environment } = await requestOf(session, run);
  const caller = await session.callers.read(environment);
  if (caller) return { caller, environment };
  throw new Refusal(`Run ${run} has closed, or was not started from this state folder.`, `plimsoll show ${run}`);
}

async function requireDecider(session: Session, hold: Hold, via: Choice['via']): Promise<void> {
  const byHand = commandFor(hold);
  if (await session.engine.startedThisProcess()) {
    throw new Refusal(
      'A process that the engine started cannot decide its holds. A person must, in their own terminal.',
      byHand,
    );
  }
  if (via !== 'terminal' && !hold.unattended) {
    throw new Refusal(
      'The policy sets `approvals.unattended: false`, so a person must decide this in a terminal.',
      byHand,
    );
  }
  if (via === undefined) {
    throw new Refusal(
      'A person must decide this, and there is no terminal here. Run the command in one; or, if you have been told to decide without a person, add --unattended, which shows in the pull request.',
      byHand,
    );
  }
}

function requireReason(hold: Hold, option: HoldOption, reason: string | undefined): void {
  if (option.needsReason && !reason?.trim()) {
    throw new Refusal(`Say why, with --reason: it goes into the record and the pull request.`, commandFor(hold));
  }
}
