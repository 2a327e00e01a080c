import { escapeMarkdown } from './markdown.ts';
import type { Job } from './request.ts';
import { clip, short } from './text.ts';

/** The keyword attributes by which an operator filters runs in the Temporal UI. No decision rests on them. */
export const SEARCH_ATTRIBUTES = ['Repository', 'Branch', 'Issue', 'Gate', 'Verdict'] as const;

export function searchAttributesOf({ subject, issue, gate }: Job): Record<string, string[]> {
  return {
    Repository: [subject.repository.name],
    Branch: [subject.branch ?? 'HEAD'],
    Issue: [issue],
    Gate: [gate],
    Verdict: ['running'],
  } satisfies Record<(typeof SEARCH_ATTRIBUTES)[number], string[]>;
}

/** The line that the Temporal UI shows for a run, in Markdown. */
export function summaryOf({ gate, subject }: Job): string {
  return `${gate} ${escapeMarkdown(clip(`${subject.repository.name} ${subject.branch ?? 'HEAD'}`, 50))} ${short(subject.commit)}`;
}
