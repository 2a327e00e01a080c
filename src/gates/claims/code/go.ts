import type { Node } from 'web-tree-sitter';
import {
  enclosing,
  type Facts,
  field,
  type Grammar,
  literalOf,
  named,
  parts,
  readsVariable,
  stringOf,
} from './facts.ts';

function declaration(node: Node, facts: Facts): void {
  const values = parts(field(node, 'value'));
  const receiver = field(node, 'receiver')?.descendantsOfType('type_identifier')[0];
  const owner = (receiver ?? field(enclosing(node, /^type_spec$/), 'name'))?.text;
  const scope = enclosing(node, /^block$/) ? 'local' : owner ? 'member' : 'module';
  const names = node.childrenForFieldName('name').filter((name): name is Node => !!name?.isNamed);
  for (const [index, name] of names.entries()) {
    facts.definitions.push({ ...named(name), scope, owner, literal: literalOf(values[index]) });
    if (scope !== 'local' && /^\p{Lu}/u.test(name.text)) facts.exports.push(named(name));
  }
}

export const go: Grammar = {
  function_declaration: declaration,
  method_declaration: declaration,
  method_elem: declaration,
  field_declaration: declaration,
  type_spec: declaration,
  type_alias: declaration,
  const_spec: declaration,
  var_spec: declaration,
  import_spec: (node, facts) => facts.imports.push(named(node, stringOf(field(node, 'path')))),
  call_expression(node, facts) {
    const callee = field(node, 'function')?.text ?? '';
    if (/^os\.(Getenv|LookupEnv)$/.test(callee)) readsVariable(parts(field(node, 'arguments'))[0], facts);
    if (/\.AutomaticEnv$|^(envconfig|env)\.(Process|Parse)$/.test(callee)) facts.computesVariables = true;
  },
};
