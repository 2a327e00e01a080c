/** What statements do to privileges. */
import type { Catalog, Routine } from './catalog.ts';
import { isRoutine } from './replay-routines.ts';
import type { Statement } from './script.ts';
import { each, type Handlers, type Kinds, option, relationName, rolesOf, words } from './tree.ts';

type Grant = Kinds['GrantStmt'];

const TABLE_PRIVILEGES = ['select', 'insert', 'update', 'delete', 'truncate', 'references', 'trigger'];

export function grantEffects(catalog: Catalog, at: Statement): Handlers<void> {
  function onRoutines(grant: Grant): void {
    const roles = rolesOf(grant.grantees);
    for (const routine of routinesOf(catalog, grant)) {
      const { executors } = routine;
      const isEarly = grant.is_grant && at.source.inBranch && executors.has('public') && !roles.includes('public');
      if (isEarly) routine.earlyGrant ??= at;
      for (const role of roles) {
        if (grant.is_grant) executors.set(role, at);
        else executors.delete(role);
      }
    }
  }

  function onTables({ is_grant, targtype, objects, privileges, grantees }: Grant): void {
    const tables =
      targtype === 'ACL_TARGET_ALL_IN_SCHEMA'
        ? [...catalog.tables.values()].filter(({ schema }) => words(objects).includes(schema))
        : each('RangeVar', objects).map((relation) => catalog.table(relationName(relation), at));
    const named = each('AccessPriv', privileges);
    for (const { grants } of tables) {
      for (const role of rolesOf(grantees)) {
        const held = grants.get(role) ?? new Map<string, Statement>();
        grants.set(role, held);
        for (const { priv_name, cols } of named.length > 0 ? named : [{}]) {
          for (const privilege of priv_name ? [priv_name] : TABLE_PRIVILEGES) {
            if (is_grant) held.set(privilege, at);
            // Taking some columns away leaves the others, and leaves a grant on the whole table as it was.
            else if (!cols) held.delete(privilege);
          }
        }
      }
    }
  }

  return {
    GrantStmt(grant) {
      if (takesOnlyTheOption(grant)) return;
      if (isRoutine(grant.objtype)) onRoutines(grant);
      if (grant.objtype === 'OBJECT_TABLE') onTables(grant);
    },
    AlterDefaultPrivilegesStmt({ options, action = {} }) {
      // With IN SCHEMA it can only add to the global default, so there it takes nothing from PUBLIC.
      if (option(options, 'schemas') && !action.is_grant) return;
      if (!isRoutine(action.objtype) || takesOnlyTheOption(action) || !rolesOf(action.grantees).includes('public'))
        return;
      catalog.openByDefault = action.is_grant === true;
    },
  };
}

function routinesOf(catalog: Catalog, { targtype, objtype, objects }: Grant): Routine[] {
  if (targtype !== 'ACL_TARGET_ALL_IN_SCHEMA')
    return each('ObjectWithArgs', objects).map((name) => catalog.routine(name));
  return catalog.allRoutines().filter(({ schema, defined }) => {
    const kind = defined?.tree.CreateFunctionStmt?.is_procedure ? 'OBJECT_PROCEDURE' : 'OBJECT_FUNCTION';
    return words(objects).includes(schema) && (objtype === kind || objtype === 'OBJECT_ROUTINE');
  });
}

function takesOnlyTheOption({ is_grant, grant_option }: Grant): boolean {
  return !is_grant && grant_option === true;
}
