import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import type { Files } from '../domain/files.ts';
import { clip, normaliseText, oneLine } from '../domain/text.ts';
import { asObject } from '../services/recipes/manifests.ts';
import { upwards } from '../services/recipes/paths.ts';
import { Tree } from '../services/recipes/tree.ts';

export type Data = Record<string, unknown>;

/** A manifest under one of these is a sample or someone else's code. */
const NOT_OURS =
  /(^|\/)(\.[^/]+|node_modules|vendor|third[_-]party|_*(examples?|samples?|fixtures?|templates?|tests?)_*|testdata|playgrounds?|fuzz|bench(es|marks?)?|[^/]*\{\{[^/]*)\//;

/** The repository as `init` reads it. A file that cannot be read counts as empty, with a warning that names it. */
export class Project {
  readonly warnings = new Set<string>();
  /** For following commands, which has a budget that reading the project must not use up. */
  readonly tree: Tree;
  private readonly entries: Set<string>;
  private readonly parsed = new Map<string, Promise<Data>>();

  private constructor(
    private readonly files: Files,
    readonly paths: string[],
  ) {
    this.entries = new Set(paths.flatMap(upwards));
    this.tree = new Tree({ list: async () => paths, read: (path) => this.read(path) });
  }

  static async open(files: Files): Promise<Project> {
    return new Project(files, (await files.list()).toSorted());
  }

  warn(message: string): void {
    this.warnings.add(oneLine(message));
  }

  /** Whether there is such a file or folder. */
  has(...path: string[]): boolean {
    return this.entries.has(posix.join(...path).replace(/\/$/, ''));
  }

  /** The project's own files, without samples and vendored code. */
  ownPaths(): string[] {
    return this.paths.filter((path) => !NOT_OURS.test(path));
  }

  /** The project's own folders that hold one of these files, outermost first. */
  foldersWith(...names: string[]): string[] {
    const paths = this.ownPaths().filter((path) => names.includes(posix.basename(path)));
    return [...new Set(paths.map(posix.dirname))].sort((a, b) => upwards(a).length - upwards(b).length);
  }

  /** This folder, or the closest above it, that holds one of these files. */
  nearest(folder: string, ...names: string[]): string | undefined {
    return upwards(folder).find((above) => names.some((name) => this.has(above, name)));
  }

  async read(path: string): Promise<string | undefined> {
    try {
      const text = this.has(path) ? await this.files.read(path) : undefined;
      return text === undefined ? undefined : normaliseText(text);
    } catch (error) {
      return this.unreadable(path, error);
    }
  }

  /** The content of a JSON, TOML or YAML file. */
  data(...path: string[]): Promise<Data> {
    const file = posix.join(...path);
    const data = this.parsed.get(file) ?? this.parse(file);
    this.parsed.set(file, data);
    return data;
  }

  private async parse(file: string): Promise<Data> {
    const text = await this.read(file);
    if (text === undefined) return {};
    try {
      const value = parserFor(file)(text) ?? {};
      if (typeof value !== 'object' || Array.isArray(value)) throw new Error('it is not a map of settings');
      // The round trip refuses a YAML alias inside its own anchor, which no reader would get to the end of.
      return JSON.parse(JSON.stringify(value));
    } catch (error) {
      return this.unreadable(file, error) ?? {};
    }
  }

  private unreadable(file: string, error: unknown): undefined {
    const [cause = ''] = (error as Error).message.split('\n');
    this.warn(`${file} could not be read, so nothing was taken from it: ${clip(cause.replace(/:$/, ''), 120)}.`);
  }
}

function parserFor(file: string): (text: string) => unknown {
  if (file.endsWith('.json')) return JSON.parse;
  if (file.endsWith('.toml')) return parseToml;
  return (text) => parseYaml(text, { merge: true, uniqueKeys: false, logLevel: 'error' });
}

/** The value under a path of keys. */
export function dig(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (Object.hasOwn(asObject(inner), key) ? asObject(inner)[key] : undefined), value);
}

/** A setting that may be written as one item or as a list. */
export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

export function textOf(value: unknown): string {
  return typeof value === 'object' || value === undefined ? '' : String(value);
}

export function textsOf(value: unknown): string[] {
  return listOf(value).map(textOf).filter(Boolean);
}

export function entriesOf(value: unknown): [string, unknown][] {
  return Object.entries(asObject(value));
}

export function keysOf(value: unknown): string[] {
  return Object.keys(asObject(value));
}
