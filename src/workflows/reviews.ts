/** The three reviews inside `verify`. Each briefs its agent, consults it, and leaves the conclusion to code. */

import type { RoleName } from '../domain/gates.ts';
import type { VerifyOptions } from '../domain/request.ts';
import { baseOption } from '../domain/subject.ts';
import type { DueReviews, Reviewed } from '../gates/verify/reviews.ts';
import { consult, waive } from './shared/agents.ts';
import type { Run, Slot } from './shared/run.ts';

export interface Review {
  role: RoleName;
  name: string;
  perform(slot: Slot): Promise<Reviewed>;
}

export function reviewsFor(run: Run, due: DueReviews, ticket: string | null): Review[] {
  const reviews: (Review | false)[] = [
    due.qa && { role: 'qa', name: 'qa review', perform: (slot) => qa(run, slot, ticket) },
    due.adversary !== null && {
      role: 'adversary',
      name: 'antagonistic review',
      perform: (slot) => adversary(run, slot, ticket),
    },
    due.migration && { role: 'migration', name: 'migration review', perform: (slot) => migration(run, slot, ticket) },
  ];
  return reviews.filter((review) => review !== false);
}

async function qa(run: Run, slot: Slot, ticket: string | null): Promise<Reviewed> {
  if ((await run.ask('cast', 'qa')).use === null) {
    const message = 'QA is required, and was skipped: no agent is configured. Name one in the policy, or with --agent.';
    return {
      status: 'skipped',
      reason: 'no agent is configured',
      flags: [{ kind: 'qa-skipped', message, key: `qa-skipped ${run.job.subject.commit}` }],
    };
  }
  const briefs = await run.ask('briefQa', { ticket, steps: run.result.steps });
  const consulted = await consult(run, slot, 'qa', briefs);
  if (!('replies' in consulted)) return waive(run, slot, consulted.waived);
  const outcome = await run.ask('concludeQa', { ticket, replies: consulted.replies });
  const { qa: forced, spec } = run.request.options as VerifyOptions;
  const again = `plimsoll verify${baseOption(run.job.subject)}${forced ? ' --qa' : ''}${spec ? ' --spec FILE' : ''}`;
  return withCoverage(run, { ...outcome, next: outcome.status === 'fail' ? again : undefined });
}

async function adversary(run: Run, slot: Slot, ticket: string | null): Promise<Reviewed> {
  const briefs = await run.ask('briefAdversary', { ticket });
  const consulted = await consult(run, slot, 'adversary', briefs);
  if (!('replies' in consulted)) return waive(run, slot, consulted.waived);
  return withCoverage(run, await run.ask('concludeAdversary', consulted));
}

/** The parser's half needs no agent. */
async function migration(run: Run, slot: Slot, ticket: string | null): Promise<Reviewed> {
  if ((await run.ask('cast', 'migration')).use === null) return run.ask('concludeMigration', { replies: null });
  const briefs = await run.ask('briefMigration', { ticket });
  const consulted = await consult(run, slot, 'migration', briefs);
  return run.ask('concludeMigration', { replies: 'replies' in consulted ? consulted.replies : null });
}

async function withCoverage(run: Run, outcome: Reviewed): Promise<Reviewed> {
  const { flags = [], detail } = await run.ask('reviewCoverage');
  return { ...outcome, flags: [...(outcome.flags ?? []), ...flags], detail: { ...outcome.detail, ...detail } };
}
