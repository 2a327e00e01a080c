/** What each rule is given, and what it says. */
import { RUBRIC, type Rule, type Severity } from '../rubric.ts';
import type { Catalog } from '../sql/catalog.ts';
import type { Parser, Script, Statement } from '../sql/script.ts';
import { CURRENT_ROLE } from '../sql/tree.ts';

export interface Settings {
  off: string[];
  /** The generated types: a file, a folder or a glob. */
  types?: string;
  restrictedTables?: string[];
  adminRoles?: string[];
  /** A regular expression. */
  policyNames?: string;
}

export interface Facts {
  parser: Parser;
  settings: Settings;
  /** The state after all migrations. */
  catalog: Catalog;
  /** The branch's own. */
  scripts: Script[];
  statements: Statement[];
  /** Whether SQL that the parser cannot see has these words: in the branch, or merged and speaking of `name`. */
  mayHide(words: RegExp, name?: string): boolean;
}

export interface MigrationFinding {
  rule: string;
  severity: Severity;
  file: string;
  line: number;
  message: string;
  remedy: string;
}

/** A finding, or the id of an item that applies and that a reader must decide. */
export type Note = MigrationFinding | Rule;
export type Notes = Iterable<Note>;

export interface Site {
  source: { file: string };
  line: number;
}

export function finding(rule: Rule, at: Site, message: string, remedy: string, severity?: Severity): MigrationFinding {
  const usual = RUBRIC.find(({ id }) => id === rule)?.severity ?? 'High';
  return { rule, severity: severity ?? usual, file: at.source.file, line: at.line, message, remedy };
}

const ADMIN_ROLES = ['postgres', 'service_role', 'supabase_admin', 'supabase_auth_admin'];

export function isAdmin(role: string, { adminRoles = ADMIN_ROLES }: Settings): boolean {
  return role === CURRENT_ROLE || adminRoles.includes(role);
}
