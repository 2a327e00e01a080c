import { Refusal } from './errors.ts';
import { oneLine, short } from './text.ts';

const TICKET = /^[A-Za-z][A-Za-z0-9]*-\d+$/;

/** Whether an issue id names a ticket in a tracker, or only stands in for one. */
export function isTicket(issue: string): boolean {
  return /^[A-Z][A-Z0-9]*-\d+$/.test(issue);
}

/** `57`, `GH-57` and `ISSUE-57` name an issue on GitHub. */
export function gitHubNumber(issue: string): number | undefined {
  const digits = /^(?:GH-|ISSUE-)?([1-9]\d{0,8})$/.exec(issue)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** The id under which a run files its reports. It is always safe as one folder name. */
export function issueFor(
  { branch, commit }: { branch: string | null; commit: string },
  { given, prefix }: { given?: string; prefix?: string } = {},
): string {
  if (given !== undefined) return readIssue(given);
  if (branch === null) return `detached_${short(commit)}`;
  return ticketIn(branch, prefix) ?? branch.replace(/[^\p{L}\p{N}\p{M}._-]+/gu, '-').slice(0, 80);
}

function readIssue(given: string): string {
  const issue = given.trim().replace(/^#/, '');
  if (TICKET.test(issue)) return issue.toUpperCase();
  if (/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,79}$/u.test(issue)) return issue;
  throw new Refusal(
    `"${oneLine(given)}" is not an issue id. Give one such as OAK-12 or 57, or none to take it from the branch name.`,
    'plimsoll verify',
  );
}

function ticketIn(branch: string, prefix = '[a-z][a-z0-9]*'): string | undefined {
  // `release-1.2` is a version, and `add-2fa` a word.
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${prefix}-\\d+(?![\\p{L}\\p{N}]|\\.\\d)`, 'giu');
  const found = branch.match(pattern) ?? [];
  return (found.find((id) => id === id.toUpperCase()) ?? found[0])?.toUpperCase();
}
