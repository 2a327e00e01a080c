import { Refusal } from '../../src/domain/errors.ts';
import { parsePolicy } from '../../src/policy/parse.ts';

/** The message with which this policy is refused, or undefined if it is read. Any other error is a bug, and escapes. */
export function refusalOf(file: string, text: string) {
  try {
    parsePolicy(file, text);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}
