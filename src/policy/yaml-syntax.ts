import { type Alias, type ErrorCode, isAlias, LineCounter, type Node, parseDocument, visit } from 'yaml';
import { Refusal } from '../domain/errors.ts';
import { clip, oneLine } from '../domain/text.ts';
import { located, quoted } from './draft.ts';

/** A well-formed YAML document whose aliases all lead somewhere. */
export interface YamlTree {
  root: unknown;
  /** The node that an alias stands for; any other node as it is. */
  resolve(node: unknown): unknown;
  lineOf(node: unknown): number;
  refusal(node: unknown, message: string): Refusal;
}

const MAX_ALIASES = 1000;

export const QUOTE_IT = 'put the whole value in quotes';

const EXPLANATIONS: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'YAML does not allow a tab as indentation. Indent with spaces.',
  MULTIPLE_DOCS: "a second YAML document starts here. Remove the '---' line.",
  RESOURCE_EXHAUSTION: 'this is nested too deeply to be a policy. Remove the nesting.',
  BLOCK_AS_IMPLICIT_KEY: `YAML reads ': ' here as the start of a map. Check the indentation, or ${QUOTE_IT}.`,
};

export function parseYaml(file: string, text: string): YamlTree {
  const lineCounter = new LineCounter();
  // The library's own search for repeated keys is quadratic, and blind to letter case.
  const document = parseDocument(text, { lineCounter, schema: 'core', uniqueKeys: false, prettyErrors: false });
  const lastOffset = Math.max(0, text.trimEnd().length - 1);
  const lineAt = (offset: number) => Math.max(1, lineCounter.linePos(Math.min(offset, lastOffset)).line);
  const lineOf = (node: unknown) => lineAt((node as Node | null)?.range?.[0] ?? 0);
  const refusal = (node: unknown, message: string) => new Refusal(located(file, lineOf(node), message));

  const [error] = document.errors;
  if (error) {
    const general = `not valid YAML: ${clip(oneLine(error.message), 160)}. Check the indentation, or ${QUOTE_IT}.`;
    throw new Refusal(located(file, lineAt(error.pos[0]), EXPLANATIONS[error.code] ?? general));
  }

  const anchors = new Map<string, Node>();
  const targets = new Map<Alias, Node>();
  visit(document, {
    Node(_, node, ancestors) {
      // `- ! grep -r TODO src` would lose its `!` to YAML, and pass exactly when it should fail.
      if (node.tag && node.tag !== 'tag:yaml.org,2002:str') {
        throw refusal(node, `YAML reads a leading '!' as a tag, and drops it. To keep it, ${QUOTE_IT}.`);
      }
      if (node.anchor) anchors.set(node.anchor, node);
      if (!isAlias(node)) return;
      const target = anchors.get(node.source);
      const alias = quoted(`*${node.source}`);
      if (!target)
        throw refusal(node, `YAML reads ${alias} as an alias, and it has no anchor. For a glob, ${QUOTE_IT}.`);
      if (ancestors.includes(target)) throw refusal(node, `the alias ${alias} is inside its own anchor. Remove it.`);
      if (targets.size === MAX_ALIASES) throw refusal(node, `more than ${MAX_ALIASES} aliases. Write the values out.`);
      targets.set(node, target);
    },
  });

  return { root: document.contents, resolve: (node) => (isAlias(node) ? targets.get(node) : node), lineOf, refusal };
}
