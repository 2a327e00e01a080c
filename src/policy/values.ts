/** The kinds of value that every section of a policy is made of. */
import * as z from 'zod';
import { DURATION_HINT, parseDuration } from '../domain/duration.ts';

/** A longer delay overflows Node's timers, which then fire at once. */
const LONGEST_MS = 24 * 86_400_000;

export const text = z.string().trim().min(1, 'must not be empty');

export const listOf = <T extends z.ZodType>(item: T) =>
  z.union([z.array(item), item.transform((one): z.output<T>[] => [one])]);

export const duration = z
  .string({ error: `must be ${DURATION_HINT}` })
  .refine((value) => (parseDuration(value) ?? 0) > 0, `must be ${DURATION_HINT}`)
  .refine((value) => (parseDuration(value) ?? 0) <= LONGEST_MS, 'must be at most 24d');

export const insidePath = text.refine(
  (path) => !path.startsWith('/') && !path.split('/').some((part) => part === '..' || part.toLowerCase() === '.git'),
  'must be a relative path inside the repository',
);
