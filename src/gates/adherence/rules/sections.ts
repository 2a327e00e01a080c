import { posix } from 'node:path';
import { parseMarkdown } from '../markdown.ts';
import type { RuleFile } from './discover.ts';

/** What one prompt holds, and one reply rules on. */
const BATCH = { sections: 150, characters: 250_000 };

/** What a reviewer rules on: a heading's text, up to the next heading of any level. */
export interface RuleSection {
  /** `path#heading` */
  id: string;
  /** On the branch, and at the merge base. */
  now?: string;
  before?: string;
}

/** A copy or a link beside its original, as CLAUDE.md often is of AGENTS.md, adds none. */
export function sectionsOf(files: readonly RuleFile[]): RuleSection[] {
  const seen = new Set<string>();
  return files.flatMap(({ path, now, before }) => {
    const content = JSON.stringify([posix.dirname(path), now, before]);
    if (seen.has(content)) return [];
    seen.add(content);
    const [current, earlier] = [split(now ?? ''), split(before ?? '')];
    const slugs = new Set([...current.keys(), ...earlier.keys()]);
    return [...slugs].map((slug) => ({ id: `${path}#${slug}`, now: current.get(slug), before: earlier.get(slug) }));
  });
}

/** Whether the branch rewrites or removes it. */
export function isAltered({ now, before }: RuleSection): boolean {
  return before !== undefined && before !== now;
}

/** A section as its reviewer gets it. */
export function shown(section: RuleSection): string {
  const { id, now, before } = section;
  const earlier = `--- ${now ? 'Before this branch it read' : 'The branch removes this section. It read'}:\n${before}`;
  return [`=== ${id}`, now, isAltered(section) && earlier].filter(Boolean).join('\n');
}

/** No section is cut, so one that is longer than a batch has one to itself. */
export function batchesOf(sections: readonly RuleSection[]): RuleSection[][] {
  const batches: RuleSection[][] = [];
  let room = 0;
  for (const section of sections) {
    const size = shown(section).length;
    if (size > room || batches.at(-1)?.length === BATCH.sections) {
      batches.push([]);
      room = BATCH.characters;
    }
    batches.at(-1)?.push(section);
    room -= size;
  }
  return batches;
}

/** By slug. No line is lost: a title that only leads to a deeper heading joins that one's section. */
function split(text: string): Map<string, string> {
  const lines = text.split('\n');
  const tokens = parseMarkdown(text);
  const headings = tokens.flatMap(({ type, map, tag, level }, at) =>
    type === 'heading_open' && level === 0 && map ? { map, depth: tag, title: tokens[at + 1]?.content ?? '' } : [],
  );
  const sections = new Map<string, string>();
  const repeats = new Map<string, number>();
  let start = 0;
  for (const [at, { map, depth, title }] of [{ map: [0, 0], depth: 'h0', title: 'top' }, ...headings].entries()) {
    const next = headings[at];
    const end = next?.map[0] ?? lines.length;
    const hasBody = lines.slice(map[1], end).some((line) => line.trim());
    if (!hasBody && (at === 0 || (next && next.depth > depth))) continue;
    const slug = slugOf(title);
    const times = (repeats.get(slug) ?? 0) + 1;
    repeats.set(slug, times);
    sections.set(times > 1 ? `${slug}~${times}` : slug, lines.slice(start, end).join('\n').trim());
    start = end;
  }
  return sections;
}

function slugOf(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['section'];
  return words.slice(0, 12).join('-');
}
