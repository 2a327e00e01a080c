import type { z } from 'zod';
import { type Draft, type Path, refusalAt } from './draft.ts';
import { QUOTE_IT } from './yaml-syntax.ts';

type Issue = z.core.$ZodIssue;

const NOUNS: Record<string, string> = {
  string: 'text',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
  array: 'a list',
  object: 'a map of keys',
  record: 'a map of keys',
};

/** The draft's value as the schema reads it. Its first fault is refused, in plain words. */
export function validate<T extends z.ZodType>(draft: Draft, schema: T): z.output<T> {
  const result = schema.safeParse(draft.value, { error: wording, reportInput: true });
  if (result.success) return result.data;
  const { path, message } = explain(result.error.issues[0] as Issue, []);
  throw refusalAt(draft, path, `${draft.nameOf(path)} ${message.replace(/(?<![.?])$/, '.')}`);
}

/** Used where the schema gives no message of its own. */
function wording(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return wrongType([issue.expected], issue.input);
    case 'invalid_value':
      return `must be one of: ${issue.values.join(', ')}`;
    case 'too_small':
      return issue.origin === 'number' ? `must be at least ${issue.minimum}` : undefined;
    case 'too_big':
      return issue.origin === 'number' ? `must be at most ${issue.maximum}` : undefined;
    default:
      return undefined;
  }
}

/** A union reports a fault for each of its branches. The one that matters is in the branch of the value's own type. */
function explain(issue: Issue, parent: Path): { path: Path; message: string } {
  const path = [...parent, ...issue.path];
  if (issue.code === 'invalid_key') return explain(issue.issues[0] as Issue, path);
  if (issue.code !== 'invalid_union') return { path, message: issue.message };
  if (issue.errors.length === 0) return { path, message: `is not valid: ${issue.message}` };
  const meant = branchesOf(issue).find((branch) => typesWanted(branch).length === 0);
  return meant
    ? explain(meant, path)
    : { path, message: wrongType(branchesOf(issue).flatMap(typesWanted), issue.input) };
}

function branchesOf(union: z.core.$ZodIssueInvalidUnion): Issue[] {
  return union.errors.flatMap((issues) => issues.slice(0, 1));
}

/** The types that a branch would take, if the value's type is all that it objects to. */
function typesWanted(branch: Issue): string[] {
  if (branch.path.length > 0) return [];
  if (branch.code === 'invalid_type') return [branch.expected];
  if (branch.code !== 'invalid_union') return [];
  const wanted = branchesOf(branch).map(typesWanted);
  return wanted.every((types) => types.length > 0) ? wanted.flat() : [];
}

function wrongType(expected: string[], value: unknown): string {
  if (value === undefined) return 'is missing. Add it';
  if (value === null) return 'is empty. Fill it in or remove it';
  // A boolean beside text is only there to spell a word.
  const takesText = expected.includes('string');
  const types = expected.filter((type) => !(takesText && type === 'boolean'));
  const wanted = [...new Set(types.map((type) => NOUNS[type] ?? type))].join(' or ');
  if (typeof value !== 'object') return `must be ${wanted}`;
  const found = Array.isArray(value) ? 'a list' : 'a map';
  return `must be ${wanted}, but YAML reads it as ${found}${takesText ? `. If it is text, ${QUOTE_IT}` : ''}`;
}
