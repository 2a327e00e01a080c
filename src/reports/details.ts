import { commandFor, DECIDE_SIGNAL, type Hold, REASON_PLACEHOLDER } from '../domain/hold.ts';
import { blocks, bullets, codeBlock, escapeMarkdown, inlineCode } from '../domain/markdown.ts';
import type { Result } from '../domain/result.ts';
import { clip } from '../domain/text.ts';

/** What the Temporal UI shows of a run under Current Details. */
export function renderDetails(result: Result, { tokens }: { tokens: boolean }): string {
  const { status, reason, hold } = result;
  const open = result.flags.filter((flag) => !flag.accepted).slice(0, 20);
  return blocks(
    `**${hold ? 'Waiting for a person' : status}:** ${escapeMarkdown(clip(reason, 500))}`,
    hold?.quote && codeBlock(clip(hold.quote, 3000)),
    bullets(open.map(({ kind, message }) => `${inlineCode(kind)} ${escapeMarkdown(clip(message, 300))}`)),
    hold && howToAnswer(hold, tokens),
    hold && escapeMarkdown(result.notes.at(-1) ?? ''),
  );
}

function howToAnswer(hold: Hold, tokens: boolean): string {
  const options = hold.options.map(({ name, description }) => `${inlineCode(name)}: ${escapeMarkdown(description)}`);
  const payload = tokens
    ? `Its data carries a single-use token: run ${inlineCode(`plimsoll show ${hold.run}`)} in a terminal, and paste the line for your choice`
    : `Its data is ${inlineCode(signalPayload(hold, hold.options[0]?.name ?? ''))}`;
  return blocks(
    '**Your options:**',
    bullets(options),
    `To answer here, choose **More Actions**, then **Send a Signal**, with the name ${inlineCode(DECIDE_SIGNAL)}. ${payload}, with your reason in place of ${inlineCode(REASON_PLACEHOLDER)}.`,
    `Or run ${inlineCode(commandFor(hold))}.`,
  );
}

/** The data of a `decide` signal, ready to paste. */
export function signalPayload(hold: Hold, option: string, token?: string, by?: string): string {
  return JSON.stringify({ option, reason: REASON_PLACEHOLDER, by, hold: hold.id, token });
}
