/** From a diff to the lenses' briefs, and from their replies to the refuter's. `eval` takes the same path. */
import { splitDiff } from '../../agents/parts.ts';
import type { Section } from '../../agents/prompt.ts';
import { Refusal } from '../../domain/errors.ts';
import { anchorsOf, readReplies, writeBrief } from '../briefs.ts';
import { cast } from '../consult.ts';
import type { Context } from '../context.ts';
import { diffSections, type Reviewable, reviewable } from '../reviewable.ts';
import { type Candidate, placeOf, type Raised, tagsOf } from './findings.ts';
import { applyRulings, type Ruled } from './judge.ts';
import { GAP_SCAN, type Lens, type Panel } from './panels.ts';
import { lens as lensRole, refuter } from './roles.ts';
import { type Sifted, sift } from './sift.ts';

const FINDINGS_PER_BRIEF = 40;
/** Where the diff is too long to give whole, the refuter gets this many lines on each side of a finding. */
const AROUND = 20;

export interface Briefed extends Omit<Lens, 'brief'> {
  briefs: string[];
}

/** The digests of one lens's valid replies. */
export interface Heard extends Omit<Lens, 'brief'> {
  replies: string[];
}

export interface Hearing {
  heard: Heard[];
  /** The digests of the refuter's replies. */
  rulings: string[];
}

export async function requireAgent(context: Context, command: string): Promise<void> {
  if ((await cast(context, 'lens')).use !== null) return;
  throw new Refusal(
    'No agent is configured to review. Name one under `agents` in the policy or with --agent, or answer for each lens yourself.',
    `${command} --agent handoff`,
  );
}

/** Every brief is written before any lens has replied, so none can hold another's findings. */
export function briefLenses(context: Context, { lenses }: Panel, diff: Reviewable): Promise<Briefed[]> {
  const parts = diffSections(diff);
  return Promise.all(
    lenses.map(async ({ name, tag, brief }) => {
      const own = { title: `Your lens: ${name}`, text: brief, trusted: true };
      const facts = { gapScan: name === GAP_SCAN };
      const briefs = parts.map((part) => writeBrief(context, ['lens', lensRole], [own, ...part], facts));
      return { name, tag, briefs: await Promise.all(briefs) };
    }),
  );
}

/** No briefs, if code has left no finding to refute. */
export async function briefRefuter(context: Context, { heard }: Pick<Hearing, 'heard'>): Promise<string[]> {
  const { candidates, diff } = await weigh(context, { heard, rulings: [] });
  const briefs: string[] = [];
  for (let start = 0; start < candidates.length; start += FINDINGS_PER_BRIEF) {
    const batch = candidates.slice(start, start + FINDINGS_PER_BRIEF);
    const text = batch.map((candidate, index) => describe(candidate, start + index + 1)).join('\n\n');
    const docket = batch.map(({ level }, index) => ({ number: start + index + 1, level }));
    const sections = [{ title: 'The findings', text }, ...diffFor(batch, diff)];
    briefs.push(await writeBrief(context, ['refuter', refuter], sections, docket));
  }
  return briefs;
}

/** All that follows from the replies so far. */
export async function weigh(context: Context, hearing: Hearing): Promise<Sifted & Ruled & { diff: Reviewable }> {
  const diff = await reviewable(context);
  const sifted = sift(await raisedIn(context, hearing.heard), diff.files);
  const rulings = (await readReplies(context, refuter, hearing.rulings)).flatMap((reply) => reply.rulings);
  return { diff, ...sifted, ...applyRulings(sifted.candidates, rulings) };
}

async function raisedIn(context: Context, heard: readonly Heard[]): Promise<Raised[]> {
  const anchors = anchorsOf(context);
  const raised: Raised[] = [];
  for (const { name, tag, replies } of heard) {
    const findings = (await readReplies(context, lensRole, replies)).flatMap((reply) => reply.findings);
    for (const { severity, gap, anchor, ...said } of findings) {
      const place = { file: anchor.file, line: anchor.line, removed: (await anchors.codeAt(anchor)).lines === 0 };
      raised.push({ lens: name, tag: name === GAP_SCAN ? `${tag}: ${gap}` : tag, level: severity, ...said, ...place });
    }
  }
  return raised;
}

function describe(candidate: Candidate, number: number): string {
  const { level, removed, title, rationale, merged } = candidate;
  return [
    `${number}. ${level} [${tagsOf(candidate).join(', ')}] ${placeOf(candidate)}${removed ? ' (a removed line)' : ''}: ${title}`,
    rationale,
    ...merged.map((other) => `Also reported, at line ${other.line}, as: ${other.title} ${other.rationale}`),
  ].join('\n');
}

function diffFor(batch: readonly Candidate[], diff: Reviewable): Section[] {
  const [first = [], ...rest] = diffSections(diff);
  if (rest.length === 0) return first;
  const excerpts = diff.files.flatMap((file) => {
    const lines = batch.filter((one) => one.file === file.path).flatMap(({ line, position }) => [line, position]);
    const hunks = file.hunks.map((hunk) => hunk.filter((row) => lines.some((at) => Math.abs(row.line - at) <= AROUND)));
    return lines.length > 0 ? { ...file, hunks: hunks.filter((hunk) => hunk.length > 0) } : [];
  });
  return [...first.slice(0, 1), { title: 'Excerpts from the diff', text: splitDiff(excerpts)[0] ?? '' }];
}
