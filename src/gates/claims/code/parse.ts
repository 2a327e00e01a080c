import { createRequire } from 'node:module';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Parser } from 'web-tree-sitter';
import { type Facts, type Grammar, STRINGS, stringOf } from './facts.ts';
import { go } from './go.ts';
import { javascript } from './javascript.ts';
import { python } from './python.ts';
import { rust } from './rust.ts';

const LANGUAGES: { name: string; files: RegExp; grammar: Grammar }[] = [
  { name: 'typescript', files: /\.[cm]?ts$/, grammar: javascript },
  { name: 'tsx', files: /\.tsx$/, grammar: javascript },
  { name: 'javascript', files: /\.([cm]?js|jsx)$/, grammar: javascript },
  { name: 'python', files: /\.pyi?$/, grammar: python },
  { name: 'go', files: /\.go$/, grammar: go },
  { name: 'rust', files: /\.rs$/, grammar: rust },
];

const WORDS = [
  'identifier',
  'property_identifier',
  'shorthand_property_identifier',
  'shorthand_property_identifier_pattern',
  'field_identifier',
  'type_identifier',
  ...STRINGS,
];

const parsers = new Map<string, Promise<Parser>>();
let runtime: Promise<typeof import('web-tree-sitter')> | undefined;

export function isCode(path: string): boolean {
  return LANGUAGES.some(({ files }) => files.test(path));
}

/** Undefined for a file in any other language. */
export async function factsOf(path: string, text: string): Promise<Facts | undefined> {
  const language = LANGUAGES.find(({ files }) => files.test(path));
  if (!language) return undefined;
  const parser = parsers.get(language.name) ?? parserFor(language.name);
  parsers.set(language.name, parser);
  // Other steps share this process, and a search can parse thousands of files.
  await breathe();
  const tree = (await parser).parse(text);
  if (!tree) return undefined;
  try {
    const facts: Facts = {
      definitions: [],
      exports: [],
      mayExport: [],
      imports: [],
      variables: [],
      words: new Set(),
      computesImports: false,
      computesVariables: false,
      partial: tree.rootNode.descendantsOfType('ERROR').length > 0,
    };
    for (const node of tree.rootNode.descendantsOfType(Object.keys(language.grammar)))
      if (node?.isNamed) language.grammar[node.type]?.(node, facts);
    for (const node of tree.rootNode.descendantsOfType(WORDS)) if (node) facts.words.add(stringOf(node) ?? node.text);
    return facts;
  } finally {
    tree.delete();
  }
}

async function parserFor(name: string): Promise<Parser> {
  runtime ??= import('web-tree-sitter').then((module) => module.Parser.init().then(() => module));
  const { Language, Parser } = await runtime;
  const grammar = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`);
  return new Parser().setLanguage(await Language.load(grammar));
}
