import { posix } from 'node:path';
import { Options } from './options.ts';
import { moveTo, resolvePath, UNKNOWN, upwards } from './paths.ts';
import { type Follower, partOf, type Trail } from './trail.ts';
import type { Tree } from './tree.ts';

const FILES = ['justfile', 'Justfile', '.justfile', 'JUSTFILE'];

/** An unindented line of a justfile, with the attributes above it and the indented lines below. */
interface Item {
  file: string;
  kind: 'recipe' | 'variable' | 'alias' | 'setting';
  name: string;
  head: string;
  attributes: string[];
  body: string[];
}

export const followJust: Follower = async (args, from, trail) => {
  const options = Options.leading(args, '-f --justfile -d --working-directory --shell --dotenv-path');
  const named = options.values('-f --justfile').flatMap((file) => resolvePath(from, file) ?? []);
  const candidates =
    named.length > 0 ? named : upwards(from).flatMap((up) => FILES.map((name) => posix.join(up, name)));
  const entry = await trail.tree.first(candidates);
  if (entry === undefined) return;
  const folders = options.values('-d --working-directory');
  const cwd = folders.length > 0 ? moveTo(from, folders) : posix.dirname(entry);
  const items = await itemsOf(trail.tree, candidates);

  const goals = options.operands.filter((word) => !word.includes('='));
  if (goals.length === 0) {
    const first = await trail.note(['just default', candidates], async (tree) => {
      const recipes = (await itemsOf(tree, candidates)).filter(({ kind }) => kind === 'recipe');
      const recipe = recipes.find(({ attributes }) => attributes.includes('[default]')) ?? recipes[0];
      return recipe && partOf(recipe.file, 'the default recipe', recipe.name);
    });
    goals.push(first ?? '');
  }

  // A set visits what is added to it during the loop, and each item once.
  const reached = new Set(
    items.filter((item) => affectsAll(item) || (item.kind !== 'variable' && goals.includes(item.name))),
  );
  for (const item of reached) {
    await noteItem(item, candidates, trail);
    trail.tree.spend(items.length);
    for (const next of items.filter(usedBy(item))) reached.add(next);
    if (item.kind === 'recipe') for (const script of scriptsOf(item, items)) await trail.shell(script, { cwd });
  }
};

function affectsAll({ kind, head }: Item): boolean {
  return kind === 'setting' || head.startsWith('export ');
}

function usedBy({ kind, head, body }: Item): (other: Item) => boolean {
  const names = (text: string) => new Set(text.match(/[\w-]+/g));
  const interpolations = body.flatMap((line) => line.match(/\{\{[^{}]*\}\}|\$\{?\w+/g) ?? []);
  const variables = names([head, ...(kind === 'recipe' ? interpolations : body)].join(' '));
  const recipes = names(kind === 'recipe' || kind === 'alias' ? head.slice(head.indexOf(':')) : '');
  return (other) => (other.kind === 'variable' ? variables : recipes).has(other.name);
}

/** Each line has a shell of its own, unless the recipe is a script. */
function scriptsOf({ body }: Item, items: Item[]): string[] {
  const value = (name: string) => {
    const variable = items.find((item) => item.kind === 'variable' && item.name === name);
    return name === 'justfile_directory()'
      ? '$PWD'
      : (/:=\s*(["'])([^"']*)\1$/.exec(variable?.head ?? '')?.[2] ?? UNKNOWN);
  };
  const text = body.join('\n').replace(/\{\{([^{}]*)\}\}/g, (_, expression) => value(expression.trim()));
  if (text.startsWith('#!')) return /^#!.*sh\b/.test(text) ? [text] : [];
  return text.split(/(?<!\\)\n/).map((line) => line.replace(/^[@-]+/, ''));
}

async function noteItem({ kind, name }: Item, candidates: string[], trail: Trail): Promise<void> {
  await trail.note(['just', kind, name, candidates], async (tree) => {
    const same = (await itemsOf(tree, candidates)).filter((item) => item.kind === kind && item.name === name);
    const lines = same.flatMap(({ attributes, head, body }) => [
      ...attributes,
      head,
      ...body.map((line) => `  ${line}`),
    ]);
    return same[0] && partOf(same[0].file, `the ${kind} "${name}"`, lines.join('\n'));
  });
}

/** The items of the first of these justfiles that exists, and of its imports. */
function itemsOf(tree: Tree, candidates: string[]): Promise<Item[]> {
  return tree.remember(JSON.stringify(['just', candidates]), async () => {
    const items: Item[][] = [];
    const files = new Set([await tree.first(candidates)]);
    for (const file of files) {
      if (file === undefined) continue;
      const text = (await tree.read(file)) ?? '';
      items.push(parseJustfile(file, text));
      for (const [, path = ''] of text.matchAll(/^import\?? +["']([^"'\n]+)/gm))
        files.add(resolvePath(posix.dirname(file), path));
    }
    return items.flat();
  });
}

function parseJustfile(file: string, text: string): Item[] {
  const items: Item[] = [];
  let attributes: string[] = [];
  for (const line of text.split('\n')) {
    const code = line.trim();
    if (/^$|^#(?!!)|^(import|mod)\?? [^:]*$/.test(code)) continue;
    if (code.startsWith('[') && line.startsWith('[')) {
      attributes.push(code);
      continue;
    }
    const [, keyword, name] = /^(?:(set|alias|export) +)?@?([\w-]+)/.exec(line) ?? [];
    if (name === undefined) {
      items.at(-1)?.body.push(code);
      continue;
    }
    const isVariable = /^(export +)?[\w-]+\s*:=/.test(line);
    const kind = keyword === 'set' ? 'setting' : keyword === 'alias' ? 'alias' : isVariable ? 'variable' : 'recipe';
    items.push({ file, kind, name, head: code, attributes, body: [] });
    attributes = [];
  }
  return items;
}
