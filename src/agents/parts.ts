import type { FileDiff } from '../services/git/diff.ts';

/** About 30,000 tokens, which leaves a model room to read further and to think. */
export const PART_CHARACTERS = 100_000;

const SIGNS = { added: '+', removed: '-', context: ' ' };

/** The whole diff with numbered lines, in as many parts as it takes: cut between files, else hunks, else lines. */
export function splitDiff(files: readonly FileDiff[], size = PART_CHARACTERS): string[] {
  const pieces = files.flatMap((file) => {
    const heading = headingOf(file);
    const room = Math.max(size - heading.length - 20, 100);
    const hunks = file.hunks.flatMap((hunk) => {
      const lines = hunk.flatMap(({ side, line, text }) => wrap(`${line} ${SIGNS[side]} `, text, room));
      return pack(lines, room, '\n');
    });
    const bodies = pack(hunks, room, '\n…\n');
    return bodies.length === 0
      ? [heading]
      : bodies.map((body, index) => `${heading}${index > 0 ? ', continued' : ''}\n${body}`);
  });
  return pack(pieces, size, '\n\n');
}

export function headingOf({ path, fate, from, modeChange }: FileDiff): string {
  const remarks = [fate + (from ? ` from ${JSON.stringify(from)}` : ''), ...(modeChange ? [`mode ${modeChange}`] : [])];
  return `=== ${JSON.stringify(path)} (${remarks.join(', ')})`;
}

/** A line that is longer than a part goes on under the same number. */
function wrap(prefix: string, text: string, room: number): string[] {
  const width = room - prefix.length;
  const count = Math.max(1, Math.ceil(text.length / width));
  return Array.from({ length: count }, (_, index) => prefix + text.slice(index * width, (index + 1) * width));
}

function pack(items: readonly string[], size: number, separator: string): string[] {
  const packs: string[] = [];
  for (const item of items) {
    const last = packs.at(-1);
    if (last !== undefined && last.length + separator.length + item.length <= size)
      packs[packs.length - 1] = last + separator + item;
    else packs.push(item);
  }
  return packs;
}
