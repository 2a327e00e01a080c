/** M2 to M7: data, keys and row-level security of tables, extensions, and generated types. */

import { once } from '../once.ts';
import { label } from '../sql/catalog.ts';
import type { Parser, Source, Statement } from '../sql/script.ts';
import { findAll, option, type Tree } from '../sql/tree.ts';
import { type Facts, finding, type Notes } from './notes.ts';

export function* checkData({ parser, catalog, mayHide }: Facts): Notes {
  const hasProse = once((source: Source) => commentsIn(parser, source.text).some(isProse));
  for (const { kind, at, what, location } of catalog.incidents) {
    if (kind !== 'unfilled') {
      yield 'M2';
      if (kind === 'maybe dropped' || hasProse(at.source)) continue;
      const message = `This drops ${what}, and the migration says nothing of what becomes of the data.`;
      yield finding('M2', at, message, 'Say in a comment where the data goes, or why it can be lost.');
    } else if (mayHide(/\bupdate\b/i)) {
      yield 'M3';
    } else {
      const message = `${what} is new and NOT NULL, and existing rows get no value: this fails unless the table is empty.`;
      const remedy = 'Add it with a DEFAULT; or add it as nullable, UPDATE it, and then SET NOT NULL.';
      yield finding('M3', { ...at, line: at.lineAt(location) }, message, remedy);
    }
  }
}

function commentsIn(parser: Parser, sql: string): string[] {
  return parser.scanSync(sql).tokens.flatMap(({ tokenName, text }) => (tokenName.endsWith('COMMENT') ? text : []));
}

/** More than a tool's marker, such as `-- DropTable` or `-- +goose Up`. */
function isProse(comment: string): boolean {
  return (comment.match(/\w+|\P{ASCII}/gu)?.length ?? 0) > 2;
}

export function* checkForeignKeys({ parser, catalog }: Facts): Notes {
  const explicitIn = once((at: Statement) => keysWithOnDelete(parser, at));
  for (const table of catalog.tables.values()) {
    for (const { at, constraint } of table.foreignKeys.values()) {
      const { relname, location } = constraint.pktable ?? {};
      if (!at.source.inBranch || explicitIn(at).has(location)) continue;
      const message = `The foreign key from ${label(table)} to ${relname} does not say what a delete does.`;
      const remedy = 'Add ON DELETE CASCADE, SET NULL, RESTRICT or NO ACTION.';
      yield finding('M4', { ...at, line: at.lineAt(location) }, message, remedy);
    }
  }
}

/** By the location of the table referred to. It takes tokens: in the tree, no clause looks like NO ACTION. */
function keysWithOnDelete(parser: Parser, { tree, text, offset }: Statement): Set<number | undefined> {
  const targets = new Set(findAll('Constraint', tree).map(({ pktable }) => pktable?.location));
  const tokens = parser.scanSync(text).tokens.filter(({ tokenName }) => !tokenName.endsWith('COMMENT'));
  const explicit = new Set<number | undefined>();
  let target: number | undefined;
  for (const [index, token] of tokens.entries()) {
    if (targets.has(offset + token.start)) target = offset + token.start;
    if (/^on$/i.test(token.text) && /^delete$/i.test(tokens[index + 1]?.text ?? '')) explicit.add(target);
  }
  return explicit;
}

export function* checkRowSecurity({ catalog, mayHide }: Facts): Notes {
  for (const table of catalog.tables.values()) {
    const { schema, created, rowSecurity, policies } = table;
    const switchedOff = rowSecurity?.enabled === false && rowSecurity.at.source.inBranch ? rowSecurity.at : undefined;
    const at = switchedOff ?? (created?.source.inBranch ? created : undefined);
    if (!at || schema === 'pg_temp') continue;

    if (!rowSecurity?.enabled) {
      const message = `${label(table)} has row-level security off, so a role with a grant on it reaches every row.`;
      const remedy = `ALTER TABLE ${label(table)} ENABLE ROW LEVEL SECURITY, and give it a policy.`;
      yield mayHide(/enable\s+row\s+level/i) ? 'M5' : finding('M5', at, message, remedy);
    } else if (rowSecurity.at.inBlock) {
      yield 'M5';
    } else if (policies.size === 0 && !created?.tree.CreateStmt?.partbound) {
      const message = `${label(table)} has row-level security and no policy, so ordinary roles can reach none of it.`;
      const remedy = 'Add a policy for each thing that clients may do.';
      yield mayHide(/create\s+policy/i) ? 'M5' : finding('M5', at, message, remedy, 'Medium');
    }
  }
}

export function* checkExtensions({ statements }: Facts): Notes {
  for (const at of statements) {
    const extension = at.tree.CreateExtensionStmt;
    if (!extension || option(extension.options, 'new_version')) continue;
    yield finding(
      'M6',
      at,
      `Extension ${extension.extname} gets whichever version the server offers.`,
      "Add VERSION '…'.",
    );
  }
}

/** For a branch that left the types as they were. Indexes, policies, grants and data do not show in types. */
export function* checkTypes({ catalog, statements, settings }: Facts): Notes {
  const reshapings = new Set(catalog.reshapings);
  const first = statements.find((at) => reshapings.has(at) || reshapes(at.tree));
  if (first) {
    const message = `The schema changes here, and ${settings.types} does not.`;
    yield finding('M7', first, message, 'Regenerate the types and commit them.');
  } else if (statements.some(({ tree }) => mayReshape(tree))) {
    yield 'M7';
  }
}

function reshapes(tree: Tree): boolean {
  const { CreateEnumStmt, AlterEnumStmt, CompositeTypeStmt, ViewStmt, CreateTableAsStmt, RenameStmt } = tree;
  if (CreateEnumStmt || AlterEnumStmt || CompositeTypeStmt || (ViewStmt && !ViewStmt.replace)) return true;
  return (
    CreateTableAsStmt?.objtype === 'OBJECT_MATVIEW' ||
    /^OBJECT_(?:TABLE|COLUMN|VIEW|TYPE)$/.test(RenameStmt?.renameType ?? '')
  );
}

function mayReshape(tree: Tree): boolean {
  if (tree.ViewStmt || tree.AlterObjectSchemaStmt || tree.RenameStmt?.renameType === 'OBJECT_FUNCTION') return true;
  const subtypes = findAll('AlterTableCmd', tree).map(({ subtype }) => subtype);
  return /VIEW|TYPE|FUNCTION|ColumnDefault|Constraint/.test([tree.DropStmt?.removeType, ...subtypes].join());
}
