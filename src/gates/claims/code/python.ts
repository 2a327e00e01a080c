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

function define(node: Node, name: Node, facts: Facts, literal?: string): void {
  const around = enclosing(node, /^(class|function)_definition$/);
  const scope = !around ? 'module' : around.type === 'class_definition' ? 'member' : 'local';
  facts.definitions.push({ ...named(name), scope, owner: field(around, 'name')?.text, literal });
  if (scope !== 'module') return;
  facts.mayExport.push(name.text);
  if (!name.text.startsWith('_')) facts.exports.push(named(name));
}

function definition(node: Node, facts: Facts): void {
  const name = field(node, 'name');
  if (name) define(node, name, facts);
  // Such a class takes each of its fields from the environment.
  if (field(node, 'superclasses')?.text.includes('BaseSettings')) facts.computesVariables = true;
}

/** `..a.b` as `../a/b`. */
function modulePath(dotted: string): string {
  const dots = /^\.*/.exec(dotted)?.[0].length ?? 0;
  return (dots === 1 ? './' : '../'.repeat(Math.max(0, dots - 1))) + dotted.slice(dots).replaceAll('.', '/');
}

function imports(node: Node, facts: Facts): void {
  const from = field(node, 'module_name')?.text;
  for (const item of parts(node).slice(from === undefined ? 0 : 1)) {
    const name = (field(item, 'name') ?? item).text;
    const dotted = from === undefined ? name : `${from}${from.endsWith('.') ? '' : '.'}${name}`;
    facts.imports.push(named(item, modulePath(dotted)));
    facts.mayExport.push(field(item, 'alias')?.text ?? name);
  }
}

export const python: Grammar = {
  function_definition: definition,
  class_definition: definition,
  import_statement: imports,
  import_from_statement: imports,
  type_alias_statement(node, facts) {
    const [name] = node.descendantsOfType('identifier');
    if (name) define(node, name, facts);
  },
  assignment(node, facts) {
    const [left, right] = [field(node, 'left'), field(node, 'right')];
    if (left?.text === '__all__') facts.listed = parts(right).map((item) => named(item, stringOf(item)));
    if (left?.type === 'identifier') define(node, left, facts, literalOf(right));
    else if (left?.type === 'attribute') define(node, field(left, 'attribute') ?? left, facts);
    else if (left?.type.includes('pattern')) for (const name of parts(left)) define(node, name, facts);
  },
  call(node, facts) {
    const callee = field(node, 'function')?.text ?? '';
    const [first] = parts(field(node, 'arguments'));
    if (/^(os\.)?(getenv|environ\.(get|pop|setdefault))$/.test(callee)) readsVariable(first, facts);
    if (!/^(__import__|(importlib\.)?import_module)$/.test(callee)) return;
    const name = stringOf(first);
    if (name === undefined) facts.computesImports = true;
    else facts.imports.push(named(node, modulePath(name)));
  },
  subscript(node, facts) {
    if (/^(os\.)?environ$/.test(field(node, 'value')?.text ?? '') && !isWritten(node))
      readsVariable(field(node, 'subscript'), facts);
  },
};
