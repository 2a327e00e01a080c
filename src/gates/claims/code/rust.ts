import type { Node } from 'web-tree-sitter';
import { enclosing, type Facts, field, type Grammar, literalOf, named, parts, readsVariable } from './facts.ts';

const visibilityOf = (node: Node): string | undefined =>
  parts(node).find(({ type }) => type === 'visibility_modifier')?.text;

function item(node: Node, facts: Facts): void {
  const name = field(node, 'name');
  if (!name) return;
  const around = enclosing(node, /^(impl|trait|enum|struct|function)_item$/);
  const scope = !around ? 'module' : around.type === 'function_item' ? 'local' : 'member';
  const owner = (field(around, 'type') ?? field(around, 'name'))?.text.replace(/<.*/s, '');
  facts.definitions.push({ ...named(name), scope, owner, literal: literalOf(field(node, 'value')) });
  const visibility = visibilityOf(node);
  if (visibility === 'pub') facts.exports.push(named(name));
  else if (visibility || scope === 'member' || node.type === 'macro_definition') facts.mayExport.push(name.text);
}

/** Each path that a `use` brings in, with the name that it goes by. */
function used(node: Node | undefined, prefix = ''): { path: string; as: string }[] {
  if (!node) return [];
  if (node.type === 'use_list') return parts(node).flatMap((part) => used(part, prefix));
  if (node.type === 'scoped_use_list')
    return used(field(node, 'list'), `${prefix}${field(node, 'path')?.text ?? ''}::`);
  const path = prefix + (node.type === 'use_as_clause' ? field(node, 'path')?.text : node.text);
  return [{ path, as: field(node, 'alias')?.text ?? path.replace(/.*::/s, '') }];
}

const modulePath = (path: string): string => path.replace(/^::/, '').replaceAll('::', '/');

/** A crate can be used by its path alone, with no `use`. */
function qualified(node: Node, facts: Facts): void {
  if (!node.parent?.type.startsWith('scoped_')) facts.imports.push(named(node, modulePath(node.text)));
}

export const rust: Grammar = {
  function_item: item,
  function_signature_item: item,
  struct_item: item,
  enum_item: item,
  enum_variant: item,
  union_item: item,
  trait_item: item,
  type_item: item,
  const_item: item,
  static_item: item,
  mod_item: item,
  field_declaration: item,
  macro_definition: item,
  scoped_identifier: qualified,
  scoped_type_identifier: qualified,
  extern_crate_declaration: (node, facts) => facts.imports.push(named(field(node, 'name') ?? node)),
  use_declaration(node, facts) {
    for (const { path, as } of used(field(node, 'argument'))) {
      facts.imports.push(named(node, modulePath(path)));
      if (visibilityOf(node) === 'pub' && as !== '*') facts.exports.push(named(node, as));
      else if (visibilityOf(node)) facts.mayExport.push(as);
    }
  },
  call_expression(node, facts) {
    if (/^(std::)?env::var(_os)?$/.test(field(node, 'function')?.text ?? ''))
      readsVariable(parts(field(node, 'arguments'))[0], facts);
  },
  macro_invocation(node, facts) {
    const tokens = parts(node).at(-1);
    if (/^(option_)?env$/.test(field(node, 'macro')?.text ?? '')) readsVariable(parts(tokens)[0], facts);
    if (enclosing(node, /^function_item$/)) return;
    // What a macro makes of its words cannot be seen without expanding it.
    for (const word of tokens?.descendantsOfType('identifier') ?? []) {
      if (!word) continue;
      facts.definitions.push({ ...named(word), scope: 'local' });
      facts.mayExport.push(word.text);
    }
  },
  token_tree(node, facts) {
    if (node.text.includes('::')) facts.computesImports = true;
  },
};
