import { posix } from 'node:path';

/** A path that a tool call names: absolute, and perhaps a glob. */
export interface Touch {
  path: string;
  /** Everything under it is read too. */
  deep?: boolean;
}

/** Where a call happens. */
export interface Site {
  cwd: string;
  home: string;
}

/** Stands for the value of a variable or a substitution that the trace does not show. */
export const UNKNOWN = '…';

const MOST_ALTERNATIVES = 64;
const LONGEST_PATH = 4096;

export function absolute(path: string, { cwd, home }: Site): string {
  const [start = ''] = /^(?:~[\w.-]*|\$HOME|\$\{HOME\}|…)(?=\/|$)/.exec(path) ?? [];
  const root = start === UNKNOWN ? `/${UNKNOWN}` : /^~./.test(start) ? posix.join(home, '..', start.slice(1)) : home;
  return posix.resolve(cwd, start ? root + path.slice(start.length) : path.replace(/^file:\/\//, ''));
}

/** One for each alternative of `{a,b}`. A web address, and text that is too long or on several lines, is no path. */
export function touchesOf(path: string, site: Site, deep?: boolean): Touch[] {
  if (!path || path.length > LONGEST_PATH || path.includes('\n') || isAddress(path)) return [];
  const spellings = [path];
  const touches: Touch[] = [];
  for (const spelling of spellings) {
    const braces = spellings.length < MOST_ALTERNATIVES ? /\{([^{},]*,[^{}]*)\}/.exec(spelling) : null;
    if (braces) spellings.push(...`${braces[1]}`.split(',').map((one) => spelling.replace(braces[0], () => one)));
    else touches.push({ path: absolute(spelling, site), deep });
  }
  return touches;
}

export function isAddress(word: string): boolean {
  return /^(?!file:)[\w+]+:\/\//.test(word);
}

/** The files that the headers of a Codex patch name. Its other lines are content. */
export function touchesInPatch(patch: string, site: Site): Touch[] {
  const headers = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return [...headers].flatMap(([, path = '']) => touchesOf(path.trim(), site));
}

/** The string literals of a script, in any language, with what stands just before each. */
export function literalsIn(code: string): { before: string; text: string }[] {
  return [...code.matchAll(/"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|`((?:[^`\\]|\\.)*)`/gs)].map((match) => ({
    before: code.slice(Math.max(0, match.index - 30), match.index),
    text: (match[1] ?? match[2] ?? match[3] ?? '').replace(/\\(.)/gs, (_, char) => (char === 'n' ? '\n' : char)),
  }));
}

/** A script is not followed. Each literal that could be a path is one, under the home folder if the script asks for that. */
export function touchesInCode(code: string, site: Site): Touch[] {
  const asksForHome = /\bhome(?:dir)?\b|expanduser/i.test(code);
  return literalsIn(code)
    .filter(({ text }) => /^\S*[./]\S*$/.test(text))
    .flatMap(({ text }) => [text, ...(asksForHome && /^\/?\.\w/.test(text) ? [`~/${text}`] : [])])
    .flatMap((path) => touchesOf(path, site));
}
