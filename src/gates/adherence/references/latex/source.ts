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

export interface Piece extends Span {
  /** Set on a piece of a macro's body, and absent on an argument. */
  authors?: readonly string[];
}

export function fileSource(file: string, text: string): Source {
  const lineAt = lineFinder(text);
  return { text, placeOf: (from) => ({ file, line: lineAt(from) }), authorsAt: () => [] };
}

export function textOf({ source, from, to }: Span): string {
  return source.text.slice(from, to);
}

export function placeOf({ source, from, to }: Span): Place {
  return source.placeOf(from, to);
}

/** Text that nobody wrote, such as the value of an absent argument, placed at its cause. */
export function invented(text: string, cause: Span): Span {
  return { source: { text, placeOf: () => placeOf(cause), authorsAt: () => [] }, from: 0, to: text.length };
}

/** Pieces of other sources, end to end. */
export function spliced(pieces: readonly [Piece, ...Piece[]]): Source {
  const within = (from: number, to: number): Piece[] => {
    let end = 0;
    return pieces.flatMap((piece) => {
      const start = end;
      end += piece.to - piece.from;
      if (end <= from || start >= to || start === end) return [];
      return { ...piece, from: piece.from + Math.max(0, from - start), to: piece.from + Math.min(end, to) - start };
    });
  };
  return {
    text: pieces.map(textOf).join(''),
    placeOf(from, to) {
      // A key such as `sec:#1` is written where the argument is.
      const parts = within(from, to);
      return placeOf(parts.find((part) => !part.authors) ?? parts[0] ?? pieces[0]);
    },
    authorsAt(offset) {
      const [part] = within(offset, offset + 1);
      return part ? (part.authors ?? part.source.authorsAt(part.from)) : [];
    },
  };
}

const COMMENT = /(\\.)|%[^\n]*(?:\n[ \t]*)?/gs;

/** A span as TeX would take it for a name: with no comments, and each run of white space as one blank. */
export function wordOf(span: Span): string {
  const text = textOf(span);
  return /[%\s]/.test(text) ? text.replace(COMMENT, '$1').replace(/\s+/g, ' ').trim() : text;
}

/** The items of a list with commas, each from its first letter on. */
export function itemsOf(list: Span): Span[] {
  const items = textOf(list).matchAll(/%.*|([^\s,%](?:[^,%]|%.*)*)/g);
  return [...items]
    .filter(([, item]) => item)
    .map(({ 0: item, index }) => ({
      source: list.source,
      from: list.from + index,
      to: list.from + index + item.length,
    }));
}
