import * as z from 'zod';
import { anchor, prose } from '../../../agents/anchors.ts';
import { type Role, rulingsAgree } from '../../../agents/role.ts';
import instructions from './prompt.md';

const section = z.string().min(1).max(1200).describe("A section's id, exactly as given.");

const reply = z.strictObject({
  sections: z.array(
    z.strictObject({
      id: section,
      status: z.enum(['holds', 'violated', 'not applicable']),
      evidence: prose,
      anchor: anchor.nullable(),
    }),
  ),
  findings: z
    .array(
      z.strictObject({
        rule_section: section,
        concern: prose,
        anchor,
        severity: z.enum(['blocking', 'nit']),
        suggested_test: prose,
      }),
    )
    .max(30),
});

export const adherence: Role<z.output<typeof reply>, { sections: string[] }> = {
  instructions,
  reply,
  async validate({ sections, findings }, facts, anchors) {
    const unanchored = sections.filter(({ status, anchor }) => status !== 'not applicable' && anchor === null);
    return [
      ...rulingsAgree(
        facts.sections,
        sections,
        findings.map(({ rule_section }) => rule_section),
      ),
      ...unanchored.map(({ id }) => `Your evidence for ${id} has no anchor.`),
      ...(await anchors.check([...sections, ...findings].flatMap(({ anchor }) => anchor ?? []))),
    ];
  },
};
