import { posix } from 'node:path';
import { upwards } from './paths.ts';
import type { Tree } from './tree.ts';

type Json = Record<string, unknown>;

const STRING_OR_COMMENT = /("(?:[^"\\]|\\.)*"?)|\/\/[^\n]*|\/\*.*?(?:\*\/|$)/gs;
const STRING_OR_TRAILING_COMMA = /("(?:[^"\\]|\\.)*"?)|,(?=\s*[}\]])/gs;

/** The object in a JSON file, which may have comments. A missing or broken file is empty: nothing runs from it. */
export function readJson(tree: Tree, file: string): Promise<Json> {
  return tree.remember(`json ${file}`, async () => {
    const text = (await tree.read(file)) ?? '';
    try {
      return asObject(JSON.parse(text.replace(STRING_OR_COMMENT, '$1').replace(STRING_OR_TRAILING_COMMA, '$1')));
    } catch {
      return {};
    }
  });
}

export function asObject(value: unknown): Json {
  return typeof value === 'object' && value !== null ? (value as Json) : {};
}

export function asStrings(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

export function manifestIn(folder: string): string {
  return posix.join(folder, 'package.json');
}

export async function scriptsIn(tree: Tree, folder: string): Promise<Json> {
  return asObject((await readJson(tree, manifestIn(folder))).scripts);
}

/** The folder of the package that a command in `cwd` belongs to. */
export async function packageAround(tree: Tree, cwd: string): Promise<string> {
  const manifest = await tree.first(upwards(cwd).map(manifestIn));
  return manifest === undefined ? cwd : posix.dirname(manifest);
}
