import type { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Span } from './spans.ts';

type Rule = (typeof rules)[number];
type Context = Parameters<Rule['create']>[0];
type Source = Parameters<NonNullable<ReturnType<Rule['create']>['file']>>[0];

interface Report {
  range: readonly [number, number];
  message: { data?: Record<string, unknown> };
}

/** The first obeys `secretlint-disable`, which output must not be able to say. private-keys.ts replaces the second. */
const LEFT_OUT = ['@secretlint/secretlint-rule-filter-comments', '@secretlint/secretlint-rule-privatekey'];

/** Colour codes and a written-out `\n` end in a letter, and the rules pass over a token that follows a letter. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code starts with one
const FALSE_LETTERS = /\u001b\[[\d;]{0,40}[A-Za-z]|\\[nrt]/g;

/**
 * Runs secretlint's rules without its engine, whose profiler keeps every call's marks for the life of the process,
 * and which compares each report with every other.
 */
export async function findTokens(text: string): Promise<Span[]> {
  const preset = await import('@secretlint/secretlint-rule-preset-recommend');
  const content = text.replace(FALSE_LETTERS, (code) => ' '.repeat(code.length));
  const spans: Span[] = [];
  const context = {
    createTranslator: () => (_id: string, data: unknown) => ({ data }),
    report: (report: Report) => spans.push(locate(content, report)),
  } as unknown as Context;
  // The npm rule looks for `_authToken=` only in a file of this name.
  const source = { content, filePath: '.npmrc', ext: '', contentType: 'text' } as Source;

  for (const rule of preset.rules) {
    if (!LEFT_OUT.includes(rule.meta.id)) await rule.create(context, {}).file?.(source);
  }
  return spans;
}

/** For `NAME=secret`, some rules give a range of the secret's length that starts at NAME, and so misses its tail. */
function locate(content: string, { range: [start, end], message }: Report): Span {
  const secret = Object.values(message.data ?? {}).find((value) => String(value).length === end - start);
  const found = typeof secret === 'string' ? content.indexOf(secret, start) : -1;
  return found < 0 ? { start, end } : { start: found, end: found + end - start };
}
