import type { Environment } from '../domain/files.ts';
import { secretValues } from './secrets/environment.ts';
import { findPrivateKeys } from './secrets/private-keys.ts';
import { conceal, merge, occurrences, type Span } from './secrets/spans.ts';
import { findTokens } from './secrets/tokens.ts';

export { isSecretName } from './secrets/names.ts';

/** Replaces with `***` the secrets of one environment, private keys, and the tokens that secretlint knows. */
export interface Masker {
  text(text: string): Promise<string>;
  /** Yields whole lines as they arrive, except those that may be the start of a secret. A huge line comes in parts. */
  stream(chunks: AsyncIterable<Uint8Array>): AsyncIterable<string>;
}

/** More characters than any token or private key has. */
const LONGEST_TOKEN = 16_384;

export function createMasker(env: Environment): Masker {
  const values = secretValues(env);
  const openings = values.flatMap(leadingLines);
  const longest = Math.max(LONGEST_TOKEN, ...values.map((value) => value.length));
  const mostHeld = 8 * longest;

  async function findSecrets(text: string): Promise<Span[]> {
    const known = values.flatMap((value) => occurrences(text, value));
    return [...known, ...findPrivateKeys(text).spans, ...(await findTokens(text))];
  }

  /** How much of the text can be given out, because nothing that follows it could make it a secret. */
  function settled(text: string): number {
    const lines = text.slice(0, text.lastIndexOf('\n') + 1);
    const undecided = Math.min(
      findPrivateKeys(lines).unfinished ?? lines.length,
      ...openings.filter((opening) => lines.endsWith(opening)).map((opening) => lines.length - opening.length),
    );
    const lineEnd = lines.slice(0, undecided).lastIndexOf('\n') + 1;
    return text.length - lineEnd > mostHeld ? characterStart(text, text.length - longest) : lineEnd;
  }

  return {
    async text(text) {
      return conceal(text, merge(await findSecrets(text)));
    },

    async *stream(chunks) {
      let held = '';
      // What remains of a secret whose start, and so whose mask, has gone out.
      let remainder: Span[] = [];

      async function release(cut: number): Promise<string> {
        const spans = merge([...remainder, ...(await findSecrets(held))]);
        const masked = conceal(held.slice(0, cut), spans);
        held = held.slice(cut);
        remainder = spans
          .filter(({ start, end }) => start < cut && cut < end)
          .map(({ start, end }) => ({ start: start - cut, end: end - cut }));
        return masked;
      }

      for await (const piece of decode(chunks)) {
        held += piece;
        const cut = piece.includes('\n') || held.length > mostHeld ? settled(held) : 0;
        if (cut > 0) yield await release(cut);
      }
      if (held) yield await release(held.length);
    },
  };
}

async function* decode(chunks: AsyncIterable<Uint8Array>): AsyncIterable<string> {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

/** `a\n` and `a\nb\n`, for `a\nb\nc`. */
function leadingLines(value: string): string[] {
  return occurrences(value, '\n').map(({ end }) => value.slice(0, end));
}

/** Steps back from the middle of a surrogate pair. */
function characterStart(text: string, index: number): number {
  return /[\udc00-\udfff]/.test(text.charAt(index)) ? index - 1 : index;
}
