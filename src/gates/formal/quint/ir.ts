/** The part of `quint typecheck --out` that is read here. */

export type Expression = { id: number } & (
  | { kind: 'bool' | 'int' | 'str'; value: unknown }
  | { kind: 'name'; name: string }
  | { kind: 'app'; opcode: string; args: Expression[] }
  | { kind: 'lambda'; params: { name: string }[]; expr: Expression }
  | { kind: 'let'; opdef: Definition; expr: Expression }
);

export interface Row {
  fields?: { fieldName: string; fieldType: Type }[];
}

export type Type = { id?: number } & (
  | { kind: 'bool' | 'int' | 'str' }
  | { kind: 'const'; name: string }
  | { kind: 'set' | 'list'; elem: Type }
  | { kind: 'fun'; arg: Type; res: Type }
  | { kind: 'tup' | 'rec' | 'sum'; fields: Row }
);

export interface Definition {
  id: number;
  kind: 'def';
  name: string;
  qualifier: string;
  expr: Expression;
}

export interface Import {
  kind: 'import' | 'instance';
  protoName: string;
  defName?: string;
  qualifiedName?: string;
  qualifier?: string;
  overrides?: [{ name: string }, Expression][];
}

export type Declaration =
  | Definition
  | Import
  | { kind: 'var' | 'const'; id: number; name: string; typeAnnotation: Type }
  | { kind: 'typedef'; name: string; type?: Type };

export interface Program {
  modules: { name: string; declarations: Declaration[] }[];
  /** What each name refers to, by the id of the place where it is used. */
  table: Record<number, Declaration | undefined>;
  types: Record<number, { type: Type } | undefined>;
}

export function isImport(declaration: Declaration): declaration is Import {
  return declaration.kind === 'import' || declaration.kind === 'instance';
}

/** A definition with all that it reaches, free of layout and comments; and whether any of that is state. */
export function meaningOf({ modules, table }: Program, root: Definition): { meaning: string; readsState: boolean } {
  const declarations = modules.flatMap((module) => module.declarations);
  const topLevel = new Map(declarations.flatMap((one) => (one.kind === 'def' ? [[one.id, one] as const] : [])));
  const overrides = declarations.filter(isImport).flatMap(({ overrides = [] }) => overrides);
  const reached = new Map([[root.expr, root.name]]);
  let readsState = false;

  const print = (expression: Expression): string => {
    const target = table[expression.id];
    const definition = target?.kind === 'def' && topLevel.get(target.id);
    if (definition) reached.set(definition.expr, definition.name);
    if (target?.kind === 'var') readsState = true;
    if (target?.kind === 'const')
      for (const [{ name }, value] of overrides) if (name === target.name) reached.set(value, name);
    switch (expression.kind) {
      case 'name':
        return expression.name;
      case 'app':
        return `${expression.opcode}(${expression.args.map(print).join(', ')})`;
      case 'lambda':
        return `(${expression.params.map(({ name }) => name).join(', ')}) => ${print(expression.expr)}`;
      case 'let':
        return `{ val ${expression.opdef.name} = ${print(expression.opdef.expr)}; ${print(expression.expr)} }`;
      default:
        return JSON.stringify(expression.value);
    }
  };
  const lines: string[] = [];
  for (const [expression, name] of reached) lines.push(`${name} = ${print(expression)}`);
  return { meaning: lines.join('\n'), readsState };
}

/** The type with every alias replaced by what it stands for. An uninterpreted type's values are strings. */
export function resolveType(program: Program, type: Type): Type {
  const resolve = (inner: Type): Type => resolveType(program, inner);
  switch (type.kind) {
    case 'const': {
      const named = (one?: Declaration): boolean =>
        one?.kind === 'typedef' && one.name === type.name.split('::').at(-1);
      const alias = [program.table[type.id ?? -1], ...program.modules.flatMap((module) => module.declarations)].find(
        named,
      );
      return alias?.kind === 'typedef' && alias.type ? resolve(alias.type) : { kind: 'str' };
    }
    case 'set':
    case 'list':
      return { ...type, elem: resolve(type.elem) };
    case 'fun':
      return { ...type, arg: resolve(type.arg), res: resolve(type.res) };
    case 'tup':
    case 'rec':
    case 'sum': {
      const fields = type.fields.fields?.map((field) => ({ ...field, fieldType: resolve(field.fieldType) }));
      return { ...type, fields: { fields } };
    }
    default:
      return type;
  }
}
