import { type Line, ticketLines } from './ticket-lines.ts';
import { NUMBERED, namesCriteria, SCENARIO, type Section, ticketSections } from './ticket-sections.ts';

interface Candidate {
  place: Section['place'];
  /** The line that began it. */
  first: Line;
  /** `steps` is a scenario with no title, and `preamble` what a feature says before its scenarios. */
  form: 'numbered' | 'scenario' | 'steps' | 'preamble' | 'item' | 'row' | 'prose';
  /** Its lines, and what joins them. */
  parts: string[];
  /** Which of given, when and then it has said so far. */
  steps: Set<string>;
  /** Whether it has a sub-item yet. */
  nested: boolean;
}

const STEP = /^[*_]{0,3}(given|when|then|and|but)(?![a-z0-9'-])/i;
const BOOKKEEPING = /^\W*(?:#|id|no|status|done|met|owner|priority)\W*$/i;
const SLOT = /<[^<>]*>|\[[^[\]]*\](?!\()|\{[^{}]*\}|^[*_]?\([^()]*\)[*_]?$|~~[^~]*~~/g;
const FILLER =
  /^(?:tb[adc]|to ?do|to be (?:defined|determined|decided|added)|n a|none|no response|x+|(?:(?:first|second|third|acceptance) )*(?:criteri(?:a|on)|item|requirement|ac)(?: (?:one|two|three|[abc]))?|(?:add|list|describe|write|insert|enter) .*criteri(?:a|on) here)?$/;

/** A ticket's acceptance criteria, in order, each on one line. Empty if it states none. */
export function extractCriteria(ticket: string): string[] {
  const sections = ticketSections(ticketLines(ticket));
  const found = sections
    .filter(({ place }) => place !== 'excluded')
    .flatMap(candidatesIn)
    .filter((candidate) => !isPlaceholder(textOf(candidate)));

  const hasSection = sections.some(({ place }) => place === 'criteria');
  const hasList = found.some(({ place, form }) => place === 'criteria' && form !== 'prose');
  const counts = (candidate: Candidate): boolean => {
    if (candidate.place === 'criteria') return candidate.form !== 'prose' || !hasList || isDemand(textOf(candidate));
    return callsItselfCriterion(candidate) || (!hasSection && readsAsCriterion(candidate));
  };
  return [...new Set(found.filter(counts).map(textOf))];
}

function candidatesIn({ place, lines }: Section): Candidate[] {
  const found: Candidate[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.kind === 'blank') continue;
    let open = found.at(-1);
    // Outside a section a plain bullet is no criterion, so it must not swallow the checkboxes under it.
    if (open?.form === 'item' && place !== 'criteria' && !readsAsCriterion(open) && isCheckbox(line)) open = undefined;

    const joint = open && jointTo(open, line, lines[index - 1]);
    if (open && joint) {
      open.parts.push(joint, line.text);
      open.nested ||= joint !== ' ';
    } else {
      open = { place, first: line, form: formOf(line), parts: [ownText(line)], steps: new Set(), nested: false };
      found.push(open);
    }
    for (const [step] of line.text.toLowerCase().matchAll(/(?<![a-z])(?:given|when|then)(?![a-z])/g)) {
      open.steps.add(step);
    }
  }
  return found.filter(({ form }) => form !== 'preamble');
}

function formOf({ kind, text }: Line): Candidate['form'] {
  if (kind === 'row') return 'row';
  if (NUMBERED.test(text)) return 'numbered';
  if (SCENARIO.test(text) || (kind === 'gherkin' && text.startsWith('Example:'))) return 'scenario';
  if (kind !== 'item' && /^(?:Feature|Background|Rule):/.test(text)) return 'preamble';
  if (/^(?:given|when)$/.test(stepOf(text) ?? '')) return 'steps';
  return kind === 'item' ? 'item' : 'prose';
}

/** What goes between an open candidate and a line that belongs to it. Undefined if the line begins another. */
function jointTo(open: Candidate, line: Line, previous: Line | undefined): string | undefined {
  const { first, form } = open;
  const own = formOf(line);
  const listed = line.kind === 'item' || line.kind === 'row';
  const subItem = open.nested ? '; ' : ': ';

  if (own === 'numbered' || own === 'scenario' || own === 'preamble') {
    const namesOpen = own === 'scenario' && form === 'numbered' && open.parts.length === 1;
    return namesOpen ? subItem : undefined;
  }
  if (takesStep(open, line)) return ' ';
  if (first.kind === 'item' && line.indent > first.indent) return listed || own === 'steps' ? subItem : ' ';
  if (own === 'steps' && (listed || /^\W*[A-Z]/.test(line.text))) return undefined;

  const isTitled = (form === 'numbered' || form === 'scenario') && first.kind !== 'item';
  if (listed) return isTitled || (line.kind === 'row' && open.parts.at(-1) === 'Examples:') ? subItem : undefined;
  if (line.kind === 'gherkin') return first.kind === 'gherkin' ? ' ' : undefined;
  if (first.kind === 'heading' || line.text === 'Examples:') return ' ';
  if (previous?.kind !== 'item' && previous?.kind !== 'text') return undefined;
  return form !== 'prose' || wraps(previous.text, line.text) ? ' ' : undefined;
}

function takesStep({ form, first, steps }: Candidate, line: Line): boolean {
  const step = stepOf(line.text);
  if (!step || form === 'item' || form === 'row' || form === 'prose') return false;
  if (form === 'preamble') return first.text.startsWith('Background:');
  if (form === 'scenario' && first.kind === 'gherkin') return line.kind === 'gherkin';
  if (step !== 'given' && step !== 'when') return true;
  if (form === 'steps') return step === 'when' && !steps.has('when') && !steps.has('then');
  const isSibling = first.kind === 'item' && line.kind === 'item' && line.indent <= first.indent;
  return !isSibling && (step === 'when' || !steps.has('then'));
}

/** Whether two lines of prose are one sentence, and not two criteria that nobody gave a bullet. */
function wraps(previous: string, next: string): boolean {
  return !/^\p{Lu}/u.test(next) || (previous.length > 60 && !/[.!?;]$/.test(previous));
}

function stepOf(text: string): string | undefined {
  return STEP.exec(text)?.[1]?.toLowerCase();
}

/** Without the numbering, since the review numbers the criteria itself. */
function ownText(line: Line): string {
  if (line.kind !== 'row') {
    const text = line.text.replace(NUMBERED, '');
    return /^\*\*[^*]*\*\*$/.test(line.text) ? text.replaceAll('**', '') : text;
  }
  const said = line.cells.flatMap((cell, column) => {
    const title = line.header[column] ?? '';
    const text = cell.replace(NUMBERED, '');
    if (!text || BOOKKEEPING.test(title) || (column === 0 && /^[#\d.]+$/.test(text))) return [];
    return STEP.test(title) && title.length < 10 && !STEP.test(text) ? `${title} ${text}` : text;
  });
  return said.join(' | ');
}

function textOf({ parts }: Candidate): string {
  const joined = parts.map((part, index) => (parts[index + 1] === ': ' ? part.replace(/[:.]$/, '') : part)).join('');
  return joined.replace(/^: /, '').trim();
}

function callsItselfCriterion({ form, first }: Candidate): boolean {
  if (first.kind !== 'row') return form === 'numbered';
  return NUMBERED.test(first.text) || first.header.some(namesCriteria);
}

/** A sentence may open with "Given" or "When" and be no scenario. */
function readsAsCriterion({ form, first, steps, parts }: Candidate): boolean {
  if (first.kind === 'row') return first.header.some((title) => stepOf(title) === 'then');
  if (form !== 'steps') return isCheckbox(first) || (form === 'scenario' && steps.has('then'));
  const spelledOut = steps.size === 3 || parts.some((part) => stepOf(part) === 'then');
  return isCheckbox(first) || spelledOut;
}

function isCheckbox(line: Line): boolean {
  return line.kind === 'item' && line.checkbox;
}

/** Prose beside a list mostly introduces it, but now and then it adds a criterion. */
function isDemand(text: string): boolean {
  return /\b(?:must|shall|should)\b/i.test(text) && !/\b(?:following|below|above|these)\b|:$/i.test(text);
}

/** Whether nothing is left but a template's slots and stock words, or text that was struck out. */
function isPlaceholder(text: string): boolean {
  const words = text
    .replace(SLOT, ' ')
    .toLowerCase()
    .split(/\P{L}+/u)
    .filter((word) => !/^(?:given|when|then|and|but|scenario|)$/.test(word));
  return words.length < 10 && FILLER.test(words.join(' '));
}
