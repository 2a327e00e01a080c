import * as z from 'zod';
import { anchor, prose } from '../../../agents/anchors.ts';
import { type Role, rulingsAgree } from '../../../agents/role.ts';
import instructions from './prompt.md';

export const SEVERITIES = ['Critical', 'High', 'Medium', 'Low', 'Nit'] as const;

const id = z.string().max(10).describe('A rubric id, such as M2.');

const reply = z.strictObject({
  items: z.array(z.strictObject({ id, status: z.enum(['holds', 'violated', 'not applicable']) })),
  findings: z
    .array(z.strictObject({ rule: id, severity: z.enum(SEVERITIES), message: prose, remedy: prose, anchor }))
    .max(100),
});

export const migration: Role<z.output<typeof reply>, { items: string[]; alreadyFound: string[] }> = {
  instructions,
  reply,
  async validate({ items, findings }, facts, anchors) {
    return [
      ...rulingsAgree(
        facts.items,
        items,
        findings.map(({ rule }) => rule),
        facts.alreadyFound,
      ),
      ...(await anchors.check(findings.map((finding) => finding.anchor))),
    ];
  },
};
