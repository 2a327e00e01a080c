import type { Node } from 'web-tree-sitter';
import {
  enclosing,
  type Facts,
  field,
  type Grammar,
  isWritten,
  literalOf,
  named,
  parts,
  readsVariable,
  stringOf,
} from './facts.ts';

const FUNCTION = /^(arrow_function|method_definition|(generator_)?function(_declaration|_expression)?)$/;
const OWNER = /^(class|(abstract_)?class_declaration|interface_declaration|enum_declaration|object)$/;
const ENVIRONMENT = /^(process|import\.meta|Bun)\??\.env$/;
const EXPORTS = /^(module\.)?exports$/;

function boundBy(pattern: Node | undefined): Node[] {
  if (!pattern) return [];
  if (pattern.type.includes('identifier')) return [pattern];
  const target = pattern.type === 'pair_pattern' ? field(pattern, 'value') : field(pattern, 'left');
  return (target ? [target] : parts(pattern)).flatMap(boundBy);
}

function declaration(node: Node, facts: Facts): void {
  const value = field(node, 'value');
  const imported = /^(await\s+)?(require|import)\s*\(/.test(value?.text.slice(0, 20) ?? '');
  let statement = node.type === 'variable_declarator' ? node.parent : node;
  if (statement?.parent?.type === 'ambient_declaration') statement = statement.parent;
  const exported = statement?.parent?.type === 'export_statement' && statement.parent.parent?.type === 'program';
  const scope = enclosing(node, FUNCTION) ? 'local' : 'module';
  for (const name of boundBy(field(node, 'name'))) {
    if (!imported) facts.definitions.push({ ...named(name), scope, literal: literalOf(value) });
    if (exported) facts.exports.push(named(name));
  }
  if (value && ENVIRONMENT.test(value.text)) {
    for (const part of parts(field(node, 'name'))) {
      facts.variables.push(named(field(part, 'key') ?? field(part, 'left') ?? part));
    }
  }
}

function member(node: Node, facts: Facts): void {
  const name = field(node, 'name') ?? field(node, 'property') ?? field(node, 'key');
  if (!name) return;
  const owner = field(enclosing(node, OWNER), 'name')?.text;
  const scope = node.type === 'pair' ? 'local' : 'member';
  facts.definitions.push({ ...named(name, stringOf(name)), scope, owner, literal: literalOf(field(node, 'value')) });
}

/** CommonJS exports, and methods that are assigned to an object. */
function assignment(node: Node, facts: Facts): void {
  const [left, right] = [field(node, 'left'), field(node, 'right')];
  const property = field(left, 'property');
  if (!left || !right || !property) return;
  if (EXPORTS.test(left.text)) {
    if (right.type !== 'object') facts.mayExport.push('*');
    for (const entry of right.type === 'object' ? parts(right) : []) {
      const key = field(entry, 'key') ?? field(entry, 'name') ?? entry;
      if (entry.type === 'spread_element') facts.mayExport.push('*');
      else facts.exports.push(named(key, stringOf(key)));
    }
    return;
  }
  const scope = FUNCTION.test(right.type) || !enclosing(node, FUNCTION) ? 'member' : 'local';
  facts.definitions.push({ ...named(property), scope, literal: literalOf(right) });
  if (EXPORTS.test(field(left, 'object')?.text ?? '')) facts.exports.push(named(property));
}

function imports(source: Node | undefined, facts: Facts): void {
  const name = stringOf(source);
  if (source && name !== undefined) facts.imports.push(named(source, name));
  else if (source) facts.computesImports = true;
}

/** Serves TypeScript too. */
export const javascript: Grammar = {
  function_declaration: declaration,
  generator_function_declaration: declaration,
  function_signature: declaration,
  class_declaration: declaration,
  abstract_class_declaration: declaration,
  interface_declaration: declaration,
  type_alias_declaration: declaration,
  enum_declaration: declaration,
  internal_module: declaration,
  variable_declarator: declaration,
  function_expression: member,
  method_definition: member,
  method_signature: member,
  abstract_method_signature: member,
  field_definition: member,
  public_field_definition: member,
  property_signature: member,
  enum_assignment: member,
  pair: member,
  enum_body(node, facts) {
    const owner = field(node.parent, 'name')?.text;
    for (const name of parts(node).filter(({ type }) => type === 'property_identifier'))
      facts.definitions.push({ ...named(name), scope: 'member', owner });
  },
  assignment_expression: assignment,
  import_statement: (node, facts) => imports(field(node, 'source'), facts),
  import_require_clause: (node, facts) => imports(field(node, 'source'), facts),
  export_specifier: (node, facts) => facts.exports.push(named(field(node, 'alias') ?? field(node, 'name') ?? node)),
  namespace_export: (node, facts) => facts.exports.push(...parts(node).map((name) => named(name))),
  export_statement(node, facts) {
    imports(field(node, 'source'), facts);
    const value = field(node, 'value');
    if (value?.type === 'identifier') facts.exports.push(named(value));
    else if (value || node.children.some((child) => child?.type === '*' || child?.type === '='))
      facts.mayExport.push('*');
  },
  call_expression(node, facts) {
    const callee = field(node, 'function')?.text;
    const [first] = parts(field(node, 'arguments'));
    if (callee === 'require' || callee === 'import') imports(first, facts);
    if (callee === 'Deno.env.get') readsVariable(first, facts);
  },
  member_expression(node, facts) {
    const property = field(node, 'property');
    if (property && ENVIRONMENT.test(field(node, 'object')?.text ?? '') && !isWritten(node))
      facts.variables.push(named(property));
  },
  subscript_expression(node, facts) {
    if (ENVIRONMENT.test(field(node, 'object')?.text ?? '') && !isWritten(node))
      readsVariable(field(node, 'index'), facts);
  },
};
