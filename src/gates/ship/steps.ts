/** The writes of `ship` and `ready`. Each asks for clearance first, and does no harm if it is repeated after a crash. */

import type { Clearance, Grounds } from '../../domain/clearance.ts';
import { Blocked, Refusal } from '../../domain/errors.ts';
import { gitHubNumber, isTicket } from '../../domain/issue.ts';
import { escapeMarkdown } from '../../domain/markdown.ts';
import { branchRecord } from '../../domain/record.ts';
import type { Bypass, ShipOptions } from '../../domain/request.ts';
import type { Flag } from '../../domain/result.ts';
import { count, oneLine, shellWord, short } from '../../domain/text.ts';
import { connectGitHub, type GitHub, type Pull } from '../../services/github/client.ts';
import { askClearance, refusalFor, requireClearance } from '../clearance.ts';
import type { Context } from '../context.ts';
import { fetchTicket, linearFor, readTicket } from '../ticket.ts';
import { type Destination, destinationOf } from './destination.ts';
import { cleared, issueOf } from './grounds.ts';
import { renderSummary, withSummary } from './pull-body.ts';
import { pushCommit } from './push.ts';

export type PullRequest = Pick<Pull, 'number' | 'url' | 'draft'>;

/** What a write did, in words, and what a person should know of it. */
export interface Written {
  reason: string;
  note?: string;
  pull?: PullRequest;
}

export function planShip({ git, subject }: Context): Promise<Destination> {
  return destinationOf(git, subject);
}

/** What is left to do for a commit whose gates have passed. Refuses any other commit. */
export async function clearanceToShip(
  context: Context,
  options: ShipOptions,
): Promise<{ flags: Flag[]; tracker: boolean; bypasses: Bypass[] }> {
  const ask = (bypasses: Bypass[]): Promise<Clearance> =>
    askClearance(context, { waived: bypasses.map(({ gate }) => gate) });
  let { bypasses } = options;
  let answer = await ask(bypasses);
  // A flag that waives nothing is no bypass. A variable always is one.
  for (const bypass of options.bypasses.filter(({ via }) => via.startsWith('--'))) {
    const fewer = bypasses.filter((other) => other !== bypass);
    const without = await ask(fewer);
    if (without.state === answer.state) [bypasses, answer] = [fewer, 'reason' in answer ? answer : without];
  }
  if ('reason' in answer) throw refusalFor(answer, 'ship', context.subject.commit);
  return { flags: answer.flags, bypasses, tracker: (await linearFor(context, issueOf(context, answer))) !== undefined };
}

/** The ship of this branch that was asked for just before this one. */
export async function previousShip(context: Context): Promise<string | null> {
  const record = await context.readRecord(branchRecord(context.subject));
  const ships = record.flatMap((entry) => (entry.kind === 'shipping' ? entry.run : []));
  return ships[ships.indexOf(context.run) - 1] ?? null;
}

export async function push(context: Context, options: ShipOptions): Promise<Written> {
  await cleared(context, options);
  return { reason: await pushCommit(context, await planShip(context)) };
}

export async function openPull(context: Context, options: ShipOptions): Promise<Written> {
  const grounds = await cleared(context, options);
  const { github, repo, head } = await forge(context);
  const { base } = context.subject;
  const summary = renderSummary(context.subject, grounds, options.bypasses);

  const open = await github.findPull(repo, head);
  if (open) {
    const changes = { body: withSummary(open.body, summary), base };
    if (changes.body !== open.body || base !== open.base) await github.updatePull(repo, open.number, changes);
    if (options.ready && open.draft) await github.markReady(open);
    return { reason: `updated ${open.url}`, pull: described({ ...open, draft: open.draft && !options.ready }) };
  }
  const { title, opening } = await heading(context, grounds);
  const body = withSummary(opening, summary);
  const pull = await github.createPull(repo, { head, base, title, body, draft: !options.ready });
  const note =
    options.ready || pull.draft ? undefined : 'This repository takes no drafts, so the pull request is ready.';
  return { reason: `opened ${pull.url}`, note, pull: described(pull) };
}

export async function setStatus(context: Context, options: ShipOptions & { url?: string }): Promise<Written> {
  const { verdicts, flags } = await cleared(context, options);
  const { github, repo, fork } = await forge(context);
  const bypassed = options.bypasses.map(({ gate }) => gate).join(' and ');
  const accepted = flags.length > 0 ? `, with ${count(flags.length, 'accepted flag')}` : '';
  const status = bypassed
    ? ({ state: 'failure', description: `Shipped with ${bypassed} bypassed` } as const)
    : ({ state: 'success', description: `Passed ${verdicts.map(({ gate }) => gate).join(', ')}${accepted}` } as const);
  try {
    const { commit } = context.subject;
    const whole = { ...status, context: 'plimsoll', url: options.url };
    if (!(await github.hasStatus(repo, commit, whole))) await github.setStatus(repo, commit, whole);
    return { reason: status.state };
  } catch (error) {
    if (!fork || !(error instanceof Blocked)) throw error;
    return { reason: 'not set', note: `The commit status could not be set from a fork: ${oneLine(error.message)}` };
  }
}

/** Judges the pull request's head, which may not be the checkout's. */
export async function markReady(context: Context): Promise<Written> {
  const { github, repo, head } = await forge(context);
  const pull = await github.findPull(repo, head);
  if (!pull) throw new Refusal(`${head.branch} has no open pull request.`, 'plimsoll ship');
  if (!(await context.git.commitOf(pull.headCommit))) {
    const next = `git pull ${shellWord((await planShip(context)).remote)} ${shellWord(head.branch)} && plimsoll verify`;
    throw new Refusal(
      `Cannot mark ${pull.url} ready: its head, ${short(pull.headCommit)}, was never verified here.`,
      next,
    );
  }
  await requireClearance(context, 'mark ready', { commit: pull.headCommit, base: pull.base });
  if (pull.draft) await github.markReady(pull);
  return { reason: `${pull.url} is ready for review`, pull: described({ ...pull, draft: false }) };
}

async function forge(
  context: Context,
): Promise<NonNullable<Destination['github']> & { github: GitHub; head: { owner: string; branch: string } }> {
  const { github: place, branch, remote } = await planShip(context);
  if (!place)
    throw new Refusal(`${remote} is not on GitHub, so there is no pull request. For Enterprise, set GITHUB_API_URL.`);
  return { ...place, github: await connectGitHub(context.env), head: { owner: place.owner, branch } };
}

async function heading(context: Context, grounds: Grounds): Promise<{ title: string; opening: string }> {
  const { git, subject, masker } = context;
  const issue = issueOf(context, grounds);
  const number = gitHubNumber(issue);
  if (number === undefined && isTicket(issue)) {
    const title = await ticketTitle({ ...context, issue });
    return {
      title: `${issue}: ${title ?? subject.branch}`,
      opening: `Closes ${issue}${title ? ` — ${escapeMarkdown(title)}` : ''}`,
    };
  }
  const subjects = await git.text(['log', '--reverse', '--format=%s', `${subject.mergeBase}..${subject.commit}`]);
  const title = oneLine(await masker.text(subjects.split('\n')[0] || String(subject.branch)));
  return { title, opening: number === undefined ? '' : `Closes #${number}` };
}

async function ticketTitle(context: Context): Promise<string | undefined> {
  const { ticket } = await fetchTicket(context, {});
  return ticket === null ? undefined : oneLine((await readTicket(context, ticket)).title);
}

function described({ number, url, draft }: Pull): PullRequest {
  return { number, url, draft };
}
