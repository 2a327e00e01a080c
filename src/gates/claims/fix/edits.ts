import type { Repair } from '../claim.ts';
import type { Item } from '../dossier.ts';

export interface Edit extends Repair {
  line: number;
}

/** What can go into Markdown, inside or outside backticks, and stay text. */
const PLAIN = /^[\p{L}\p{N}_.@+/-]+$/u;

/** The edit for a contradiction, or why a person has to make it. `neighbours` are the claims on its line. */
export function editFor(item: Item, neighbours: readonly Item[], text: string): Edit | string {
  const repair = item.observation?.repair;
  if (!repair) return 'the evidence does not say what would be true';
  if (!PLAIN.test(repair.to)) return 'the true value is not plain enough to write into a document';
  const clashes = neighbours.some(
    ({ probe, observation }) =>
      Object.values(probe ?? {}).includes(repair.from) && observation?.repair?.to !== repair.to,
  );
  if (clashes) return 'another claim on the line rests on the same words';
  const found = [...(linesOf(text)[item.line - 1] ?? '').matchAll(wordsOf(repair))].length;
  // A link often shows its own target. A number that comes twice may mean two things.
  if (found === 1 || (found > 1 && /[a-z]\.[a-z]|\//i.test(repair.from))) return { line: item.line, ...repair };
  return 'the words to change cannot be singled out on the line';
}

/** Changes nothing else, not even a line end or a byte-order mark. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const edited = linesOf(text).map((line, index) => {
    const spans = edits
      .filter((edit) => edit.line === index + 1)
      .flatMap((edit) => [...line.matchAll(wordsOf(edit))].map((match) => [match.index, edit] as const));
    const fromTheEnd = [...new Map(spans)].sort(([a], [b]) => b - a);
    return fromTheEnd.reduce(
      (result, [at, { from, to }]) => result.slice(0, at) + to + result.slice(at + from.length),
      line,
    );
  });
  return edited.join('');
}

function linesOf(text: string): string[] {
  return text.split(/(?<=\n|\r(?!\n))/);
}

function wordsOf({ from }: Repair): RegExp {
  const literal = from.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  return new RegExp(`(?<=^|[^\\w./-]|\\bv(?=\\d))${literal}(?![\\w/-]|\\.(?!x\\b)\\w)`, 'g');
}
