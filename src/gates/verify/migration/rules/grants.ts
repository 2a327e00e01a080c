/** G1 to G3: who is granted what. */
import { some } from '../../../../domain/text.ts';
import { label, type Routine, type Table } from '../sql/catalog.ts';
import type { Statement } from '../sql/script.ts';
import { type Name, nameOf } from '../sql/tree.ts';
import { type Facts, finding, isAdmin, type Notes, type Settings } from './notes.ts';

export function* checkGrants(facts: Facts): Notes {
  const { catalog, statements, settings } = facts;
  const grants = statements.filter(
    ({ tree }) => tree.GrantStmt || tree.GrantRoleStmt || tree.AlterDefaultPrivilegesStmt,
  );
  if (grants.length === 0) return;

  yield 'G1';
  const routines = catalog.allRoutines();
  yield* checkWideGrants(routines);
  for (const routine of routines) {
    // Where PUBLIC is never revoked at all, S2 says so.
    if (!routine.definer || !routine.earlyGrant || routine.executors.has('public')) continue;
    const message = `${label(routine)} is granted while PUBLIC can still execute it.`;
    yield finding('G2', routine.earlyGrant, message, 'Put the REVOKE before the GRANT.');
  }

  // Membership of a role and default privileges also lead to tables, by ways that are not followed here.
  const isIndirect = ({ tree }: Statement): boolean =>
    tree.GrantRoleStmt?.is_grant === true || tree.AlterDefaultPrivilegesStmt?.action?.is_grant === true;
  const isOnTables = ({ tree }: Statement): boolean =>
    tree.GrantStmt?.is_grant === true && tree.GrantStmt.objtype === 'OBJECT_TABLE';
  if (grants.some(isIndirect) || (!settings.restrictedTables && grants.some(isOnTables))) yield 'G3';
  const restricted = restrictedTables(settings);
  for (const table of catalog.tables.values()) {
    if (restricted.some(({ schema = table.schema, name }) => schema === table.schema && name === table.name)) {
      yield* checkRestricted(table, settings);
    }
  }
}

/** A name with no schema is restricted in every schema. */
export function restrictedTables({ restrictedTables = [] }: Settings): Name[] {
  const fold = (part: string): string => (part.startsWith('"') ? part.slice(1, -1) : part);
  return ['auth.users', ...restrictedTables].flatMap((written) => {
    const parts = written.match(/"[^"]*"|[^."]+/g) ?? [];
    // Unquoted, `AuditLog` means `auditlog` to PostgreSQL, but probably "AuditLog" to whoever listed it.
    return [
      nameOf(parts.map(fold)),
      nameOf(parts.map((part) => (part.startsWith('"') ? fold(part) : part.toLowerCase()))),
    ];
  });
}

/** One finding for a grant, however many functions it covers. */
function* checkWideGrants(routines: Routine[]): Notes {
  for (const role of ['public', 'anon']) {
    const covered = new Map<Statement, Routine[]>();
    for (const routine of routines) {
      const at = routine.executors.get(role);
      if (!at?.source.inBranch) continue;
      if (!covered.has(at)) covered.set(at, []);
      covered.get(at)?.push(routine);
    }
    for (const [at, granted] of covered) {
      const definers = role === 'public' ? granted.filter(({ definer }) => definer) : [];
      const who = role === 'public' ? 'PUBLIC, which is every role' : 'anon, which is anyone who is not signed in';
      const what = some((definers.length > 0 ? definers : granted).map(label));
      const remedy = 'Grant it to the narrowest role that needs it.';
      yield finding(
        'G1',
        at,
        `EXECUTE on ${what} goes to ${who}.`,
        remedy,
        definers.length > 0 ? 'Critical' : 'Medium',
      );
    }
  }
}

function* checkRestricted(table: Table, settings: Settings): Notes {
  for (const [role, held] of table.grants) {
    if (isAdmin(role, settings)) continue;
    for (const at of new Set(held.values())) {
      if (!at.source.inBranch) continue;
      const message = `${role} is given direct access to ${label(table)}, which is restricted.`;
      yield finding('G3', at, message, 'Remove the grant, and offer what is needed through a view or a function.');
    }
  }
}
