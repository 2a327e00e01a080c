/** The sure cases of S4, S6 and S8. A body that does not parse has none, and those items go to a reader anyway. */
import { label, type Routine } from '../sql/catalog.ts';
import { bodyLine, type Parser, parse, type Statement, stepsOf } from '../sql/script.ts';
import {
  as,
  each,
  findAll,
  inputsOf,
  type Kinds,
  option,
  stringIn,
  type Tree,
  typeOf,
  uncast,
  walk,
  words,
} from '../sql/tree.ts';
import { finding, type Notes } from './notes.ts';

interface Query {
  line: number;
  tree: Tree;
  /** `result` goes to the caller, and `builder` is an expression whose value is run as SQL. */
  use: 'result' | 'builder' | 'other';
}

const WRITE = /^(?:Insert|Update|Delete|Merge|Truncate)Stmt$/;

export function* checkBody(routine: Routine, changed: Statement, parser: Parser): Notes {
  const { defined, volatility } = routine;
  const definition = defined?.tree.CreateFunctionStmt;
  if (!defined || !definition) return;
  const { queries, assigned } = bodyOf(parser, defined, definition);
  const rawInputs = textInputs(definition, assigned);

  for (const { line, tree, use } of queries) {
    // A merged body is the branch's concern where the branch altered the function.
    const at = defined.source.inBranch ? { ...defined, line } : changed;
    if (use === 'result' && typeOf(definition.returnType) !== 'void' && returnsStar(tree)) {
      const message = `${label(routine)} returns *, so it hands out every column, also those added later.`;
      yield finding('S4', at, message, 'List the columns.');
    }
    const [built] = each('ResTarget', tree.SelectStmt?.targetList);
    const spliced = use === 'builder' && splicedInto(built?.val).find((name) => rawInputs.has(name));
    if (spliced) {
      const message = `${label(routine)} splices its parameter ${spliced} into SQL that it executes.`;
      yield finding('S6', at, message, 'Pass a value with USING, and quote a name with %I.');
    }
    const writes = [...walk(tree)].some(([kind]) => WRITE.test(kind));
    if ((writes && volatility !== 'volatile') || (volatility === 'immutable' && readsTable(tree))) {
      const message = `${label(routine)} is marked ${volatility.toUpperCase()}, but ${writes ? 'writes to' : 'reads'} a table.`;
      yield finding('S8', at, message, `Mark it ${writes ? 'VOLATILE' : 'STABLE'}.`);
    }
  }
}

function bodyOf(
  parser: Parser,
  at: Statement,
  { options, sql_body }: Kinds['CreateFunctionStmt'],
): { queries: Query[]; assigned: string[] } {
  const read = (sql: string, line: number): Statement[] => attempt(() => parse(parser, at.source, sql, line));
  const language = as('String', option(options, 'language')?.arg)?.sval?.toLowerCase() ?? 'sql';

  if (language === 'plpgsql') {
    const steps = attempt(() => stepsOf(parser, at));
    const queries = steps.flatMap(({ kind, line, sql = '', dynamic }) => {
      const use: Query['use'] = dynamic ? 'builder' : kind === 'return_query' ? 'result' : 'other';
      const isExpression = dynamic || kind === 'return' || kind === 'assign';
      return read(isExpression ? `SELECT ${sql.replace(':=', '=')}` : sql, line).map(({ tree }) => ({
        line,
        tree,
        use,
      }));
    });
    return {
      queries,
      assigned: steps.flatMap(({ kind, sql = '' }) => (kind === 'assign' && /^[\w$]+/.exec(sql.toLowerCase())) || []),
    };
  }

  const [quoted = ''] = words(as('List', option(options, 'as')?.arg)?.items);
  const atomic = as('List', as('List', sql_body)?.items?.[0])?.items ?? (sql_body && [sql_body]);
  const statements =
    atomic?.map((tree) => ({ tree, line: at.line })) ?? (language === 'sql' ? read(quoted, bodyLine(at)) : []);
  return {
    queries: statements.map(({ line, tree }, index) => ({
      line,
      tree,
      use: index === statements.length - 1 ? 'result' : 'other',
    })),
    assigned: [],
  };
}

function attempt<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** A star over a subquery, a function or a WITH query passes on only what that lists. */
function returnsStar(tree: Tree): boolean {
  const { SelectStmt: select, InsertStmt, UpdateStmt, DeleteStmt } = tree;
  const targets = select?.targetList ?? (InsertStmt ?? UpdateStmt ?? DeleteStmt)?.returningClause?.exprs;
  const named = withNames(tree);
  const tables = (select?.fromClause ?? []).flatMap(joined).filter(({ relname }) => !named.has(relname));
  return each('ResTarget', targets).some(({ val }) => {
    const { fields } = as('ColumnRef', val) ?? {};
    if (each('A_Star', fields).length === 0) return false;
    const owner = words(fields).at(-1);
    return !select || tables.some(({ alias, relname }) => !owner || owner === (alias?.aliasname ?? relname));
  });
}

function joined(from: Tree | undefined): Kinds['RangeVar'][] {
  return from?.JoinExpr ? [from.JoinExpr.larg, from.JoinExpr.rarg].flatMap(joined) : each('RangeVar', from && [from]);
}

function readsTable(tree: Tree): boolean {
  const named = withNames(tree);
  return findAll('RangeVar', tree).some(({ relname }) => !named.has(relname));
}

function withNames(tree: Tree): Set<string | undefined> {
  return new Set(findAll('CommonTableExpr', tree).map(({ ctename }) => ctename));
}

/** By name and as `$1`. A number cannot carry SQL, and a parameter that the body assigns to may have been quoted. */
function textInputs({ parameters }: Kinds['CreateFunctionStmt'], assigned: string[]): Set<string> {
  const names = inputsOf(parameters).flatMap(({ name = '', argType }, index) =>
    /^(?:text|varchar|bpchar|citext|name)$/.test(typeOf(argType)) && !assigned.includes(name)
      ? [name, `$${index + 1}`]
      : [],
  );
  return new Set(names);
}

/** The variables whose text lands unquoted in the value of an expression. */
function splicedInto(expression: Tree | undefined): string[] {
  const names: string[] = [];
  const pending = [expression];
  while (pending.length > 0) {
    const next = pending.pop();
    if (next?.TypeCast && !/^(?:text|varchar)$/.test(typeOf(next.TypeCast.typeName))) continue;
    const { ColumnRef, ParamRef, A_Expr, FuncCall } = uncast(next) ?? {};
    const callee = words(FuncCall?.funcname).at(-1);
    if (ColumnRef) names.push(words(ColumnRef.fields).join('.'));
    if (ParamRef) names.push(`$${ParamRef.number}`);
    if (words(A_Expr?.name).join() === '||') pending.push(A_Expr?.lexpr, A_Expr?.rexpr);
    if (callee === 'concat' || callee === 'concat_ws') pending.push(...(FuncCall?.args ?? []));
    if (callee === 'format') pending.push(...formattedAsIs(FuncCall?.args ?? []));
  }
  return names;
}

/** The arguments of `format` that meet a `%s`. */
function formattedAsIs(args: Tree[]): (Tree | undefined)[] {
  let position = 0;
  return [...(stringIn(args[0]) ?? '').matchAll(/%(?:(\d+)\$)?-?\d*([sIL%])/g)].flatMap(([, explicit, type]) => {
    if (type !== '%') position = explicit ? Number(explicit) : position + 1;
    return type === 's' ? [args[position]] : [];
  });
}
