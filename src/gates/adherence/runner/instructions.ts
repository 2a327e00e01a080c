/** Declarations in AGENTS.md and its kin. Only a few fixed forms count: a loose reading would be a guess. */
import type { Token } from 'markdown-it';
import { parseMarkdown } from '../markdown.ts';
import { type Declaration, NOUN, OUR, statesPurpose, TO_THE_RULES } from './declaration.ts';

type Found = Pick<Declaration, 'command' | 'line'>;

/** Prose in lower case, in which `⟦n⟧` stands for the code span `spans[n]`. */
interface Prose {
  text: string;
  spans: Found[];
}

const CODE = '⟦\\d+⟧';
/** `a`, or a list that ends its sentence. Each of a list is a declaration, and so they conflict. */
const CODES = `(${CODE}(?:(?:,? (?:and|or|then|and then) |, )${CODE})+(?=[.;]|$)|${CODE})`;
const NAME = `adherence(?: ${NOUN}){1,2}`;
const HERE = `(?: (?:for|of|in) ${OUR}[\\w-]+| here)?`;
const CHECK = `(?:check|verify|enforce|test|run)s? ${OUR}(?:rules? )?adherence${TO_THE_RULES}(?: ${NOUN})?`;
const FORMS = [
  `${NAME}${HERE}(?: is:?| are:?| ?[:=—–] ?| -|,| ?\\(| (?:is |are )?runs? (?:with|via|by|as|through):?)? ?(?:run )?${CODES}`,
  `(?:^|[.;] )adherence ?[:—–-] ?(?:run )?${CODES}`,
  `adherence${TO_THE_RULES} is (?:checked|enforced|verified) (?:with|by|via)(?: running)?:? ${CODES}`,
  `${CHECK}(?: with| via| using| by running|,? run|,? use)?:? ${CODES}`,
  `${CODES}(?: is| are| as| runs|,? which (?:is|runs)| ?[:,(—–-]) ?${OUR}${NAME}\\b(?! (?:is|are|runs?)\\b| ?[:(]? ?⟦)`,
  `${CODES}(?: to| ?[:(—–-]|,? which)? ?${CHECK}\\b(?! to\\b)`,
  `(?:run|use) ${CODES} for ${OUR}adherence\\b(?! to\\b)`,
].map((form) => new RegExp(form, 'g'));

