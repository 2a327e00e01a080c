/** From what a person asked for to a run's request. All that can be refused without an engine is refused here. */

import { randomUUID } from 'node:crypto';
import type { TransportName } from '../domain/agent.ts';
import { issueFor } from '../domain/issue.ts';
import type { Bypass, ShipOptions, VerifyOptions } from '../domain/request.ts';
import type { Subject } from '../domain/subject.ts';
import { destinationOf } from '../gates/ship/destination.ts';
import { resolveSnapshot, resolveSubject, resolveWorkingTree, type Scope } from '../policy/subject.ts';
import { storeInput } from './inputs.ts';
import type { Session } from './session.ts';
import type { Draft } from './start.ts';

export interface Asked extends Scope {
  issue?: string;
  detach?: boolean;
  reuse?: boolean;
  agent?: TransportName;
  /** Another commit than the checkout's HEAD. */
  at?: Pick<Subject, 'commit' | 'branch'>;
  /** A snapshot of the working tree, if the checkout is unclean. */
  workingTree?: boolean;
}

/** For any gate that judges a commit. */
export async function draftGate(session: Session, gate: string, options: unknown, asked: Asked): Promise<Draft> {
  const { git, head } = await session.checkout();
  const { subject, policy } = asked.workingTree
    ? await resolveSnapshot(git, head, asked)
    : await resolveSubject(git, { ...head, ...asked.at }, asked);
  const issue = issueFor(subject, { given: asked.issue, prefix: policy.issuePrefix });
  return {
    gate,
    subject,
    checkout: git.dir,
    issue,
    options,
    detach: asked.detach,
    reuse: asked.reuse,
    agent: asked.agent,
  };
}

/** `spec` is a path here. */
export async function draftVerify(session: Session, options: VerifyOptions, asked: Asked): Promise<Draft> {
  const spec = options.spec === undefined ? undefined : await storeInput(session, options.spec, '--spec');
  const draft = await draftGate(session, 'verify', { ...options, spec }, asked);
  if (options.autoShip) await destinationOf((await session.checkout()).git, draft.subject);
  return draft;
}

export async function draftShip(
  session: Session,
  { ready, bypasses }: { ready?: boolean; bypasses: Omit<Bypass, 'by'>[] },
  asked: Asked,
): Promise<Draft> {
  const signed = await Promise.all(
    bypasses.map(async (bypass) => {
      const { createMasker } = await import('../services/secrets.ts');
      return { ...bypass, reason: await createMasker(session.env).text(bypass.reason), by: await session.person() };
    }),
  );
  return draftGate(session, 'ship', { ready, bypasses: signed } satisfies ShipOptions, {
    ...asked,
    policy: 'readable',
  });
}

export async function draftCheck(session: Session, { base }: Pick<Asked, 'base'>): Promise<Draft> {
  const { git, head } = await session.checkout();
  const { subject, policy } = await resolveWorkingTree(git, head, base);
  const issue = issueFor(subject, { prefix: policy.issuePrefix });
  // The working tree may have changed since any other request, so no two are the same.
  return { gate: 'check', subject, checkout: git.dir, issue, options: { once: randomUUID() } };
}
