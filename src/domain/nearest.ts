/** The known word that `word` is most likely a slip for, in any letter case. Undefined if none is close. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: string | undefined;
  let fewest = Number.POSITIVE_INFINITY;
  for (const candidate of known) {
    const slips = slipsBetween(typed, candidate.toLowerCase());
    if (slips < fewest) [best, fewest] = [candidate, slips];
  }
  return best;
}

/** Edit distance is quadratic, so longer text is compared by its start alone. */
const LONGEST_WORD = 64;

function slipsBetween(a: string, b: string): number {
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  const allowed = Math.min(3, Math.ceil(shorter.length / 3));
  const isNear =
    longer.length <= LONGEST_WORD && Math.max(longer.length - shorter.length, lettersLacking(a, b)) <= allowed;
  const edits = isNear ? editDistance(a, b) : Number.POSITIVE_INFINITY;
  if (edits <= allowed && edits < longer.length) return edits;
  // `environment` for `env`: a likely slip, but less so than any typo.
  if (shorter.length >= 3 && longer.startsWith(shorter)) return 3 + longer.length - shorter.length;
  return Number.POSITIVE_INFINITY;
}

/** How many letters of `a` are nowhere in `b`. Each takes an edit, which rules out most words at little cost. */
function lettersLacking(a: string, b: string): number {
  let lacking = 0;
  for (let i = 0; i < a.length; i++) if (!b.includes(a.charAt(i))) lacking++;
  return lacking;
}

/** Insertions, deletions, substitutions and swaps of neighbours, each counting one. */
function editDistance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  const cost = (row: number[], j: number) => row[j] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        cost(previous, j) + 1,
        cost(row, j - 1) + 1,
        cost(previous, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1),
        swapped ? cost(older, j - 2) + 1 : Number.POSITIVE_INFINITY,
      );
    }
    [older, previous] = [previous, row];
  }
  return cost(previous, b.length);
}
