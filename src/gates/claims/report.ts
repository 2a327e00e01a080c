/** The one report of a run, and the result that follows from it. */
import type { Finding, Outcome } from '../../domain/result.ts';
import { clip, count } from '../../domain/text.ts';
import type { Context } from '../context.ts';
import { flag } from '../flags.ts';
import { unverified } from './claim.ts';
import { type Dossier, type Handed, handOn, type Item, open } from './dossier.ts';
import { objectionsToReport, tally } from './judge.ts';
import { NARRATION } from './reading/narration.ts';

/** The result enters workflow history. */
const MOST_LISTED_BYTES = 400_000;
const MOST_FINDINGS = 200;

/** What the gate cannot check without itself relying on it. */
export const ASSUMPTIONS = ['Node.js', 'git', 'the file system', "the gate's own samples"].map(
  (what) => `${what}: assumed sound`,
);

export interface Report extends Dossier {
  artifact: 'investigation_report' | 'blocked_execution_report';
  repository: string;
}

export type Ending = Outcome & { notes: string[] };

/** `blocked` says why a step did not pass. Nothing that was observed before then is evidence. */
export async function writeClaimsReport(
  context: Context,
  input: { dossier: string; blocked?: string },
): Promise<Handed> {
  const { blocked } = input;
  const known = input.dossier === '' ? {} : await open<Partial<Dossier>>(context, input.dossier);
  const seen = (known.items ?? []).map((item) =>
    blocked ? { ...item, observation: unverified('the run was blocked'), inherited: undefined } : item,
  );
  const report: Report = {
    documents: [],
    capabilities: {},
    calibrated: [],
    conduct: { changed: [], strayed: [], reads: 0, rounds: 0 },
    ...known,
    artifact: blocked ? 'blocked_execution_report' : 'investigation_report',
    repository: context.subject.repository.id,
    items: distinct(seen).sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1)),
    limitations: [...(known.limitations ?? []), ...(blocked ? [`The run was blocked at ${blocked}`] : [])],
  };
  const repeats = seen.length - report.items.length;
  return handOn(context, report, {
    reason: `one report of ${count(report.items.length, 'claim')}${repeats > 0 ? `, less ${count(repeats, 'repeat')}` : ''}`,
    objections: objectionsToReport(seen, report.items),
  });
}

/** A claim that is made again on another line is kept, because each needs its own repair. */
function distinct(items: readonly Item[]): Item[] {
  const keyOf = ({ file, line, probe, text, observation }: Item): string =>
    JSON.stringify([file, line, probe ?? text, observation?.verdict]);
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

/** Reads the stored report back, and gives the result from that alone. */
export async function concludeClaims(context: Context, input: { dossier: string }): Promise<Ending> {
  const report = await open<Report>(context, input.dossier);
  const { artifact, documents, items, capabilities, calibrated, confidence = 0, venues, board } = report;
  const counts = tally(items);
  const blocked = artifact === 'blocked_execution_report';
  const urgency = ({ observation, inherited }: Item): number =>
    observation?.verdict === 'contradicted' ? (inherited ? 1 : 0) : observation?.verdict === 'verified' ? 2 : 3;
  const urgent = items.toSorted((a, b) => urgency(a) - urgency(b));
  const listed = fitting(urgent);
  const findings = [...urgent.flatMap(findingOf), ...documents.flatMap(narrationOf)];
  const limitations = [
    ...report.limitations,
    ...(items.length > listed.size
      ? [`Of ${items.length} claims, ${listed.size} are listed, contradictions first.`]
      : []),
    ...(findings.length > MOST_FINDINGS ? [`Of ${findings.length} findings, ${MOST_FINDINGS} are listed.`] : []),
  ];

  const failed = counts.contradicted > counts.inherited;
  const older = counts.inherited > 0 ? ` (${counts.inherited} from before this branch)` : '';
  const summary = `${counts.verified} verified, ${counts.contradicted} contradicted${older}, ${counts.unverified} unverified`;
  const nothing =
    items.length === 0 ? 'No claims were found' : `None of ${count(items.length, 'claim')} could be settled`;
  const where = documents.length === 0 ? ', because there is no document' : '';
  const unsettled = !blocked && counts.verified + counts.contradicted === 0;
  const repairable = items.some(({ observation, inherited }) => observation?.repair && !inherited);
  return {
    status: blocked ? 'error' : failed ? 'fail' : 'pass',
    reason: blocked ? 'nothing is settled, because the run was blocked' : summary,
    next: repairable ? `plimsoll claims --fix ${context.run}` : undefined,
    findings: findings.slice(0, MOST_FINDINGS),
    flags: unsettled
      ? [
          flag(
            'no-claims',
            `${nothing}${where}, so nothing was checked.`,
            documents.map(({ digest }) => digest),
          ),
        ]
      : [],
    notes: [...documents.map(coverageOf), ...limitations],
    detail: {
      artifact,
      report: input.dossier,
      counts,
      claims: items.filter((item) => listed.has(item)).map(shown),
      documents: documents.map(({ file, coverage }) => ({ file, ...coverage })),
      ...{ assumptions: ASSUMPTIONS, capabilities, calibrated, confidence, limitations, venues, board },
    },
  };
}

function fitting(items: readonly Item[]): Set<Item> {
  const listed = new Set<Item>();
  let bytes = 0;
  for (const item of items) {
    bytes += Buffer.byteLength(JSON.stringify(shown(item)));
    if (bytes > MOST_LISTED_BYTES) break;
    listed.add(item);
  }
  return listed;
}

function shown({ file, line, text, kind, method, settledBy, observation, inherited }: Item): object {
  const refutedBy =
    settledBy && observation?.verdict !== 'unverified' ? clip(`another answer to: ${settledBy}`, 200) : undefined;
  return { file, line, text, ...observation, kind, method, refutedBy, inherited };
}

function findingOf({ file, line, text, probe, observation, inherited }: Item): Finding[] {
  if (observation?.verdict !== 'contradicted') return [];
  const message = `"${clip(text, 120)}": ${observation.evidence}.${inherited ? ' It was so before this branch.' : ''}`;
  return [
    { rule: `claims#${probe?.type ?? 'analysis'}`, severity: inherited ? 'warning' : 'blocking', file, line, message },
  ];
}

function narrationOf({ file, narration }: Report['documents'][number]): Finding[] {
  return narration.map(({ line, rule }) => ({
    rule: `claims#${rule}`,
    severity: 'warning',
    file,
    line,
    message: `A plan should hold only the present, and here ${NARRATION[rule].means}.`,
  }));
}

function coverageOf({ file, coverage: { lines, checkable, prose, silent } }: Report['documents'][number]): string {
  return `${file}: ${silent} of ${count(lines, 'line')} yielded no claim, ${prose} only prose, and ${checkable} a claim that a detector fits.`;
}
