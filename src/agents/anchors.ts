import * as z from 'zod';
import type { Files } from '../domain/files.ts';
import type { Code } from '../domain/result.ts';
import { keyOf } from '../services/digest.ts';

export const prose = z.string().trim().min(1).max(2000);

export const anchor = z.strictObject({
  file: z.string().min(1).max(1000).describe("The path from the repository's root."),
  line: z.int().min(1),
  quote: prose.describe('Code that stands on that line, copied exactly.'),
});

export type Anchor = z.output<typeof anchor>;

/** A finding's code is its line and this many on each side, so that a fix beside the line counts as a change. */
const AROUND = 3;

export interface AnchorSources {
  head: Files;
  /** The lines that the diff removes from a file, by their old numbers. */
  removed(file: string): Promise<ReadonlyMap<number, string>>;
  /** A prompt shows secrets masked, and a reply is masked when it arrives. */
  mask(text: string): Promise<string>;
}

/** Checks what a reply says of the commit against the commit. */
export class Anchors {
  constructor(private readonly sources: AnchorSources) {}

  /** One complaint for each anchor that does not hold. `evidence` has the header rows of evidence.txt, by line. */
  async check(anchors: readonly Anchor[], evidence?: Record<number, string>): Promise<string[]> {
    const complaints: string[] = [];
    for (const one of anchors) {
      const complaint = evidence && one.file === 'evidence.txt' ? checkRow(one, evidence) : await this.#checkCode(one);
      if (complaint) complaints.push(`${one.file}:${one.line}: ${complaint}`);
    }
    return complaints;
  }

  /** What an anchor that holds is about. For a removed line, that is what is left of its file. */
  async codeAt(one: Anchor): Promise<Code> {
    const lines = await linesOf(this.sources.head, one.file);
    if (!(await this.#standsAt(lines, one.line, one.quote))) return { file: one.file, lines: 0, digest: keyOf(lines) };
    const around = framed(lines).slice(Math.max(0, one.line - AROUND), one.line + 1 + AROUND);
    return { file: one.file, lines: around.length, digest: keyOf(around) };
  }

  async #checkCode({ file, line, quote }: Anchor): Promise<string | undefined> {
    const lines = await linesOf(this.sources.head, file);
    if (await this.#standsAt(lines, line, quote)) return undefined;
    const removed = await this.sources.removed(file);
    const gone = quote.split('\n').map((_, offset) => squeeze(removed.get(line + offset) ?? ''));
    if (await this.#standsAt(gone, 1, quote)) return undefined;
    if (lines.length === 0 && removed.size === 0) return 'the commit has no such file, or it is empty.';
    const actual = lines.findIndex((text) => text.includes(squeeze(quote.split('\n')[0] ?? '')));
    if (actual >= 0 && actual + 1 !== line)
      return `the quote does not stand there. Its first line is line ${actual + 1}.`;
    return line > lines.length ? `the file has ${lines.length} lines.` : 'the quote does not stand on that line.';
  }

  /** A quote of several lines must begin on the line that is named. */
  async #standsAt(lines: readonly string[], line: number, quote: string): Promise<boolean> {
    const span = lines.slice(line - 1, line - 1 + quote.split('\n').length).join('\n');
    const begins = (text: string): boolean => {
      const at = squeeze(text).indexOf(squeeze(quote));
      return at >= 0 && at < squeeze(text.split('\n')[0] ?? '').length;
    };
    return begins(span) || begins(await this.sources.mask(span));
  }
}

/** Whether some code is still in a commit, wherever in its file it has moved to. */
export async function stands({ file, lines: length, digest }: Code, commit: Files): Promise<boolean> {
  const lines = await linesOf(commit, file);
  if (length === 0) return keyOf(lines) === digest;
  return framed(lines).some((_, start, all) => keyOf(all.slice(start, start + length)) === digest);
}

/** With a mark at each end, so that a line added before the first or after the last is a change beside it. */
function framed(lines: readonly string[]): string[] {
  return ['\n', ...lines, '\n'];
}

function checkRow({ line, quote }: Anchor, rows: Record<number, string>): string | undefined {
  const row = rows[line];
  if (row === undefined)
    return `that is not a command's header row. Those are on lines ${Object.keys(rows).join(', ') || 'none'}.`;
  return squeeze(row).includes(squeeze(quote)) ? undefined : `the quote is not in that row, which is: ${row}`;
}

async function linesOf(files: Files, file: string): Promise<string[]> {
  const text = file.includes('\0') ? undefined : await files.read(file);
  return text ? text.replace(/\n$/, '').split('\n').map(squeeze) : [];
}

/** Indentation and spacing are no part of what code says. */
function squeeze(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
