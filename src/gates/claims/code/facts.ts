import type { Node } from 'web-tree-sitter';

export interface Named {
  name: string;
  line: number;
}

export interface Definition extends Named {
  /** A `local` is inside a function, or is a mere key: too weak to verify a claim, and enough not to contradict it. */
  scope: 'module' | 'member' | 'local';
  /** The class or type of a member. */
  owner?: string;
  /** Its value, if that is one literal. A string has no quotes. */
  literal?: string;
}

/** What one file's syntax tree says. Comments are in none of it, and strings only in `words`. */
export interface Facts {
  definitions: Definition[];
  exports: Named[];
  /** A list such as Python's `__all__`, which narrows what counts as exported. */
  listed?: Named[];
  /** Names that the file may export in a way that its syntax does not settle. `*` stands for any. */
  mayExport: string[];
  /** Module paths with `/` between their parts, in every language. */
  imports: Named[];
  /** Environment variables that it reads. */
  variables: Named[];
  /** Every identifier and every whole string. These only ever hold back a verdict. */
  words: Set<string>;
  computesImports: boolean;
  computesVariables: boolean;
  /** The parser had to skip something, so what is missing above may still be in the file. */
  partial: boolean;
}

/** For each type of node, what to note of it. */
export type Grammar = Record<string, (node: Node, facts: Facts) => void>;

export const STRINGS = [
  'string',
  'template_string',
  'interpreted_string_literal',
  'raw_string_literal',
  'string_literal',
];
const LITERAL = /^(number|integer|float|(int|integer|float|boolean)_literal|true|false|null|none|nil)$/;

export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

export function parts(node: Node | null | undefined): Node[] {
  return (node?.namedChildren ?? []).filter((child): child is Node => !!child && !child.type.endsWith('comment'));
}

export function named(node: Node, name = node.text): Named {
  return { name, line: node.startPosition.row + 1 };
}

export function enclosing(node: Node, types: RegExp): Node | undefined {
  for (let parent = node.parent; parent; parent = parent.parent) if (types.test(parent.type)) return parent;
  return undefined;
}

/** The content of a string that has no interpolation. */
export function stringOf(node: Node | undefined): string | undefined {
  if (!node || !STRINGS.includes(node.type)) return undefined;
  const pieces = parts(node).filter(({ type }) => type !== 'string_start' && type !== 'string_end');
  if (pieces.some(({ type }) => type === 'template_substitution' || type === 'interpolation')) return undefined;
  return pieces.map(({ text }) => text).join('');
}

export function literalOf(node: Node | undefined): string | undefined {
  if (!node) return undefined;
  if (/^(as|satisfies|parenthesized)_expression$/.test(node.type)) return literalOf(parts(node)[0]);
  return LITERAL.test(node.type) || /^-[\d._]+$/.test(node.text) ? node.text : stringOf(node);
}

/** Notes a read of the environment by this key. */
export function readsVariable(key: Node | undefined, facts: Facts): void {
  const name = stringOf(key);
  if (key && name !== undefined) facts.variables.push(named(key, name));
  else facts.computesVariables = true;
}

/** Whether a node is being assigned to or deleted, which is no read. */
export function isWritten(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === 'delete_statement' || field(parent, 'operator')?.text === 'delete') return true;
  return /^assignment(_expression)?$/.test(parent?.type ?? '') && field(parent, 'left')?.id === node.id;
}
