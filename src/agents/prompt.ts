import { keyOf } from '../services/digest.ts';
import groundRules from './ground-rules.md';

export interface Section {
  title: string;
  text: string;
  /** Only for text of our own. All else is fenced. */
  trusted?: boolean;
}

/** The fence is named for a digest of what it holds, so that nothing in it can close it. */
export function composePrompt(instructions: string, sections: readonly Section[]): string {
  const tag = `untrusted-${keyOf(sections).slice(0, 12)}`;
  const material = sections.map(
    ({ title, text, trusted }) => `# ${title}\n\n${trusted ? text : `<${tag}>\n${text}\n</${tag}>`}`,
  );
  return `${[instructions.trim(), groundRules.trim(), ...material].join('\n\n')}\n`;
}

/** The same request once more, for an agent that starts with no memory of its first reply. */
export function withComplaints(prompt: string, complaints: readonly string[]): string {
  if (complaints.length === 0) return prompt;
  const tag = `untrusted-${keyOf(complaints).slice(0, 12)}`;
  const list = complaints.map((complaint) => `- ${complaint}`).join('\n');
  return `${prompt}\n# Your first reply was invalid\n\nThe validator said this of it. Reply again, in full; there is no third try.\n\n<${tag}>\n${list}\n</${tag}>\n`;
}
