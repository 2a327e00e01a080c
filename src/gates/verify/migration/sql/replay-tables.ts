/** What statements do to tables, their columns and their policies. */
import { type Catalog, type Incident, isNew, keyOf, label, type Table } from './catalog.ts';
import type { Statement } from './script.ts';
import {
  as,
  each,
  findAll,
  type Handlers,
  type Kinds,
  nameOf,
  partsOf,
  relationName,
  rolesOf,
  type Tree,
  typeOf,
  uncast,
  words,
} from './tree.ts';

export function tableEffects(catalog: Catalog, at: Statement): Handlers<void> {
  const tableOf = (relation?: Kinds['RangeVar']): Table => catalog.table(relationName(relation), at);
  const record = (kind: Incident['kind'], what: string, location?: number): void => {
    if (at.source.inBranch) catalog.incidents.push({ kind, at, what, location });
  };
  const reshape = (table: Table): void => {
    if (table.schema !== 'pg_temp') catalog.reshapings.push(at);
  };

  function create(relation?: Kinds['RangeVar'], ifAbsent = false, elements: Tree[] = []): void {
    const name = catalog.place(relationName(relation));
    const existing = catalog.findTable(name);
    if ((ifAbsent || at.inBlock) && (existing?.created || existing?.onBase)) return;
    const table = catalog.addTable(name, at);
    reshape(table);
    for (const column of each('ColumnDef', elements)) addColumn(table, column);
    for (const constraint of each('Constraint', elements)) addConstraint(table, constraint);
  }

  function addColumn(table: Table, column: Kinds['ColumnDef']): void {
    const { colname = '', constraints, location } = column;
    table.columns.set(colname, { added: at, filled: isNew(table) || !at.source.inBranch || fillsItself(column) });
    for (const constraint of each('Constraint', constraints)) addConstraint(table, constraint, colname, location);
  }

  function addConstraint(table: Table, constraint: Kinds['Constraint'], column?: string, location?: number): void {
    const { contype, conname, fk_attrs, keys } = constraint;
    const columns = column ? [column] : words(fk_attrs ?? keys);
    if (contype === 'CONSTR_FOREIGN') {
      table.foreignKeys.set(conname ?? `${table.name}_${columns.join('_')}_fkey`, { at, constraint });
    } else if (contype === 'CONSTR_NOTNULL' || contype === 'CONSTR_PRIMARY') {
      if (!constraint.skip_validation) for (const name of columns) requireValue(table, name, location);
    }
  }

  function requireValue(table: Table, name: string, location?: number): void {
    if (table.columns.get(name)?.filled === false) record('unfilled', `${label(table)}.${name}`, location);
    fill(table, [name]);
  }

  function alter(table: Table, { subtype, name = '', def, missing_ok }: Kinds['AlterTableCmd']): void {
    const column = as('ColumnDef', def) ?? {};
    switch (subtype) {
      case 'AT_AddColumn':
        if ((missing_ok || at.inBlock) && table.columns.has(column.colname ?? '')) return;
        addColumn(table, column);
        break;
      case 'AT_DropColumn':
        if (!isNew(table) && !table.columns.get(name)?.added.source.inBranch)
          record('dropped', `column ${label(table)}.${name}`);
        table.columns.delete(name);
        table.foreignKeys.delete(`${table.name}_${name}_fkey`);
        break;
      case 'AT_AlterColumnType':
        if (column.raw_default) fill(table, [name]);
        break;
      case 'AT_SetNotNull':
        requireValue(table, name);
        break;
      case 'AT_AddConstraint':
        addConstraint(table, as('Constraint', def) ?? {});
        break;
      case 'AT_DropConstraint':
        table.foreignKeys.delete(name);
        break;
      case 'AT_EnableRowSecurity':
      case 'AT_DisableRowSecurity':
        table.rowSecurity = { at, enabled: subtype === 'AT_EnableRowSecurity' };
    }
    if (/^AT_(?:AddColumn|DropColumn|AlterColumnType|SetNotNull|DropNotNull)$/.test(subtype ?? '')) reshape(table);
  }

  function drop(table: Table, ifThere = false): void {
    // IF EXISTS on a table that no migration made is mostly there to clear the way for a CREATE.
    if (!isNew(table)) record(ifThere && !table.onBase ? 'maybe dropped' : 'dropped', `table ${label(table)}`);
    catalog.tables.delete(keyOf(table));
    reshape(table);
  }

  /** An UPDATE may also stand in a WITH clause. */
  function backfill(): void {
    for (const { relation, targetList } of findAll('UpdateStmt', at.tree))
      fill(tableOf(relation), columnsSetBy(targetList));
  }

  return {
    CreateStmt: ({ relation, if_not_exists, tableElts }) => create(relation, if_not_exists, tableElts),
    CreateTableAsStmt({ objtype, into, if_not_exists }) {
      if (objtype === 'OBJECT_TABLE') create(into?.rel, if_not_exists);
    },
    SelectStmt: ({ intoClause }) => (intoClause ? create(intoClause.rel) : backfill()),
    InsertStmt: backfill,
    UpdateStmt: backfill,
    MergeStmt({ relation, mergeWhenClauses }) {
      for (const { commandType, targetList } of each('MergeWhenClause', mergeWhenClauses)) {
        if (commandType === 'CMD_UPDATE') fill(tableOf(relation), columnsSetBy(targetList));
      }
    },

    AlterTableStmt({ relation, cmds, objtype }) {
      if (objtype !== 'OBJECT_TABLE') return;
      for (const command of each('AlterTableCmd', cmds)) alter(tableOf(relation), command);
    },
    AlterObjectSchemaStmt({ objectType, relation, newschema }) {
      if (objectType === 'OBJECT_TABLE') catalog.moveTable(tableOf(relation), { schema: newschema });
    },
    RenameStmt({ renameType, relation, subname = '', newname = '' }) {
      if (renameType === 'OBJECT_TABLE') catalog.moveTable(tableOf(relation), { name: newname });
      if (renameType === 'OBJECT_COLUMN') rename(tableOf(relation).columns, subname, newname);
      if (renameType === 'OBJECT_TABCONSTRAINT') rename(tableOf(relation).foreignKeys, subname, newname);
      if (renameType !== 'OBJECT_POLICY') return;
      const policy = rename(tableOf(relation).policies, subname, newname);
      if (policy) policy.named = at;
    },

    DropStmt({ removeType, objects = [], missing_ok }) {
      for (const parts of objects.map(partsOf)) {
        if (removeType === 'OBJECT_TABLE') drop(catalog.table(nameOf(parts)), missing_ok);
        if (removeType === 'OBJECT_POLICY')
          catalog.findTable(nameOf(parts.slice(0, -1)))?.policies.delete(parts.at(-1) ?? '');
        if (removeType !== 'OBJECT_SCHEMA') continue;
        record('maybe dropped', `schema ${parts[0]}`);
        for (const table of catalog.tables.values()) if (table.schema === parts[0]) drop(table, true);
      }
    },

    CreatePolicyStmt({ table, policy_name = '', cmd_name = 'all', permissive = false, roles, qual, with_check }) {
      const policy = { command: cmd_name, permissive, roles: rolesOf(roles), using: qual, check: with_check };
      tableOf(table).policies.set(policy_name, { ...policy, named: at, changed: at });
    },
    AlterPolicyStmt({ table, policy_name = '', roles, qual, with_check }) {
      const { policies } = tableOf(table);
      const before = policies.get(policy_name) ?? {
        command: 'unknown',
        permissive: true,
        roles: ['public'],
        named: at,
      };
      policies.set(policy_name, {
        ...before,
        ...(roles && { roles: rolesOf(roles) }),
        ...(qual && { using: qual }),
        ...(with_check && { check: with_check }),
        changed: at,
      });
    },
  };
}

function fillsItself({ typeName, constraints }: Kinds['ColumnDef']): boolean {
  if (/^(?:small|big)?serial[248]?$/.test(typeOf(typeName))) return true;
  return each('Constraint', constraints).some(({ contype, raw_expr }) =>
    contype === 'CONSTR_DEFAULT' ? !isNull(raw_expr) : contype === 'CONSTR_IDENTITY' || contype === 'CONSTR_GENERATED',
  );
}

function columnsSetBy(targets: Tree[] | undefined): string[] {
  return each('ResTarget', targets).flatMap(({ name = '', val }) => (isNull(val) ? [] : name));
}

function isNull(value: Tree | undefined): boolean {
  return uncast(value)?.A_Const?.isnull === true;
}

function fill({ columns }: Table, names: string[]): void {
  for (const name of names) {
    const column = columns.get(name);
    if (column) column.filled = true;
  }
}

function rename<Value>(map: Map<string, Value>, from: string, to: string): Value | undefined {
  const value = map.get(from);
  map.delete(from);
  if (value) map.set(to, value);
  return value;
}
