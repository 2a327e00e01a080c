/** The files that an instruction file refers to. */
import type { Token } from 'markdown-it';
import { parseMarkdown } from '../markdown.ts';

export interface Mention {
  /** As written, with no fragment. One that ends in a slash is a folder. */
  path: string;
  line: number;
  /** An `import` (`@path`) becomes part of the instructions; a `pointer` must be there; an `aside` may not be. */
  kind: 'import' | 'pointer' | 'aside';
}

const DOCUMENT = /\.(?:md|mdc|mdx|markdown|rst|adoc|txt)$/i;
/** Has the extension of a document, and is something else. */
const NO_RULES = /(?:^|\/)(?:changelog|changes|history|news|licen[cs]e|notice|requirements[\w-]*|cmakelists)\.\w+$/i;
const ABOUT_RULES = /(?:\b|_)(?:rules?|conventions?|guidelines?|standards?|style|polic(?:y|ies))(?:\b|_)/i;
const TELLS_TO_READ = /\b(?:read|follow|see|consult|obey|adhere|refer|per|according)\b/i;
const MAY_BE_ABSENT = /\b(?:if (?:there|it exists|present|any|one)|optional|git-?ignored|untracked)\b/i;
/** The sentence is about a file to come, or about a kind of file. */
const MAKES_ONE =
  /(?:^|\bthen |\band |, )(?:create|write|add|save|generate)\b|\b(?:generated|such as|for example|e\.g)\b/i;
const PATH = /^(?:\.{0,2}\/)?[\p{L}\p{N}_.][\p{L}\p{N}_./ -]*$/u;

interface Sentence {
  words: string[];
  /** All that could be a path. */
  names: { path: string; line: number; form: 'import' | 'link' | 'text' }[];
}

export function mentionsIn(text: string): Mention[] {
  let line = 1;
  return parseMarkdown(text).flatMap((token) => {
    line = token.map ? token.map[0] + 1 : line;
    return token.type === 'inline' ? sentencesOf(token.children ?? [], line).flatMap(inSentence) : [];
  });
}

function inSentence({ words, names }: Sentence): Mention[] {
  const text = words.join(' ');
  const pointsAway = TELLS_TO_READ.test(text) || ABOUT_RULES.test(text);
  const isHedged = MAY_BE_ABSENT.test(text) || MAKES_ONE.test(text);
  return names.flatMap(({ path, line, form }): Mention[] => {
    if (!PATH.test(path) || NO_RULES.test(path)) return [];
    if (!DOCUMENT.test(path))
      return path.endsWith('/') && ABOUT_RULES.test(path) ? [{ path, line, kind: 'aside' }] : [];
    if (form === 'import') return [{ path, line, kind: 'import' }];
    const needed = form === 'link' ? !MAY_BE_ABSENT.test(text) : !isHedged && (pointsAway || ABOUT_RULES.test(path));
    return [{ path, line, kind: needed ? 'pointer' : 'aside' }];
  });
}

function sentencesOf(children: readonly Token[], firstLine: number): Sentence[] {
  let sentence: Sentence = { words: [], names: [] };
  const sentences = [sentence];
  let line = firstLine;
  let inLink = false;
  for (const child of children) {
    const { type, content } = child;
    if (type.endsWith('break')) line++;
    else if (type === 'link_close') inLink = false;
    else if (type === 'link_open') {
      inLink = true;
      sentence.names.push({ path: decoded(`${child.attrGet('href')}`.replace(/[#?].*/, '')), line, form: 'link' });
    } else if (inLink) continue;
    else if (type === 'code_inline' && !/\s/.test(content))
      sentence.names.push({ path: content.replace(/^@|#.*/g, ''), line, form: 'text' });
    else if (type === 'text') {
      for (const word of content.split(/\s+/)) {
        const bare = word.slice(0, 500).replace(/^[("']+|(?:#[\w-]*)?[)"'.,;:!?]*$/g, '');
        sentence.words.push(word);
        sentence.names.push({ path: bare.replace(/^@/, ''), line, form: bare.startsWith('@') ? 'import' : 'text' });
        if (!/[.!?]$/.test(word) || bare === 'e.g') continue;
        sentence = { words: [], names: [] };
        sentences.push(sentence);
      }
    }
  }
  return sentences;
}

function decoded(href: string): string {
  try {
    return decodeURIComponent(href);
  } catch {
    return href;
  }
}
