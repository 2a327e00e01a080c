/** M1: whether a migration can run twice. */
import type { Statement } from '../sql/script.ts';
import {
  as,
  each,
  type Handlers,
  inputsOf,
  type Kinds,
  partsOf,
  type Tree,
  typeOf,
  visit,
  words,
} from '../sql/tree.ts';
import { type Facts, finding, type Notes } from './notes.ts';

/** Something that is made or removed. */
interface Act {
  verb: 'create' | 'drop';
  kind: string;
  /** For a part of a table, the table's name and then its own. */
  name: string[];
  guarded?: boolean;
  /** The words that would guard it, where PostgreSQL has any. */
  guard?: string;
  /** The table with which it is dropped. */
  table?: string[];
}

/** `once` fails the second time whatever else the file does, and `unsure` depends on data or conditions. */
type Effect = Act | 'once' | 'unsure';

const HARMLESS =
  /^(?:Grant|GrantRole|Comment|Transaction|VariableSet|Lock|Notify|Vacuum|Reindex|RefreshMatView|Alter(?:DefaultPrivileges|Policy|Function|Owner|RoleSet|DatabaseSet))Stmt$/;

export function* checkReruns({ scripts }: Facts): Notes {
  for (const { statements } of scripts) {
    const effects = statements.flatMap((at) => effectsOf(at).map((effect) => ({ at, effect })));
    const lastCreated = new Map(
      effects.flatMap(({ effect }, index) =>
        typeof effect === 'object' && effect.verb === 'create' ? [[idOf(effect), index]] : [],
      ),
    );
    const dropped = new Set<string>();

    for (const [index, { at, effect }] of effects.entries()) {
      if (effect === 'unsure' || at.inBlock) yield 'M1';
      if (effect === 'once' && !at.inBlock) {
        yield finding(
          'M1',
          at,
          'This statement fails if it runs a second time.',
          'Put it in a DO block that checks first.',
        );
      }
      if (typeof effect === 'string') continue;

      const isDrop = effect.verb === 'drop';
      const isRemade = isDrop
        ? (lastCreated.get(idOf(effect)) ?? -1) > index
        : dropped.has(idOf(effect)) || dropped.has(idOf({ kind: 'table', name: effect.table ?? [] }));
      if (isDrop) dropped.add(idOf(effect));
      // Made afresh without an error, but also without its rows.
      if (isDrop && isRemade && /^(?:table|column)$/.test(effect.kind)) yield 'M1';
      if (effect.guarded || isRemade || at.inBlock) continue;
      const what = `${effect.kind} ${effect.name.filter(Boolean).join('.')}`;
      yield finding('M1', at, `A second run would ${effect.verb} ${what} again.`, remedyFor(effect));
    }
  }
}

function remedyFor({ kind, guard }: Act): string {
  if (guard) return `Add ${guard}.`;
  if (kind === 'policy' || kind === 'constraint') return `Drop the ${kind} by name first, with IF EXISTS.`;
  return 'Put it in a DO block that checks first.';
}

function idOf({ kind, name }: Pick<Act, 'kind' | 'name'>): string {
  return JSON.stringify([kind === 'procedure' ? 'function' : kind, name[0] === 'public' ? name.slice(1) : name]);
}

function effectsOf({ tree }: Statement): Effect[] {
  return [visit(tree, EFFECTS) ?? (HARMLESS.test(Object.keys(tree)[0] ?? '') ? [] : 'unsure')].flat();
}

const path = (relation?: Kinds['RangeVar']): string[] => [relation?.schemaname ?? [], relation?.relname ?? ''].flat();
const kindOf = (objectType = ''): string =>
  objectType.replace('OBJECT_', '').replace('MATVIEW', 'MATERIALIZED_VIEW').replaceAll('_', ' ').toLowerCase();
const create = (kind: string, name: string[]): Act => ({ verb: 'create', kind, name });
const ifAbsent = (act: Act, guarded?: boolean): Act => ({ ...act, guarded, guard: 'IF NOT EXISTS' });
const orReplace = (act: Act, guarded?: boolean): Act => ({ ...act, guarded, guard: 'OR REPLACE' });
const drop = (kind: string, name: string[], guarded?: boolean): Act => ({
  verb: 'drop',
  kind,
  name,
  guarded,
  guard: 'IF EXISTS',
});
const createIn = (table: string[], kind: string, name = ''): Act => ({ ...create(kind, [...table, name]), table });

