import type { Claim, Kind } from '../claim.ts';
import { COUNT } from '../numbers.ts';
import { type ProbeType, settledBy } from '../probe.ts';
import { type Invoked, invokedBy, type Shell } from './commands.ts';
import { doubtAbout, isDenied } from './doubts.ts';
import { isPlan, type NarrationRule, narrationIn } from './narration.ts';
import { lineAt, type Passage, passagesOf } from './passages.ts';
import { isPath, PATTERNS } from './patterns.ts';

/** The patterns are tried on this much of a sentence. */
const LONGEST_SENTENCE = 2000;

const KIND_OF: Record<ProbeType, Kind> = {
  path: 'structure',
  count: 'structure',
  script: 'identity',
  target: 'identity',
  symbol: 'identity',
  link: 'relation',
  dependency: 'relation',
  unimported: 'relation',
  toolchain: 'state',
  constant: 'state',
  variable: 'behavior',
};

const SHELLS = /^(|sh|bash|zsh|shell|console|shell-session|terminal)$/;
const LOCATES =
  /\b((lives?|is|are|kept|found|located|defined) (in|under|at)|entry ?point is|[Ss]ee|[Aa]dded|[Cc]reated|[Uu]pdated) $/;
const HAS_NUMBER = new RegExp(`\\b(?!one\\b)${COUNT}\\b`, 'i');
const OURS = /\bthis (repo|repository|project) (keeps|has|holds|stores|contains)\b/i;
const ORDER =
  /^(\[.\] )?(please|to|for|if|always|never|do|don['’]t|run|use|add|create|see|read|follow|keep|make|install|write|avoid|prefer|check|set|open|start|put|try|ensure|update|copy|go|let|note|thanks?)\b/i;

export interface Reading {
  claims: Claim[];
  narration: { line: number; rule: NarrationRule }[];
  /** Of the lines that are not blank: those with a claim that a detector fits, those with only prose, and the rest. */
  coverage: { lines: number; checkable: number; prose: number; silent: number };
}

type Span = [start: number, end: number];
type Found = Invoked & { line: number; text: string; denied?: boolean };

/** All that a Markdown document claims. It looks at nothing but the text. */
export function extract(file: string, text: string): Reading {
  const passages = passagesOf(text);
  const plan = isPlan(file, passages);
  const claims: Claim[] = [];
  const narration: Reading['narration'] = [];
  const [checkable, prose] = [new Set<number>(), new Set<number>()];

  let shell: Shell = { folder: null };
  for (const passage of passages) {
    const { form, line, breaks } = passage;
    // Once a section's commands have moved to another project, its later blocks are there too.
    shell = { folder: null, elsewhere: shell.elsewhere && form !== 'heading' };
    const rule = plan ? narrationIn(passage) : undefined;
    if (rule) narration.push({ line, rule });
    const found = form === 'code' ? inBlock(passage, shell) : inProse(passage);
    for (const { probe, doubt, denied, line, text } of found) {
      const quote = rule ? settledBy(probe) : text;
      claims.push({
        file,
        line,
        text: quote,
        kind: KIND_OF[probe.type],
        probe,
        doubt: doubtAbout(probe, passage) ?? doubt,
        denied,
      });
      checkable.add(line);
    }
    const remainder = found.length > 0;
    const saysMore = found.every(({ probe }) => probe.type === 'path' && probe.expect === 'mentioned');
    if (!saysMore || rule || !isStatement(passage)) continue;
    claims.push({ file, line, text: passage.text, kind: kindOfProse(passage.text), remainder });
    if (remainder) continue;
    for (let more = 0; more <= breaks.length; more++) prose.add(line + more);
  }
  const lines = text.split('\n').filter((line) => line.trim()).length;
  const claiming = new Set([...checkable, ...prose]).size;
  const coverage = { lines, checkable: checkable.size, prose: claiming - checkable.size, silent: lines - claiming };
  return { claims, narration, coverage };
}

function inBlock({ text, line, language = '' }: Passage, shell: Shell): Found[] {
  if (!SHELLS.test(language)) return [];
  return text.split('\n').flatMap((command, index) => {
    const invoked = invokedBy(command.slice(0, LONGEST_SENTENCE), shell);
    return invoked.map((one) => ({ ...one, line: line + index, text: command.trim() }));
  });
}

function inProse(passage: Passage): Found[] {
  const text = passage.text.slice(0, LONGEST_SENTENCE);
  const found: Found[] = [];
  const taken: Span[] = [];
  const isFree = (start: number, end: number): boolean => taken.every(([from, to]) => end <= from || start >= to);
  const add = ([start, end]: Span, { probe, doubt }: Invoked, key = start): void => {
    const denied = probe.type !== 'link' && isDenied(text.slice(0, start), text.slice(end));
    found.push({ probe, doubt, denied, line: lineAt(passage, key), text: passage.text || settledBy(probe) });
  };

  for (const { expression, read, doubt } of PATTERNS) {
    for (const match of text.matchAll(expression)) {
      const end = match.index + match[0].length;
      const probes = isFree(match.index, end) ? [read({ key: '', ...match.groups }, text) || []].flat() : [];
      for (const probe of probes) add([match.index, end], { probe, doubt }, match.indices?.groups?.key?.[0]);
      if (probes.length > 0) taken.push([match.index, end]);
    }
  }
  for (const { target, start, end } of passage.links) {
    // The words of a link are its label. Its target says where the file is.
    taken.push([start, end]);
    if (!/^([a-z][\w+.-]*:|\/\/|www\.|#?$)/i.test(target)) add([start, end], { probe: { type: 'link', target } });
  }
  for (const { 1: code = '', index } of text.matchAll(/`([^`]+)`/g)) {
    const span: Span = [index, index + code.length + 2];
    if (!isFree(...span)) continue;
    const path = code.replace(/(?<=\.\w+)(:\d+([:-]\d+)?|::?[\w:]+|#[\w-]+)$/, '');
    const expect = isAsserted(path, text.slice(0, index)) ? 'present' : 'mentioned';
    if (isPath(path)) add(span, { probe: { type: 'path', path, expect } });
    else for (const invoked of invokedBy(code, { folder: null })) add(span, invoked);
  }
  return found;
}

/** Whether the words before a path say that it is in this repository. */
function isAsserted(path: string, before: string): boolean {
  if (path.startsWith('../')) return OURS.test(before);
  return LOCATES.test(before) && /\/$|\.\w+$/.test(path);
}

function isStatement({ form, text }: Passage): boolean {
  return form === 'sentence' && text.split(' ').length >= 4 && !/[:?]$/.test(text) && !ORDER.test(text);
}

function kindOfProse(text: string): Kind {
  if (/\b(usually|often|rarely|likely|probably|mostly|typically)\b/i.test(text)) return 'probability';
  if (/\b(added|removed|changed|fixed|renamed|moved|now)\b/i.test(text)) return 'change';
  if (/`|\b(returns?|throws?|calls?|runs?|retries|checks?|validates?|every|never|always)\b/i.test(text))
    return 'behavior';
  return HAS_NUMBER.test(text) ? 'state' : 'meaning';
}
