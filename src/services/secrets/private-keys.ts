import type { Span } from './spans.ts';

const PIECES = /-----(BEGIN|END) ?[A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----|[A-Za-z\d+/=]+|\n/g;
/** A run of base64 this long is key material. */
const BODY_RUN = 40;
/** Line breaks between two parts of one key: room for armour headers, a short last line and a checksum. */
const MOST_BREAKS = 5;

interface Block {
  start: number;
  /** Unset until key material is seen: a header that is only mentioned is no secret. */
  end?: number;
  breaks: number;
}

export interface PrivateKeys {
  spans: Span[];
  /** Where a block starts that more text could continue. */
  unfinished?: number;
}

/** Unlike secretlint's rule, this also finds a key that is encrypted, cut short, or printed with a prefix on each line. */
export function findPrivateKeys(text: string): PrivateKeys {
  if (!text.includes('PRIVATE KEY')) return { spans: [] };

  const blocks: Block[] = [];
  let open: Block | undefined;
  for (const { 0: piece, 1: marker, index } of text.matchAll(PIECES)) {
    if (marker === 'BEGIN') {
      open = { start: index, breaks: 0 };
      blocks.push(open);
    } else if (open && marker === 'END') {
      if (open.end) open.end = index + piece.length;
      open = undefined;
    } else if (open && piece.length >= BODY_RUN) {
      open.end = index + piece.length;
      open.breaks = 0;
    } else if (open && piece === '\n' && ++open.breaks > MOST_BREAKS) {
      open = undefined;
    }
  }
  return { spans: blocks.flatMap(({ start, end }) => (end ? [{ start, end }] : [])), unfinished: open?.start };
}