function signed(name: string[], parameters: Tree[] | undefined): string[] {
  const inputs = inputsOf(parameters).map(({ argType }) => typeOf(argType));
  return [...name.slice(0, -1), `${name.at(-1)}(${inputs.join(', ')})`];
}

const EFFECTS: Handlers<Effect | Effect[]> = {
  CreateStmt: ({ relation, if_not_exists }) =>
    ifAbsent(create('table', path(relation)), if_not_exists || relation?.relpersistence === 't'),
  CreateTableAsStmt: ({ objtype, into, if_not_exists }) =>
    ifAbsent(create(kindOf(objtype), path(into?.rel)), if_not_exists || into?.rel?.relpersistence === 't'),
  CreateSeqStmt: ({ sequence, if_not_exists }) => ifAbsent(create('sequence', path(sequence)), if_not_exists),
  CreateSchemaStmt: ({ schemaname = '', if_not_exists }) => ifAbsent(create('schema', [schemaname]), if_not_exists),
  CreateExtensionStmt: ({ extname = '', if_not_exists }) => ifAbsent(create('extension', [extname]), if_not_exists),
  IndexStmt({ relation, idxname, if_not_exists }) {
    const name = idxname ? path({ ...relation, relname: idxname }) : [`on ${relation?.relname}`];
    const act = ifAbsent({ ...create('index', name), table: path(relation) }, if_not_exists);
    return idxname ? act : { ...act, guard: 'a name and IF NOT EXISTS' };
  },
  ViewStmt: ({ view, replace }) => orReplace(create('view', path(view)), replace),
  CreateFunctionStmt: ({ funcname, parameters, replace }) =>
    orReplace(create('function', signed(words(funcname), parameters)), replace),
  CreateTrigStmt: ({ relation, trigname, replace }) =>
    orReplace(createIn(path(relation), 'trigger', trigname), replace),
  RuleStmt: ({ relation, rulename, replace }) => orReplace(createIn(path(relation), 'rule', rulename), replace),
  CreatePolicyStmt: ({ table, policy_name }) => createIn(path(table), 'policy', policy_name),
  CreateEnumStmt: ({ typeName }) => create('type', words(typeName)),
  CompositeTypeStmt: ({ typevar }) => create('type', path(typevar)),
  CreateDomainStmt: ({ domainname }) => create('domain', words(domainname)),
  AlterEnumStmt: ({ oldVal, newVal = '', skipIfNewValExists }) =>
    oldVal ? 'once' : ifAbsent(create('enum value', [newVal]), skipIfNewValExists),
  // Whether the old name is there again depends on the rest of the file, as when a table is rebuilt and swapped in.
  RenameStmt: ({ renameType }) =>
    renameType === 'OBJECT_COLUMN' || renameType === 'OBJECT_POLICY' ? 'once' : 'unsure',
  InsertStmt: ({ onConflictClause }) =>
    onConflictClause?.action === 'ONCONFLICT_NOTHING' && onConflictClause.infer ? [] : 'unsure',

  DropStmt: ({ removeType, objects = [], missing_ok }) =>
    objects.flatMap((object: Tree): Effect => {
      const routine = object.ObjectWithArgs;
      if (routine?.args_unspecified) return 'unsure';
      return drop(
        kindOf(removeType),
        routine ? signed(partsOf(object), routine.objfuncargs) : partsOf(object),
        missing_ok,
      );
    }),

  AlterTableStmt: ({ relation, cmds }) =>
    each('AlterTableCmd', cmds).flatMap(({ subtype = '', name = '', def, missing_ok }): Effect | Effect[] => {
      const table = path(relation);
      if (subtype === 'AT_AddColumn')
        return ifAbsent(createIn(table, 'column', as('ColumnDef', def)?.colname), missing_ok);
      if (subtype === 'AT_DropColumn') return drop('column', [...table, name], missing_ok);
      if (subtype === 'AT_DropConstraint') return drop('constraint', [...table, name], missing_ok);
      if (subtype === 'AT_AddConstraint') return addedConstraint(table, as('Constraint', def) ?? {});
      return /Identity|Partition|Inherit/.test(subtype) || as('ColumnDef', def)?.raw_default ? 'unsure' : [];
    }),
};

/** One without a name is given one by PostgreSQL, under which the file may well drop it. */
function addedConstraint(table: string[], { conname }: Kinds['Constraint']): Effect {
  return conname ? createIn(table, 'constraint', conname) : 'unsure';
}
