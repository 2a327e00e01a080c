/** The characters of a text from `start` up to, and not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

const MASK = '***';

export function occurrences(text: string, value: string): Span[] {
  const spans: Span[] = [];
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1)) {
    spans.push({ start, end: start + value.length });
  }
  return spans;
}

/** In order, with overlapping spans joined: masking one secret at a time would leave part of the other. */
export function merge(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/** Replaces merged spans. One that starts before the text got its mask there, and is only removed. */
export function conceal(text: string, spans: readonly Span[]): string {
  let result = '';
  let position = 0;
  for (const { start, end } of spans) {
    if (start >= text.length) break;
    if (start >= 0) result += text.slice(position, start) + MASK;
    position = end;
  }
  return result + text.slice(position);
}
