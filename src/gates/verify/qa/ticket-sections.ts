/** Which part of a ticket each line stands in. */
import type { Line } from './ticket-lines.ts';

/** `elsewhere` is the rest of the ticket, which matters only if no section names the criteria. */
export type Place = 'criteria' | 'excluded' | 'elsewhere';

export interface Section {
  place: Place;
  lines: Line[];
}

/** A `remark` is an aside wherever it stands. A `part` of a ticket, such as Design, may also be a group of criteria. */
type Topic = 'criteria' | 'excluded' | 'remark' | 'part';

const oneOf = (...names: string[]): RegExp => new RegExp(`^(?:${names.join('|')})$`);

const TOPICS: [Topic, RegExp][] = [
  [
    'excluded',
    oneOf(
      '(?:explicitly |what s |what is )?(?:out of|not in|outside(?: of)?(?: the)?) scope(?: items| for .*)?',
      'non ?goals?|exclu(?:ded|sions)|not (?:included|doing|required|covered)|won t (?:do|have|fix)|descoped|deferred',
      'future (?:work|ideas|enhancements|improvements)|follow ?ups?|later|nice to haves?',
    ),
  ],
  [
    'criteria',
    oneOf(
      '(?:\\w+ ){0,2}(?:acceptance|success|completion|exit|done) criteri(?:a|as|on)(?: (?:acs?|checklist|list|(?:for|and) .*))?',
      'acs?|a c|dod|criteria|acceptance(?: (?:tests?|scenarios|checklist|conditions|requirements))?',
      '(?:ac )?definition of (?:done|success)(?: dod| checklist| acceptance criteria)?|conditions of (?:satisfaction|acceptance)|criteria for (?:success|acceptance)',
      '(?:(?:this|it|we) (?:\\w+ )?(?:is|s|are|re) )?(?:considered )?(?:done|complete|accepted) (?:when|if|means)',
      'what (?:does )?(?:done|success) looks? like',
    ),
  ],
  [
    'remark',
    oneOf(
      '(?:\\w+ )?(?:notes?|links?|references?|questions)(?: for .*)?|nb|ps|see also|related(?: \\w+)?|resources',
      'screenshots?|attachments?|(?:additional|more|other) (?:context|info|information)',
    ),
  ],
  [
    'part',
    oneOf(
      'context|background|description|summary|overview|problem|goals?|motivation|why|user story|scope|environment',
      '(?:\\w+ )?(?:design|implementation|technical|tech|solution|approach)(?: \\w+)?|designs|mockups?|files(?: .*)?',
      '(?:sub ?)?tasks|to ?do|testing|test plan|how to test|steps(?: to \\w+)?|(?:actual|current) \\w+',
      'dependencies|depends on|blocked by|risks?|assumptions|rollout(?: plan)?|estimate|priority|owner|labels',
    ),
  ],
];

