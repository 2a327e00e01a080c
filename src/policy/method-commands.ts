import { Refusal } from '../domain/errors.ts';
import { located, quoted } from './draft.ts';
import type { Fence, Line } from './method-lines.ts';

const SHELLS = ['bash', 'sh', 'shell'];
const LOOKS_LIKE_COMMANDS = [...SHELLS, '', 'zsh', 'console'];

/** The commands in the fences of a Pre-Deploy Gate section, each with the line that it starts on. */
export function readCommands(file: string, fences: Fence[]): { commands: Line[]; warnings: string[] } {
  const unclosed = fences.find((fence) => !fence.closed);
  if (unclosed) throw new Refusal(located(file, unclosed.number, 'this fence is never closed. End it with ```.'));

  const isRead = (fence: Fence) => fence.live && SHELLS.includes(fence.language);
  const commands = fences.filter(isRead).flatMap((fence) => joinLines(file, fence.lines));
  const unread = fences
    .filter((fence) => !isRead(fence) && LOOKS_LIKE_COMMANDS.includes(fence.language))
    .map(({ number }) =>
      located(file, number, 'this fence is not run. If it holds checks, open it with ```bash in column 0.'),
    );
  const lost = commands
    .filter(({ text }) => /^(cd|export)(\s[^;&|]*)?;?$/.test(text))
    .map(({ number, text }) => {
      const cause = `${quoted(text)} has no effect on the lines after it, since each runs in its own shell.`;
      return located(file, number, `${cause} Join them with &&.`);
    });
  return { commands, warnings: [...unread, ...lost] };
}

function joinLines(file: string, lines: Line[]): Line[] {
  const commands: Line[] = [];
  let open: { command: Line; by: 'backslash' | 'operator'; quote: string } | undefined;
  for (const { number, text: written } of lines) {
    const text = written.trim();
    // As in bash: were the next command joined on, it would become this one's arguments and never run.
    if (text === '' && open?.by === 'backslash') open = undefined;
    if (text === '' || text.startsWith('#')) continue;

    const { code, continues, quote } = scanLine(text, open?.quote ?? '');
    const command = open?.command ?? { number, text: '' };
    if (!open) commands.push(command);
    command.text += (open && code ? ' ' : '') + (continues ? code : text);
    open = continues && { command, by: continues, quote };
  }
  if (open?.by !== 'operator') return commands;
  throw new Refusal(located(file, open.command.number, 'this command ends in an operator. Finish it, or remove that.'));
}

/** Whether a line goes on, and what of it to keep if so. A `&&` in a comment must not pull the next command in. */
function scanLine(text: string, openQuote: string) {
  let quote = openQuote;
  let end = 0;
  let last = '';
  for (const { 0: token, index } of text.matchAll(/\\.|&&|\S/gs)) {
    if (!quote && token === '#' && index > end) break;
    if (quote === "'" ? token.endsWith("'") : token === quote) quote = '';
    else if (!quote && (token === '"' || token === "'")) quote = token;
    last = token;
    end = index + token.length;
  }
  if (last === '\\') return { code: text.slice(0, end - 1).trimEnd(), continues: 'backslash' as const, quote };
  const continues = last === '&&' || last === '|' ? ('operator' as const) : undefined;
  return { code: text.slice(0, end), continues, quote };
}
