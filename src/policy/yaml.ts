import { isMap, isScalar, isSeq, type Pair, type Scalar, type YAMLMap } from 'yaml';
import type { z } from 'zod';
import { nearest } from '../domain/nearest.ts';
import { clip, oneLine } from '../domain/text.ts';
import { type Draft, type Path, quoted, suggestion } from './draft.ts';
import { Shape } from './shape.ts';
import { parseYaml, QUOTE_IT, type YamlTree } from './yaml-syntax.ts';

/** Characters in the document once its aliases are written out. */
const MAX_EXPANDED = 4_000_000;

/** Reads YAML with the schema as its guide: keys take the schema's spelling, and unknown ones are refused. */
export function readYaml(file: string, text: string, schema: z.ZodType): Draft {
  const tree = parseYaml(file, text);
  const reader = new Reader(tree);
  return {
    file,
    value: reader.read(tree.root, new Shape([schema]), []) ?? {},
    warnings: [],
    lineOf: (path) => reader.lineOf(path),
    nameOf,
    howToAddChecks: "List the commands that must pass under 'checks', as in: checks: [npm test]",
  };
}

class Reader {
  private readonly lines = new Map<string, number>();
  private expanded = 0;

  constructor(private readonly tree: YamlTree) {}

  lineOf(path: Path): number {
    return path.length === 0 ? 1 : (this.lines.get(JSON.stringify(path)) ?? this.lineOf(path.slice(0, -1)));
  }

  /** A list or map where the schema takes none is left empty, for validation to refuse by its type. */
  read(written: unknown, shape: Shape, path: Path): unknown {
    const node = this.expand(written);
    if (isMap(node)) return this.readMap(node, shape, path);
    if (!isSeq(node)) return isScalar(node) ? readScalar(node, shape) : null;
    const { item } = shape;
    if (!item) return [];
    return node.items.map((child, index) => this.read(child, item, this.mark([...path, index], child)));
  }

  private readMap(map: YAMLMap, shape: Shape, path: Path): object {
    const { keys, entry } = shape;
    if (keys.length === 0 && !entry) return {};
    const values = new Map<string, unknown>();
    for (const [written, pair] of this.pairsOf(map, shape)) {
      const field = shape.field(written);
      const inner = field?.shape ?? entry;
      if (!inner) throw this.tree.refusal(pair.key, unknownKey(written, shape, path, map.items.length === 1));
      const value = this.read(pair.value, inner, this.mark([...path, written], pair.key));
      // Under a name of the author's choosing, as in `env`, empty text is a value.
      if (value !== null && !(field && value === '')) values.set(written, value);
    }
    return Object.fromEntries(values);
  }

  /** A map's pairs by key, with those that `<<` merges in. */
  private pairsOf(map: YAMLMap, shape: Shape): Map<string, Pair> {
    const own = new Map<string, Pair>();
    for (const pair of map.items) {
      const node = this.expand(pair.key);
      if (!isScalar(node)) throw this.tree.refusal(map, `YAML reads this as a map with no plain key: ${QUOTE_IT}.`);
      const written = node.source ?? '';
      const key = shape.field(written)?.key ?? written;
      const first = own.get(key);
      if (first) {
        const line = this.tree.lineOf(first.key);
        throw this.tree.refusal(pair.key, `duplicate key ${quoted(key)}, first set on line ${line}. Keep one of them.`);
      }
      own.set(key, pair);
    }

    const merge = own.get('<<');
    if (!merge) return own;
    own.delete('<<');
    for (const written of isSeq(merge.value) ? merge.value.items : [merge.value]) {
      const source = this.expand(written);
      if (!isMap(source)) throw this.tree.refusal(merge.key, "'<<' merges maps only. Give it the alias of a map.");
      for (const [key, pair] of this.pairsOf(source, shape)) if (!own.has(key)) own.set(key, pair);
    }
    return own;
  }

  private expand(written: unknown): unknown {
    const node = this.tree.resolve(written);
    this.expanded += 4 + (isScalar(node) ? (node.source?.length ?? 0) : 0);
    if (this.expanded <= MAX_EXPANDED) return node;
    throw this.tree.refusal(written, 'the aliases make this policy too large. Use fewer of them.');
  }

  private mark(path: Path, node: unknown): Path {
    this.lines.set(JSON.stringify(path), this.tree.lineOf(node));
    return path;
  }
}

/** Where text is wanted it is taken as written: to YAML, the branch `1.10` is the number 1.1. */
function readScalar({ value, source }: Scalar, shape: Shape): unknown {
  if (value === null || typeof value === 'string') return value;
  return shape.takesText && !shape.keeps(value) ? source : value;
}

function unknownKey(key: string, shape: Shape, path: Path, alone: boolean): string {
  const cure = suggestion(key, shape.keys, 'keys here');
  if (shape.takesText && alone && (/\s/.test(key) || !nearest(key, shape.keys))) {
    return `YAML reads this as a map with the unknown key ${quoted(key)}. If it is one command, ${QUOTE_IT}. ${cure}`;
  }
  return `unknown key ${quoted(key)}${path.length > 0 ? ` in ${nameOf(path)}` : ''}. ${cure}`;
}

function nameOf(path: Path): string {
  if (path.length === 0) return 'the policy';
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${clip(oneLine(String(step)), 40)}`));
  return `'${steps.join('').replace(/^\./, '')}'`;
}