/** `AC1:`, `**AC-2.1** –` */
export const NUMBERED = /^[*_[]{0,3}AC[-# ]?\d{1,3}(?:\.\d{1,3})*(?!\w)[*_\]]{0,3} ?[:.)–—-]?(?:[*_]{1,3}(?= |$))? ?/i;
export const SCENARIO =
  /^[*_]{0,3}(?:Scenario(?: Outline| Template)?(?: #?[\w.]{1,4})?[*_]{0,3} ?(?:[:–—-]|$)|Scenario \d)/i;

const LONGEST_TITLE = 80;
/** Below every heading: a line in bold or with a colon, and below that a list item that has others under it. */
const LABEL = 7;
const ITEM = 8;

interface Title {
  level: number;
  topic?: Topic;
  /** What follows the colon. */
  rest: string;
}

interface Scope {
  level: number;
  place: Place;
  opener: Line;
}

/** The ticket, cut at each title. The titles themselves are left out. */
export function ticketSections(lines: readonly Line[]): Section[] {
  const scopes: Scope[] = [];
  const sections: Section[] = [];
  const begin = (place = scopes.at(-1)?.place ?? 'elsewhere'): void => void sections.push({ place, lines: [] });
  let inAside = false;
  let item: Line | undefined;

  begin();
  for (const line of lines) {
    const nested = item !== undefined && line.indent > item.indent && line.kind !== 'heading';
    if (!nested && line.kind !== 'blank') item = line.kind === 'item' ? line : undefined;
    if (endsListScope(scopes.at(-1), line)) {
      scopes.pop();
      begin();
    }

    const title = nested && line.kind === 'text' ? undefined : titleOf(line);
    if (inAside && !nested && (title || line.kind !== 'text')) {
      inAside = false;
      begin();
    }
    if (!title) {
      sections.at(-1)?.lines.push(line);
    } else if (title.rest && title.topic !== 'criteria') {
      // `Note: …` speaks for its own paragraph, and not for the list that follows.
      inAside = true;
      begin('excluded');
    } else {
      enter(scopes, title, line);
      begin();
      if (title.rest) sections.at(-1)?.lines.push(stated(title.rest, line));
      if (line.kind === 'heading' && opensCriterion(line)) sections.at(-1)?.lines.push(line);
    }
  }
  return sections;
}

export function namesCriteria(title: string): boolean {
  return topicOf(title) === 'criteria';
}

function enter(scopes: Scope[], { level, topic }: Title, opener: Line): void {
  const current = scopes.at(-1);
  // Labels have no levels. One that names no other part of a ticket is taken for a group of the criteria above it.
  if (level === LABEL && current?.level === LABEL && current.place === 'criteria' && !topic) return;
  while ((scopes.at(-1)?.level ?? 0) >= level) scopes.pop();
  scopes.push({ level, place: placeOf(topic, scopes.at(-1)?.place ?? 'elsewhere'), opener });
}

/** What follows a title on its line is the first criterion, unless it only leads in to them. */
function stated(text: string, { indent }: Line): Line {
  const leadsIn = /:$|\b(?:following|below)\b/i.test(text);
  return leadsIn ? { kind: 'text', text, indent } : { kind: 'item', text, indent, checkbox: false, numbered: false };
}

function placeOf(topic: Topic | undefined, outer: Place): Place {
  if (topic === 'criteria' || topic === 'excluded') return topic;
  return topic === 'remark' && outer === 'criteria' ? 'elsewhere' : outer;
}

function endsListScope(scope: Scope | undefined, line: Line): boolean {
  const opener = scope?.opener;
  if (opener?.kind !== 'item' || line.kind !== 'item' || line.indent > opener.indent) return false;
  return line.indent < opener.indent || line.numbered === opener.numbered;
}

function titleOf(line: Line): Title | undefined {
  const { kind, text } = line;
  const [, name = '', rest = ''] = /^([^:]*):?[*_]* ?(.*)$/s.exec(text.replace(/^(Done when) (?=\w)/, '$1: ')) ?? [];
  const topic = topicOf(name);

  if (kind === 'heading') {
    // After the colon, a few words are a subtitle and more are a criterion.
    const states = topic === 'criteria' && rest.split(' ').length > 3;
    return {
      level: line.level,
      topic: opensCriterion(line) ? undefined : (topic ?? topicOf(rest)),
      rest: states ? rest : '',
    };
  }
  if (kind === 'item') {
    // `Follow-up: …` or `Excluded: …` in a list may well be a criterion.
    const isTitle = topic === 'excluded' ? /scope|goal|nice/i.test(name) : topic === 'criteria' && !line.checkbox;
    return isTitle ? { level: ITEM + line.indent, topic, rest } : undefined;
  }
  if (kind !== 'text' || opensCriterion(line)) return undefined;
  if (rest) return topic && topic !== 'part' ? { level: LABEL, topic, rest } : undefined;

  const marked = /:[*_]{0,3}$|^(?:\*\*[^*]+\*\*|__[^_]+__)$/.test(text);
  // A lone lower-case word is more likely the end of a wrapped line.
  const named = topic !== undefined && (marked || topic === 'criteria' || !/^[a-z]/.test(text));
  const continues = /^[a-z]|^\W*(?:Given|When|Then|And|Examples)\b/.test(text);
  return named || (marked && !continues) ? { level: LABEL, topic, rest } : undefined;
}

function opensCriterion({ text }: Line): boolean {
  return NUMBERED.test(text) || SCENARIO.test(text);
}

function topicOf(name: string): Topic | undefined {
  if (name.length > LONGEST_TITLE || NUMBERED.test(name)) return undefined;
  const words = name
    .toLowerCase()
    .replace(/<[^<>]*>|\([^()]*\)| [–—-] .*/g, ' ')
    .replace(/[^a-z]+/g, ' ')
    .trim();
  return TOPICS.find(([, pattern]) => pattern.test(words))?.[0];
}
