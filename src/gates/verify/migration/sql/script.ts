/** A migration as a list of statements that know their lines. */
import type * as PgQuery from 'libpg-query';
import { messageOf } from '../../../../domain/errors.ts';
import { as, option, type Tree, walk } from './tree.ts';

export type Parser = typeof PgQuery;

export interface Source {
  file: string;
  text: string;
  /** Whether the branch added or changed it. */
  inBranch: boolean;
}

export interface Statement {
  source: Source;
  line: number;
  tree: Tree;
  text: string;
  /** Whether it stands in a DO block, where a condition may guard it. */
  inBlock: boolean;
  /** Where `text` starts among the tree's locations, all of which count bytes. */
  offset: number;
  lineAt(location: number | undefined): number;
}

export interface Script {
  source: Source;
  statements: Statement[];
  /** SQL that runs, but that the parser cannot see into. */
  unseen: string[];
  problems: { line?: number; message: string }[];
}

/** One step of a PL/pgSQL body. `sql` is what it runs or returns; for EXECUTE, the expression that builds that. */
export interface Step {
  kind: string;
  line: number;
  sql?: string;
  dynamic: boolean;
}

interface PlStatement
  extends Partial<Record<'sqlstmt' | 'query' | 'dynquery' | 'expr', { PLpgSQL_expr?: { query: string } }>> {
  lineno?: number;
}

export async function loadParser(): Promise<Parser> {
  const parser = await import('libpg-query');
  await parser.loadModule();
  return parser;
}

export function readScript(parser: Parser, source: Source): Script {
  const script: Script = { source, statements: [], unseen: [], problems: [] };
  try {
    for (const statement of parse(parser, source, source.text)) add(parser, script, statement);
    return script;
  } catch (error) {
    // Unlike the locations in a tree, this one counts characters.
    const position = parser.hasSqlDetails(error) ? error.sqlDetails?.cursorPosition : undefined;
    const line = position === undefined ? undefined : [...source.text].slice(0, position).join('').split('\n').length;
    return unreadScript(source, messageOf(error), line);
  }
}

export function unreadScript(source: Source, message: string, line?: number): Script {
  return { source, statements: [], unseen: [source.text], problems: [{ line, message }] };
}

function add(parser: Parser, script: Script, statement: Statement): void {
  const { source, line, tree, text } = statement;
  script.statements.push(statement);
  if (tree.CreateSchemaStmt?.schemaElts) script.unseen.push(text);
  if (!tree.DoStmt) return;

  try {
    const language = as('String', option(tree.DoStmt.args, 'language')?.arg)?.sval ?? 'plpgsql';
    if (language !== 'plpgsql' || statement.inBlock) throw new Error('only one level of PL/pgSQL is read');
    const steps = stepsOf(parser, statement);
    if (steps.some(({ dynamic }) => dynamic)) script.unseen.push(text);
    for (const step of steps.filter(({ kind }) => /^(?:execsql|perform|call)$/.test(kind))) {
      for (const inner of parse(parser, source, step.sql ?? '', step.line))
        add(parser, script, { ...inner, inBlock: true });
    }
  } catch (error) {
    script.unseen.push(text);
    script.problems.push({ line, message: `a DO block was not read: ${messageOf(error)}` });
  }
}

export function parse(parser: Parser, source: Source, sql: string, firstLine = 1): Statement[] {
  if (!sql.trim()) return [];
  const bytes = Buffer.from(sql);
  const lines = lineTable(bytes, firstLine);
  return (parser.parseSync(sql).stmts ?? []).map(({ stmt = {}, stmt_location: offset = 0, stmt_len: length }) => {
    const lineAt = (location: number | undefined): number => lines[location ?? -1] ?? lines[offset] ?? firstLine;
    const text = bytes.toString('utf8', offset, length ? offset + length : undefined);
    return { source, line: lineAt(offset), tree: stmt, text, inBlock: false, offset, lineAt };
  });
}

function lineTable(bytes: Buffer, firstLine: number): Uint32Array {
  let line = firstLine;
  return Uint32Array.from(bytes, (byte) => (byte === 0x0a ? line++ : line));
}

/** The line on which the quoted body of a function or a DO block opens. */
export function bodyLine({ tree, lineAt }: Statement): number {
  const body = option(tree.DoStmt?.args ?? tree.CreateFunctionStmt?.options, 'as');
  return lineAt(Math.max(body?.location ?? -1, (body as { arg_location?: number } | undefined)?.arg_location ?? -1));
}

/** Throws on some valid bodies too, since the parser knows none of the project's types. */
export function stepsOf(parser: Parser, statement: Statement): Step[] {
  const firstLine = bodyLine(statement);
  return [...walk(parser.parsePlPgSQLSync(statement.text))].flatMap(([key, node]) => {
    const kind = /^PLpgSQL_stmt_(\w+)$/.exec(key)?.[1];
    if (!kind) return [];
    const { lineno = 1, sqlstmt, query, dynquery, expr } = node as PlStatement;
    const sql = (dynquery ?? sqlstmt ?? query ?? expr)?.PLpgSQL_expr?.query;
    return { kind, line: firstLine + lineno - 1, sql, dynamic: kind.startsWith('dyn') || dynquery !== undefined };
  });
}
