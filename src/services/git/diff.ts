import { Fault, Refusal } from '../../domain/errors.ts';
import type { Change } from '../../domain/files.ts';
import type { Git } from './git.ts';
import { changesBetween, patchBetween } from './trees.ts';

/** Far above any change that people review. */
const LIMIT_BYTES = 100 * 1024 * 1024;

const MEDIA =
  /\.(png|jpe?g|gif|webp|avif|ico|icns|bmp|tiff?|heic|psd|pdf|woff2?|ttf|otf|eot|mp[34]|wav|ogg|flac|mov|webm|avi|docx?|xlsx?|pptx?|parquet|rds|rda)$/i;

export interface DiffLine {
  side: 'added' | 'removed' | 'context';
  /** In the old file for a removed line, else in the new. */
  line: number;
  text: string;
}

export interface FileDiff extends Change {
  hunks: DiffLine[][];
  /** `media` is a picture, font or document. Any other binary file could be code. */
  binary?: 'media' | 'other';
  modeChange?: string;
}

/** Every changed file with its hunks, from local git. */
export async function diffBetween(git: Git, from: string, to: string): Promise<FileDiff[]> {
  const [changes, patch] = await Promise.all([
    changesBetween(git, from, to),
    git.bytes(['diff-tree', '-r', '-p', '--find-renames', '--ignore-submodules=none', from, to]),
  ]);
  if (patch.length > LIMIT_BYTES) throw new Refusal('The diff is over the limit of 100 MB. Split the branch.');
  const sections = sectionsOf(patch.toString());
  if (sections.length !== changes.length) throw new Fault('git gave a patch that does not match its list of changes.');

  const files: FileDiff[] = [];
  for (const [index, change] of changes.entries()) {
    let section = sections[index] ?? '';
    let binary: FileDiff['binary'];
    if (/^Binary files .* differ$/m.test(headerOf(section))) {
      // An attribute on the branch can make git call any file binary. Only its content is believed.
      if (!MEDIA.test(change.path))
        section = await patchBetween(git, from, to, [change.from ?? change.path, change.path]);
      binary = MEDIA.test(change.path) ? 'media' : section.includes('\0') ? 'other' : undefined;
    }
    const modeChange = /^old mode (\d+)\nnew mode (\d+)$/m.exec(headerOf(section))?.slice(1).join(' to ');
    files.push({ ...change, hunks: binary ? [] : hunksOf(section), binary, modeChange });
  }
  return files;
}

export function changedLines({ hunks }: FileDiff): (DiffLine & { side: 'added' | 'removed' })[] {
  return hunks.flat().filter((line): line is DiffLine & { side: 'added' | 'removed' } => line.side !== 'context');
}

/** One for each change. A file that changes its type comes as a deletion and an addition under one header. */
function sectionsOf(patch: string): string[] {
  const sections: string[] = [];
  const firstLine = (text = ''): string => text.slice(0, text.indexOf('\n'));
  // Not `^` with the m flag, which also matches after a carriage return inside a line.
  for (const section of patch.split(/(?<=\n)(?=diff --git )/).filter(Boolean)) {
    if (firstLine(section) === firstLine(sections.at(-1))) sections[sections.length - 1] += section;
    else sections.push(section);
  }
  return sections;
}

function headerOf(section: string): string {
  return section.split('\n@@ ', 1)[0] ?? '';
}

function hunksOf(section: string): DiffLine[][] {
  const hunks: DiffLine[][] = [];
  let hunk: DiffLine[] | undefined;
  let [before, after] = [0, 0];
  for (const row of section.split('\n')) {
    const start = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(row);
    const text = row.slice(1).replace(/\r$/, '');
    if (start) {
      [before, after, hunk] = [Number(start[1]), Number(start[2]), []];
      hunks.push(hunk);
    } else if (row.startsWith('diff --git ')) hunk = undefined;
    else if (row.startsWith('+')) hunk?.push({ side: 'added', line: after++, text });
    else if (row.startsWith('-')) hunk?.push({ side: 'removed', line: before++, text });
    else if (row.startsWith(' ')) {
      hunk?.push({ side: 'context', line: after++, text });
      before++;
    }
  }
  return hunks;
}
