export interface Place {
  file: string;
  line: number;
}

export interface Reference extends Place {
  kind: 'citation' | 'crossref';
  key: string;
}

/** A reference that leads nowhere, or a file that a manuscript names and that cannot be read. */
export interface Break extends Reference {
  /** The keys that it could have meant. */
  known?: ReadonlySet<string>;
  /** What to say of a break that is only a warning. */
  doubt?: string;
}

/** One document as its toolchain would read it. */
export interface Manuscript {
  /** The file that one builds: a LaTeX root, a Markdown page or a book's project file. */
  root: string;
  /** Every path that was looked for, found or not, since adding or deleting one changes the outcome. */
  uses: ReadonlySet<string>;
  breaks: Break[];
}

/** Turns offsets in a text into line numbers. It indexes the text only if asked, as most files have no break. */
export function lineFinder(text: string): (offset: number) => number {
  let ends: number[] | undefined;
  return (offset) => {
    ends ??= Array.from(text.matchAll(/\n/g), (match) => match.index);
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}
