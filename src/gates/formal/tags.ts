import type { Finding } from '../../domain/result.ts';
import { oneLine } from '../../domain/text.ts';
import { blocking } from './spec.ts';

export interface Tag {
  story: string;
  gloss: string;
  line: number;
}

const STORIES = String.raw`(US-?\d\w*(?:\.\d+)*(?:\s*(?:[,&/+]|and)\s*US-?\d\w*(?:\.\d+)*)*)`;
const AT_THE_START = new RegExp(String.raw`^[\s*/![@]*(?:story:?\s+)?${STORIES}[\]\s:.—–-]*(.*)`, 'is');
const ON_A_LATER_LINE = new RegExp(String.raw`^[ \t*]*${STORIES}[ \t]*:(.*)`, 'ims');

/** Reads the inside of a comment. It is generous, since a tag that goes unseen is a proposition that goes unchecked. */
export function tagIn(comment: string, line: number): Tag | undefined {
  const [, story, gloss = ''] = AT_THE_START.exec(comment) ?? ON_A_LATER_LINE.exec(comment) ?? [];
  return story ? { story: oneLine(story).toUpperCase(), gloss: gloss.replace(/\s+/g, ' ').trim(), line } : undefined;
}

export function looseTag({ story, line }: Tag, file: string, wanted: string): Finding {
  const message = `The tag ${story} is not followed by ${wanted}. Put it straight before the one that it describes.`;
  return blocking('loose-tag', message, file, line);
}

/** Gives the line of an offset. The offsets must come in rising order. */
export function lineCounter(text: string): (offset: number) => number {
  let [line, seen] = [1, 0];
  return (offset) => {
    for (; seen < offset; seen++) if (text[seen] === '\n') line++;
    return line;
  };
}
