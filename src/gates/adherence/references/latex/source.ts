/** Text that TeX reads, which remembers where each part of it was written. */
import { lineFinder, type Place } from '../manuscript.ts';

export interface Source {
  text: string;
  placeOf(from: number, to: number): Place;
  /** The macros whose bodies produced the text at an offset. Text that was passed as an argument is not theirs. */
  authorsAt(offset: number): readonly string[];
}

export interface Span {
  source: Source;
  from: number;
  to: number;
}

/** Part of a macro's body, with the macros that produced it, or else an argument. */
export interface Piece {
  span: Span;
  authors?: readonly string[];
}

export function fileSource(file: string, text: string): Source {
  const lineAt = lineFinder(text);
  return { text, placeOf: (from) => ({ file, line: lineAt(from) }), authorsAt: () => [] };
}

export function textOf({ source, from, to }: Span): string {
  return source.text.slice(from, to);
}

/** The part of a span between two offsets in its own text. */
export function partOf(span: Span, from: number, to = span.to - span.from): Span {
  return { source: span.source, from: span.from + from, to: span.from + to };
}

export function placeOf({ source, from, to }: Span): Place {
  return source.placeOf(from, to);
}

/** Text that nobody wrote, such as the value of an absent argument, placed at its cause. */
export function invented(text: string, cause: Span): Span {
  return { source: { text, placeOf: () => placeOf(cause), authorsAt: () => [] }, from: 0, to: text.length };
}

/** Pieces of other sources, end to end. */
export class Splice implements Source {
  readonly text: string = '';

  constructor(private readonly pieces: readonly [Piece, ...Piece[]]) {
    for (const { span } of pieces) this.text += textOf(span);
  }

  placeOf(from: number, to: number): Place {
    // A key such as `sec:#1` is written where the argument is.
    const parts = this.#within(from, to);
    return placeOf((parts.find(({ authors }) => !authors) ?? parts[0] ?? this.pieces[0]).span);
  }

  authorsAt(offset: number): readonly string[] {
    const part = this.#within(offset, offset + 1)[0];
    return part ? (part.authors ?? part.span.source.authorsAt(part.span.from)) : [];
  }

  #within(from: number, to: number): Piece[] {
    const parts: Piece[] = [];
    let start = 0;
    for (const { span, authors } of this.pieces) {
      const end = start + span.to - span.from;
      if (start < end && start < to && end > from)
        parts.push({ span: partOf(span, Math.max(from, start) - start, Math.min(to, end) - start), authors });
      start = end;
    }
    return parts;
  }
}

const COMMENT = /(\\.)|%[^\n]*(?:\n[ \t]*)?/gs;

/** A span as TeX would take it for a name: with no comments, and each run of white space as one blank. */
export function wordOf(span: Span): string {
  const text = textOf(span);
  return /[%\s]/.test(text) ? text.replace(COMMENT, '$1').replace(/\s+/g, ' ').trim() : text;
}

/** The items of a list with commas, each from its first letter on. */
export function itemsOf(list: Span | undefined): Span[] {
  if (!list) return [];
  const text = textOf(list);
  if (/^[^\s,%]+$/.test(text)) return [list];
  return [...text.matchAll(/%.*|([^\s,%](?:[^,%]|%.*)*)/g)].flatMap(({ 1: item, index }) =>
    item ? partOf(list, index, index + item.length) : [],
  );
}
