import * as z from 'zod';
import { anchor, prose } from '../../../agents/anchors.ts';
import type { Role } from '../../../agents/role.ts';
import instructions from './prompt.md';

const CLASSES = [
  'unstated_assumption',
  'edge_case',
  'coupling',
  'contract_violation',
  'convention_break',
  'failure_mode',
] as const;

const reply = z.strictObject({
  findings: z.array(z.strictObject({ class: z.enum(CLASSES), message: prose, anchor })).max(50),
  nothingFound: z.boolean().describe('True only if you searched thoroughly and have no finding.'),
});

export type AdversaryReply = z.output<typeof reply>;

export const adversary: Role<AdversaryReply> = {
  instructions,
  reply,
  async validate({ findings, nothingFound }, _, anchors) {
    const unclear =
      nothingFound === (findings.length === 0) ? [] : ['Either give findings, or set nothingFound to true.'];
    return [...unclear, ...(await anchors.check(findings.map((finding) => finding.anchor)))];
  },
};
