import { Fault } from '../../../domain/errors.ts';
import type { Finding, Flag, Step } from '../../../domain/result.ts';
import { clip, oneLine } from '../../../domain/text.ts';
import { anchorsOf, readReplies, writeBrief } from '../../briefs.ts';
import type { Context } from '../../context.ts';
import { flag } from '../../flags.ts';
import { diffSections, reviewable } from '../../reviewable.ts';
import { readTicket, ticketSection } from '../../ticket.ts';
import { type Reviewed, reviewed } from '../reviews.ts';
import { evidenceRows } from '../write-reports.ts';
import { extractCriteria } from './criteria.ts';
import { type Judged, judgeQa } from './judge.ts';
import { renderQa } from './report.ts';
import { qa } from './role.ts';

/** A ticket with no criteria needs no agent to fail. */
export async function briefQa(
  context: Context,
  { ticket: digest, steps }: { ticket: string | null; steps: Step[] },
): Promise<string[]> {
  if (digest === null) {
    throw new Fault(
      `there is no ticket for ${context.issue} to review against. Name one, set LINEAR_API_KEY, or give --spec FILE`,
    );
  }
  const ticket = await readTicket(context, digest);
  const criteria = extractCriteria(ticket.body);
  if (criteria.length === 0) return [];
  const evidence = await evidenceRows(context, steps);
  const parts = diffSections(await reviewable(context));
  const shared = [
    ticketSection(ticket),
    { title: 'Acceptance criteria', text: criteria.map((text, index) => `${index + 1}. ${text}`).join('\n') },
    {
      title: 'Checks that passed',
      text: Object.entries(evidence)
        .map(([line, row]) => `evidence.txt line ${line}: ${row}`)
        .join('\n'),
    },
  ];
  const facts = { criteria: criteria.length, split: parts.length > 1, evidence };
  return Promise.all(parts.map((part) => writeBrief(context, ['qa', qa], [...shared, ...part], facts)));
}

export async function concludeQa(
  context: Context,
  input: { ticket: string | null; replies: string[] },
): Promise<Reviewed> {
  const { body } = await readTicket(context, String(input.ticket));
  const judged = judgeQa(extractCriteria(body), await readReplies(context, qa, input.replies));
  const { verdict, reasoning, criteria } = judged;
  return reviewed(context, renderQa(judged), {
    status: verdict === 'Fail' ? 'fail' : 'pass',
    reason: `${verdict}. ${reasoning}`,
    findings: findingsOf(judged),
    flags: verdict === 'Fail' ? [] : await flagsOf(context, judged),
    detail: { qa: { verdict, criteria } },
  });
}

function findingsOf({ criteria, reasoning, omissions, scopeCreep, bugs }: Judged): Finding[] {
  if (criteria.length === 0) return [{ rule: 'qa#no-criteria', severity: 'blocking', message: reasoning }];
  const anchored = (rule: string, items: Judged['bugs']): Finding[] =>
    items.map(({ anchor: { file, line }, message }) => ({ rule, severity: 'warning', file, line, message }));
  return [
    ...criteria
      .filter(({ status }) => status !== 'met')
      .map(
        ({ number, text, status, reasoning }): Finding => ({
          rule: `qa#${status}`,
          severity: status === 'unmet' ? 'blocking' : 'warning',
          message: `Criterion ${number} is ${status}: ${clip(oneLine(text), 300)} (${reasoning})`,
        }),
      ),
    ...omissions.map((message): Finding => ({ rule: 'qa#omission', severity: 'warning', message })),
    ...anchored('qa#scope-creep', scopeCreep),
    ...anchored('qa#bug', bugs),
  ];
}

async function flagsOf(context: Context, { criteria, omissions, scopeCreep, bugs }: Judged): Promise<Flag[]> {
  const anchors = anchorsOf(context);
  const codeOf = (items: { anchor: Judged['bugs'][number]['anchor'] }[]): Promise<unknown[]> =>
    Promise.all(items.map(({ anchor }) => anchors.codeAt(anchor)));
  const partial = criteria.filter(({ status }) => status === 'partial');
  const partialCode = await codeOf(partial.flatMap(({ evidence }) => evidence.map((anchor) => ({ anchor }))));
  const listed = (items: Judged['bugs']): string =>
    items.map(({ anchor, message }) => `${anchor.file}:${anchor.line} ${message}`).join('; ');
  return [
    partial.length > 0 &&
      flag(
        'qa-partial',
        `QA found only partly met: ${partial.map(({ text }) => text).join('; ')}`,
        partial.map(({ text }) => text),
        partialCode,
      ),
    omissions.length > 0 && flag('qa-omissions', `QA found left undone: ${omissions.join('; ')}`, omissions),
    scopeCreep.length > 0 &&
      flag('qa-scope-creep', `QA found beyond the ticket: ${listed(scopeCreep)}`, await codeOf(scopeCreep)),
    bugs.length > 0 && flag('qa-bugs', `QA noticed bugs: ${listed(bugs)}`, await codeOf(bugs)),
  ].flatMap((raised) => (raised ? { ...raised, lasting: true } : []));
}
