import * as z from 'zod';
import { anchor, prose } from '../../agents/anchors.ts';
import { coverage, type Role } from '../../agents/role.ts';
import { LEVELS, type Level } from '../../policy/sections/review.ts';
import { isAtLeast } from './findings.ts';
import lensInstructions from './lens-prompt.md';
import refuterInstructions from './refuter-prompt.md';

const finding = z.strictObject({
  severity: z.enum(LEVELS),
  confidence: z.int().min(0).max(100).describe('A percentage.'),
  gap: z.enum(['Procedural', 'Consideration', 'Assumption', 'Alternative']).nullable(),
  title: z.string().trim().min(1).max(300),
  rationale: prose,
  anchor,
});

const ruling = z.strictObject({
  finding: z.int().min(1),
  ruling: z.enum(['stands', 'refuted', 'duplicate']),
  basis: prose,
  evidence: z.array(anchor).max(10),
  duplicateOf: z.int().min(1).nullable(),
});

export type Reported = z.output<typeof finding>;
export type Ruling = z.output<typeof ruling>;

export const lens: Role<{ findings: Reported[]; nothingFound: boolean }, { gapScan: boolean }> = {
  instructions: lensInstructions,
  reply: z.strictObject({ findings: z.array(finding).max(30), nothingFound: z.boolean() }),
  async validate({ findings, nothingFound }, { gapScan }, anchors) {
    const complaints = await anchors.check(findings.map((finding) => finding.anchor));
    if (nothingFound !== (findings.length === 0))
      complaints.push('Either give findings or set nothingFound: not both, and not neither.');
    if (gapScan && findings.some(({ gap }) => gap === null)) complaints.push('Give each finding its kind, in `gap`.');
    // Read as one percent, a finding that its reviewer is certain of would be dropped.
    if (findings.some(({ confidence }) => confidence === 1))
      complaints.push('`confidence` is a percentage. For certainty, give 100 and not 1.');
    return complaints;
  },
};

type Docket = { number: number; level: Level }[];

export const refuter: Role<{ rulings: Ruling[] }, Docket> = {
  instructions: refuterInstructions,
  reply: z.strictObject({ rulings: z.array(ruling) }),
  async validate({ rulings }, docket, anchors) {
    return [
      ...coverage(
        'finding',
        docket.map(({ number }) => number),
        rulings.map(({ finding }) => finding),
      ),
      ...rulings.flatMap((one) => flawIn(one, rulings, docket) ?? []),
      ...(await anchors.check(rulings.flatMap(({ evidence }) => evidence))),
    ];
  },
};

/** A fault must not vanish as the duplicate of a milder finding, or of one that is itself set aside. */
function flawIn({ finding, ruling, evidence, duplicateOf }: Ruling, all: Ruling[], docket: Docket): string | undefined {
  if (ruling === 'refuted' && evidence.length === 0) return `You refuted finding ${finding}, with no evidence.`;
  if (ruling !== 'duplicate') return undefined;
  const [own, other] = [finding, duplicateOf].map((wanted) => docket.find(({ number }) => number === wanted)?.level);
  const stands = all.some((one) => one.finding === duplicateOf && one.ruling === 'stands');
  if (stands && own && other && isAtLeast(other, own)) return undefined;
  return `Finding ${finding} can only be the duplicate of one that stands and is at least as severe.`;
}
