/** Reading PostgreSQL's parse trees, in which a node is an object with one key that names its kind. */
import type { Node } from 'libpg-query';

type Merged<Union> = (Union extends unknown ? (member: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

export type Kinds = Merged<Node>;
export type Tree = Partial<Kinds>;
export type Handlers<Result> = { [Kind in keyof Kinds]?: (node: Kinds[Kind]) => Result };

export interface Name {
  schema?: string;
  name: string;
}

export function visit<Result>(tree: Tree | undefined, handlers: Handlers<Result>): Result | undefined {
  const [kind, node] = Object.entries(tree ?? {})[0] ?? [];
  return (handlers[kind as keyof Kinds] as ((node: unknown) => Result) | undefined)?.(node);
}

export function as<Kind extends keyof Kinds>(kind: Kind, tree: Tree | undefined): Kinds[Kind] | undefined {
  return tree?.[kind];
}

export function each<Kind extends keyof Kinds>(kind: Kind, list: readonly Tree[] = []): Kinds[Kind][] {
  return list.map((tree) => as(kind, tree)).filter((node) => node !== undefined);
}

/** Every key and value at any depth, in the order written. A long expression would overflow a recursive walk. */
export function* walk(root: unknown): Generator<[string, unknown]> {
  const pending: [string, unknown][] = [['', root]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [, value] = next;
    if (typeof value !== 'object' || value === null) continue;
    yield next;
    for (const entry of Object.entries(value).reverse()) pending.push(entry);
  }
}

export function findAll<Kind extends keyof Kinds>(kind: Kind, root: unknown): Kinds[Kind][] {
  return [...walk(root)].filter(([key]) => key === kind).map(([, node]) => node as Kinds[Kind]);
}

export function words(list: readonly Tree[] | undefined): string[] {
  return each('String', list).map(({ sval = '' }) => sval);
}

export function nameOf(parts: readonly string[]): Name {
  return { schema: parts.at(-2), name: parts.at(-1) ?? '' };
}

export function relationName(relation: Kinds['RangeVar'] | undefined): Name {
  return { schema: relation?.relpersistence === 't' ? 'pg_temp' : relation?.schemaname, name: relation?.relname ?? '' };
}

export function option(options: readonly Tree[] | undefined, name: string): Kinds['DefElem'] | undefined {
  return each('DefElem', options).find(({ defname }) => defname === name);
}

export function uncast(tree: Tree | undefined): Tree | undefined {
  let inner = tree;
  while (inner?.TypeCast) inner = inner.TypeCast.arg;
  return inner;
}

export function stringIn(tree: Tree | undefined): string | undefined {
  const constant = uncast(tree)?.A_Const?.sval;
  return constant && (constant.sval ?? '');
}

/** No role can be named `public`, so that stands for PUBLIC. */
export function rolesOf(list: readonly Tree[] | undefined): string[] {
  return each('RoleSpec', list).map(
    ({ roletype, rolename }) => rolename ?? (roletype === 'ROLESPEC_PUBLIC' ? 'public' : CURRENT_ROLE),
  );
}

export const CURRENT_ROLE = 'current_user';

/** The same for each spelling of a type: the grammar has already turned `integer` into `pg_catalog.int4`. */
export function typeOf(type: Kinds['TypeName'] | undefined): string {
  return type?.pct_type ? '%' : `${words(type?.names).at(-1)}${type?.arrayBounds ? '[]' : ''}`;
}

export function inputsOf(parameters: readonly Tree[] | undefined): Kinds['FunctionParameter'][] {
  return each('FunctionParameter', parameters).filter(
    ({ mode }) => mode !== 'FUNC_PARAM_OUT' && mode !== 'FUNC_PARAM_TABLE',
  );
}

/** The dotted name of whatever a DROP, a GRANT or a RENAME points at. */
export function partsOf(object: Tree | undefined): string[] {
  return words(
    object?.List?.items ?? object?.TypeName?.names ?? object?.ObjectWithArgs?.objname ?? (object && [object]),
  );
}
