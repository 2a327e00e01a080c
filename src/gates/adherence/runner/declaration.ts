/** A place where a project says which command enforces its rules. */
export interface Declaration {
  command: string;
  file: string;
  line: number;
  /** From a CI step. */
  cwd?: string;
  env?: Record<string, string>;
  /** For a target or script that is one command: that command, which another place may name instead. */
  body?: string;
}

/** What "adherence" is followed by when it names a command, and not a virtue. */
export const NOUN = '(?:command|gate|runner|checker|checks?|entry ?point|target|recipe|script|suite|tests?)';
const QUALIFIER = 'project|repo|repository|mechanical|static|automated|fast|full|main|canonical|declared|official|only';
export const OUR = `(?:(?:the|our|this|its|${QUALIFIER})(?:['’]s)? ){0,4}`;
export const TO_THE_RULES = `(?: to ${OUR}(?:rules|conventions))?`;

const PURPOSE = new RegExp(
  `^(?:(?:run|check|verify|enforce|test|lint)s? )?${OUR}(?:rules? )?adherence${TO_THE_RULES}(?: ${NOUN}){0,2}(?:$| (?:for|before|against|that|over|on) )`,
);
const NEGATION = /\b(?:not?|never|without|skips?|except|excludes?|old|former|legacy|deprecated|disabled|todo)\b/;

/** Whether a comment, heading, table cell or step name says that its subject is the adherence command. */
export function statesPurpose(label: string): boolean {
  const phrases = label
    .slice(0, 500)
    .toLowerCase()
    .split(/[.:;,()—–\n]| - /)
    .map((phrase) => phrase.replace(/[^\p{L}'’]+/gu, ' ').trim());
  const at = phrases.findIndex((phrase) => PURPOSE.test(phrase));
  const dismissed = /^(?:deprecated|disabled|old|legacy|removed|moved)\b/.test(phrases[at + 1] ?? '');
  return at >= 0 && !dismissed && !phrases.slice(0, at).some((phrase) => NEGATION.test(phrase));
}

/** Whether a target, recipe, script or job has the purpose for its name: `adherence`, `check:adherence`. */
export function isNamedForIt(name: string): boolean {
  return /^(?:(?:run|check|verify|test|lint)[-_:])?adherence(?:[-_:](?:checks?|gate|tests?))?$/i.test(name);
}
