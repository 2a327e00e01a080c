const WORDS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty'.split(
    ' ',
  );

/** The source of a pattern for a count, in digits or as a word. */
export const COUNT = `(?:\\d+(?:,\\d{3})*|${WORDS.join('|')})`;

/** A number as prose or any of our languages writes it: `three`, `1,024`, `1_024usize`, `0x400`. */
export function numberIn(text: string): number | undefined {
  const word = WORDS.indexOf(text.toLowerCase());
  if (word >= 0) return word;
  const digits = text.replace(/_|,(?=\d{3})/g, '').replace(/(?<=\d)([iu](8|16|32|64|128|size)|n)$/, '');
  return /^-?(\d+\.?\d*(e-?\d+)?|0x[\da-f]+|0o[0-7]+|0b[01]+)$/i.test(digits) ? Number(digits) : undefined;
}

/** A count, written the way that `like` is. */
export function spell(count: number, like: string): string {
  const word = /^\d/.test(like) ? undefined : WORDS[count];
  if (word === undefined) return String(count);
  return /^[A-Z]/.test(like) ? word.charAt(0).toUpperCase() + word.slice(1) : word;
}