/** Before a form, in its clause. "Do not skip" and "never push without" still declare. */
const DISCLAIMER =
  /(?:\b(?:not|never|no longer)\b|n['’]t\b)(?! (?:skip|forget|omit|bypass)|.* without)|\b(?:old|former|formerly|previous|previously|legacy|deprecated|used to|example|suppose|upstream)\b/;
const RETRACTION = /^\)?,? ?\(?(?:(?:is|was|has been) )?(?:deprecated|removed|gone|no longer|obsolete)\b/;
const SHELLS = /^(?:|sh|bash|zsh|shell|console|shell-session)$/i;

export function declaredInInstructions(file: string, text: string): Declaration[] {
  const tokens = parseMarkdown(text);
  const stated: Found[] = [];
  /** What merely stands under a heading that names adherence. It counts if nothing is stated outright. */
  const implied: Found[] = [];
  let underHeading = false;
  let introduction = '';

  for (const [index, token] of tokens.entries()) {
    const opener = tokens[index - 1];
    if (token.type === 'tr_open') stated.push(...inRow(tokens, index));
    else if (token.type === 'fence' || token.type === 'code_block') {
      const lines = commandLines(token);
      const labelled = lines.filter(({ comment }) => statesPurpose(comment));
      const whole = lines
        .slice(0, 1)
        .map(({ line }) => ({ line, command: lines.map((one) => one.command).join('\n') }));
      const introduced = inProse({ text: `${introduction.replace(/[.:]?$/, ':')} ⟦0⟧`, spans: whole });
      stated.push(...(labelled.length > 0 ? labelled : introduced));
      if (underHeading && !DISCLAIMER.test(introduction)) implied.push(...whole);
      introduction = '';
    } else if (token.type === 'inline' && token.map) {
      const prose = proseOf(token, token.map[0]);
      stated.push(...inProse(prose));
      if (opener?.type === 'heading_open') underHeading = statesPurpose(prose.text);
      else if (underHeading) implied.push(...inProse(prose, [new RegExp(`^(?:run:? |command: )?${CODES}`, 'g')]));
      introduction = opener?.type === 'heading_open' ? '' : prose.text.replace(/⟦\d+⟧/g, 'code');
    }
  }
  return (stated.length > 0 ? stated : implied).map(({ command, line }) => ({ command, file, line }));
}

function inProse({ text, spans }: Prose, forms = FORMS): Found[] {
  return forms
    .flatMap((form) => [...text.matchAll(form)])
    .flatMap(({ 0: said, 1: codes = '', index }) => {
      const before = text.slice(Math.max(0, index - 200), index).split(/[.;!?] |, but /);
      const after = text.slice(index + said.length, index + said.length + 40);
      if (DISCLAIMER.test(before.at(-1) ?? '') || RETRACTION.test(after)) return [];
      // The bare name of a target is not yet a command.
      const needsProgram = /adherence (?:target|recipe)/.test(said);
      const named = (codes.match(/\d+/g) ?? []).flatMap((number) => spans[Number(number)] ?? []);
      return named.filter(({ command }) => isCommand(command) && (!needsProgram || command.includes(' ')));
    });
}

/** A row that has a cell which states the purpose, and one command. */
function inRow(tokens: readonly Token[], start: number): Found[] {
  const cells: Prose[] = [];
  for (let at = start; tokens[at]?.type !== 'tr_close'; at++) {
    const token = tokens[at] as Token;
    if (token.type === 'inline') cells.push(proseOf(token, tokens[start]?.map?.[0] ?? 0));
  }
  if (!cells.some(({ text }) => statesPurpose(text))) return [];
  const bare = cells.filter(({ text }) => text.startsWith('⟦'));
  return bare.flatMap(({ spans }) => spans).filter(({ command }) => isCommand(command));
}

function proseOf({ children }: Token, firstLine: number): Prose {
  const prose: Prose = { text: '', spans: [] };
  let line = firstLine + 1;
  let struck = false;
  for (const { type, content } of children ?? []) {
    if (type === 's_open' || type === 's_close') struck = type === 's_open';
    else if (type.endsWith('break')) {
      prose.text += ' ';
      line++;
    } else if (type === 'html_inline') line += content.split('\n').length - 1;
    else if (type === 'text' && !struck) prose.text += content.toLowerCase();
    else if (type === 'code_inline' && !struck)
      prose.text += `⟦${prose.spans.push({ command: content.trim().replace(/^\$ /, ''), line }) - 1}⟧`;
  }
  return { ...prose, text: prose.text.replace(/\s+/g, ' ').trim() };
}

/** The commands of a shell block, each with the comment above or beside it. After a `$` prompt, the rest is output. */
function commandLines({ type, info, content, map }: Token): (Found & { comment: string })[] {
  if (!SHELLS.test(info.trim().split(/\s/)[0] ?? '')) return [];
  const prompted = /^\s*\$ /m.test(content);
  const commands: (Found & { comment: string })[] = [];
  let above = '';
  for (const [offset, written] of content.split('\n').entries()) {
    const last = commands.at(-1);
    const text = written.trim();
    if (last?.command.endsWith('\\')) last.command += `\n${written}`;
    else if (text.startsWith('#')) above += `${text}\n`;
    else {
      const beside = /\s#[^'"]*$/.exec(text)?.[0] ?? '';
      const command = text
        .slice(0, text.length - beside.length)
        .replace(/^\$ /, '')
        .trim();
      const line = (map?.[0] ?? 0) + offset + (type === 'fence' ? 2 : 1);
      if (command && (!prompted || text.startsWith('$ '))) commands.push({ command, line, comment: above + beside });
      above = '';
    }
  }
  return commands;
}

/** A code span can as well be a folder, a marker or a file to read. */
function isCommand(code: string): boolean {
  if (/\s/.test(code)) return true;
  return /^\w[\w-]*$|\.(?:sh|bash)$|^\.\/.*[^/]$|^(?:bin|scripts?|tools|ci)\/[\w/-]*\w$/.test(code);
}
