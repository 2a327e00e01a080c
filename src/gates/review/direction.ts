/** Notices a reviewer who has read the diff backwards. It goes by wording, so it only ever warns. */
import { basename } from 'node:path';
import type { Change } from '../../domain/files.ts';

export interface Misread {
  file: string;
  is: 'added' | 'deleted';
}

/** Some of the review's words, and the file that they are anchored in. */
export interface Passage {
  file: string;
  text: string;
}

/** For each fate, the words for its opposite: as in "deletes a.ts", and as in "a.ts was deleted". */
const OPPOSITE = {
  added: {
    active: '(?:delet|remov)(?:es|ed|ing)|drops|dropped|(?:deletion|removal) of',
    passive: 'deleted|removed|dropped|gone',
  },
  deleted: {
    active: 'adds|added|adding|(?:creat|introduc)(?:es|ed|ing)|(?:addition|creation) of|new',
    passive: 'added|created|introduced|new',
  },
};

/** What is supposed or denied is not a description of the change. */
const UNASSERTED = /\b(if|when|once|unless|until|not|never|without|consider|suggest|recommend)\b[^,;:.]*$/i;
/** Stands for the file, under any of its names. */
const IT = '\0';

export function misreadings(passages: readonly Passage[], changes: readonly Change[]): Misread[] {
  const namesakes = new Map<string, number>();
  for (const { path } of changes) namesakes.set(basename(path), (namesakes.get(basename(path)) ?? 0) + 1);
  return changes.flatMap(({ path, fate }) => {
    if (fate !== 'added' && fate !== 'deleted') return [];
    const names = namesakes.get(basename(path)) === 1 ? [path, basename(path)] : [path];
    const misread = passages
      .filter(({ file, text }) => file === path || names.some((name) => text.includes(name)))
      .some(({ file, text }) => asserts(withIt(text, names, file === path), OPPOSITE[fate]));
    return misread ? { file: path, is: fate } : [];
  });
}

export function describeMisread({ file, is }: Misread): string {
  return `This change ${is === 'added' ? 'adds' : 'deletes'} ${file}, and the review speaks of it as ${is === 'added' ? 'deleted' : 'added'}. The diff may have been read backwards.`;
}

function withIt(text: string, names: string[], anchored: boolean): string {
  const spelled = names.map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('|');
  const named = text.replace(new RegExp(`[\`'"]?(?<![\\w/.-])(?:${spelled})(?![\\w/-]|\\.\\w|'s)[\`'"]?`, 'g'), IT);
  return anchored ? named.replace(/\bthis (?:whole |entire )?(?:file|module)\b(?!'s)/gi, IT) : named;
}

function asserts(text: string, { active, passive }: { active: string; passive: string }): boolean {
  const before = `\\b(?:${active}) (?:(?:the|whole|entire|file|module) )*${IT}`;
  const after = `(?<!\\b(?:in|from|to|of|by) )${IT}(?: file| module)?(?: (?:is|was|has|been|being|gets|got|now|newly|entirely))+ (?:${passive})\\b`;
  const matches = text.matchAll(new RegExp(`${before}|${after}`, 'gi'));
  return [...matches].some(({ index }) => !UNASSERTED.test(text.slice(0, index)));
}
