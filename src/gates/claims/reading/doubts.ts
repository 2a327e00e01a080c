/** A false alarm costs more than a miss. These are the signs that some words do not describe the commit. */
import type { Probe } from '../probe.ts';
import type { Passage } from './passages.ts';

/** Any of a list of patterns, as whole words in any letter case. */
function words({ raw }: TemplateStringsArray): RegExp {
  const choices = raw.join('').trim().replace(/,\s+/g, '|');
  return new RegExp(`(?<![\\w-])(?:${choices})(?![\\w-])`, 'i');
}

const PLACEHOLDER =
  /[<>{}*$…]|\.\.\.|\[\w+\]$|path\/to|(?<![a-z])(foo|bar|baz|qux|xxx+|xyz|yyyy\w*|nnn+|your|my|some|example(?![s.])|placeholder)(?![a-z])/i;
const CAMEL_PLACEHOLDER =
  /(?<![A-Za-z])([Mm]y|[Yy]our|Xxx|(Component|Feature|Module|Service)Name)(?![a-z])|(^|\/)[XN]\b/;

const EXAMPLE = words`
  e\.g\.?, for (example|instance), examples?:, an example, such as, like, say, suppose, imagine, pattern`;
const EXAMPLE_COLUMN = /\| (example|sample)s?( \||$)/i;
const ELSEWHERE = words`
  your (own )?(project|app|application|repo|repository|code|package|site|library), upstream, sibling, port of,
  ported, equivalent, counterpart, (adapted|copied|taken) from, inspired by,
  (another|other|separate|external|their|that|parent|target|consumer|host) (\w+ )?(projects?|repos?|repository|repositories|branch),
  in the \S+ (repo|repository), \w+'s own`;
const NOT_NOW = words`
  will, would, planned, todo, future, propos\w+, yet, formerly, previously, no longer, used to, was, were, old,
  legacy, deprecated, removed, deleted, renamed, moved, replaced, dropped, retired, instead of, rather than`;
const DENIED = words`no, not, never, without, avoid, \w+n['’]t, nor, neither`;
const SUPPOSED = words`if, when, unless, whether, once, should, (?<!is )set, change, raise, lower, try, pass`;
const GONE = /^`? (\w+ )?((does not|doesn['’]t|no longer) exist|(is|was|has been) (gone|removed|deleted|missing))/;
const TO_BE_MADE = words`
  creat(e|es|ing), add, adding, new, generat\w+, writ(e|es|ten|ing), outputs?, produc(e|es|ed), emit\w*,
  sav(e|es|ed), builds? (in)?to, (is|are|gets?) (created|built|stored|cached), cop(y|ies|ied), put, place, rename,
  move, scaffold\w*, install(s|ed)?, download\w*, lands?, ends? up, your?, if, when, unless, optional\w*, may,
  might, can, could, should, defaults?, looks? for, ignored?, gitignored, untracked, uncommitted, local, locally,
  runtime`;
const COMPARED = words`
  since, as of, until, before, prior to, support(s|ed)?, compatible, upgrad\w+, migrat\w+, tested, if, when, for,
  only`;
const HEADING = words`
  examples?, roadmap, todo, planned, future, propos\w+, changelog, history, migrating, migration (guide|from|plan),
  upgrad\w+, ideas, next steps`;

export function doubtAbout(probe: Probe, { text, lead, headings, form }: Passage): string | undefined {
  const names = Object.values(probe).join(' ');
  if (PLACEHOLDER.test(names) || CAMEL_PLACEHOLDER.test(names)) return 'it looks like a placeholder';
  // A link that leads nowhere is broken, whatever the words around it say.
  if (probe.type === 'link') return undefined;

  const own = form === 'code' ? (text.match(/#.*/g) ?? []).join(' ') : withoutCode(text);
  const around = `${withoutCode(lead)} ${own}`;
  const section = headings.slice(1).join(' ');
  if (/(^| )\[ \] |~~/.test(around)) return 'it is an open task, or is struck out';
  if (EXAMPLE.test(around) || (form === 'row' && EXAMPLE_COLUMN.test(lead)) || HEADING.test(section))
    return 'it may be an example or a plan';
  if (ELSEWHERE.test(around)) return 'it may be about another project';

  const negative = probe.type === 'unimported' || (probe.type === 'path' && probe.expect === 'absent');
  if (negative || (form === 'code' && probe.type !== 'path')) return undefined;
  if (NOT_NOW.test(around)) return 'it may be about the past or the future';
  if (probe.type === 'path' && DENIED.test(own)) return 'the sentence may deny it';
  if (probe.type === 'path' && TO_BE_MADE.test(around)) return 'it may be something that is yet to be made';
  if (probe.type !== 'script' && probe.type !== 'target' && SUPPOSED.test(own))
    return 'it may be a condition or an instruction';
  if ('version' in probe && probe.version !== null && COMPARED.test(own.replace(/supported \w+ version/i, '')))
    return 'it may not be the version that the project uses';
  return undefined;
}

/** Whether the words around a claim may turn it into its opposite: "there is no `x`", "`x` does not exist". */
export function isDenied(before: string, after: string): boolean {
  const clause =
    withoutCode(before)
      .split(/[.;:|(—]|, (?:and|but|so) /)
      .at(-1) ?? '';
  return DENIED.test(clause) || GONE.test(after);
}

function withoutCode(prose: string): string {
  return prose.replace(/`[^`]*`/g, '`');
}
