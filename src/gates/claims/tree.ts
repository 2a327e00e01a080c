import { posix } from 'node:path';
import { LINK_MODE, SUBMODULE_MODE } from '../../services/git/trees.ts';
import type { Facts } from './code/facts.ts';
import { factsOf } from './code/parse.ts';
import { type IgnoreRule, ignoreRules, isIgnored } from './ignore.ts';

const MOST_LINKS = 8;
const MOST_CACHED_CHARACTERS = 100_000_000;
const BINARY = /\.(png|jpe?g|gif|webp|ico|pdf|zip|gz|tgz|jar|woff2?|ttf|otf|mp[34]|wav|wasm|so|dll|exe|bin)$/i;

export interface Source {
  entries: readonly { path: string; mode: string }[];
  /** A link reads as its target. Undefined for a file that is too large. */
  load(path: string): Promise<string | undefined>;
  /** Where history says that a file went. */
  renamed?(path: string): Promise<string | undefined>;
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** A written path as one from the root, which is ''. Undefined if it is absolute, climbs out or has a null byte. */
export function inside(folder: string, written: string): string | undefined {
  if (written.includes('\0') || written.startsWith('/')) return undefined;
  const path = posix.join(folder, written).normalize('NFC').replace(/\/$/, '');
  if (path === '..' || path.startsWith('../')) return undefined;
  return path === '.' ? '' : path;
}

/** All that a detector can see of one commit. Only a path that the commit lists is ever loaded. */
export class Tree {
  /** From the composed spelling of each file's path to the stored one. */
  readonly #files = new Map<string, string>();
  readonly #folders = new Set(['']);
  /** Each link's target. Undefined for what leads to another project: a submodule, or a link out. */
  readonly #links = new Map<string, string | undefined>();
  readonly #ignore: IgnoreRule[] = [];
  readonly #texts = new Map<string, string>();
  readonly #facts = new Map<string, Facts | undefined>();
  #cached = 0;

  private constructor(readonly source: Source) {}

  static async of(source: Source): Promise<Tree> {
    const tree = new Tree(source);
    for (const { path: stored, mode } of source.entries) {
      const path = stored.normalize('NFC');
      for (let folder = folderOf(path); folder; folder = folderOf(folder)) tree.#folders.add(folder);
      if (mode === SUBMODULE_MODE) tree.#links.set(path, undefined);
      else if (mode === LINK_MODE) tree.#links.set(path, inside(folderOf(path), (await source.load(stored)) ?? '/'));
      else tree.#files.set(path, stored);
    }
    for (const file of tree.named(/^\.gitignore$/))
      tree.#ignore.push(...ignoreRules(folderOf(file), (await tree.read(file)) ?? ''));
    return tree;
  }

  static holding(files: Record<string, string>): Promise<Tree> {
    const entries = Object.keys(files).map((path) => ({ path, mode: '100644' }));
    return Tree.of({ entries, load: async (path) => files[path] });
  }

  get files(): string[] {
    return [...this.#files.keys()];
  }

  get folders(): string[] {
    return [...this.#folders];
  }

  get links(): string[] {
    return [...this.#links.keys()];
  }

  isFile(path: string): boolean {
    return this.#files.has(path);
  }

  isFolder(path: string): boolean {
    return this.#folders.has(path);
  }

  has(path: string): boolean {
    return this.isFile(path) || this.isFolder(path);
  }

  /** The path with its links followed. Undefined where it passes into another project. */
  follow(path: string, hops = 0): string | undefined {
    const link = this.links.find((link) => path === link || path.startsWith(`${link}/`));
    if (link === undefined) return path;
    const target = this.#links.get(link);
    if (target === undefined || hops === MOST_LINKS) return undefined;
    return this.follow(`${target}${path.slice(link.length)}`.replace(/^\//, ''), hops + 1);
  }

  ignores(path: string): boolean {
    return isIgnored(this.#ignore, path);
  }

  /** The files in a folder at any depth; or the file itself. */
  under(path: string): string[] {
    return this.files.filter((file) => path === '' || file === path || file.startsWith(`${path}/`));
  }

  /** The files whose name fits, shallowest first. */
  named(name: RegExp): string[] {
    const found = this.files.filter((file) => name.test(posix.basename(file)));
    return found.sort((a, b) => a.split('/').length - b.split('/').length);
  }

  async read(path: string): Promise<string | undefined> {
    const stored = this.#files.get(path);
    if (stored === undefined) return undefined;
    const text = this.#texts.get(path) ?? (await this.source.load(stored));
    if (text !== undefined && !this.#texts.has(path) && this.#cached < MOST_CACHED_CHARACTERS) {
      this.#texts.set(path, text);
      this.#cached += text.length;
    }
    return text;
  }

  /** The files that may hold the text, in any letter case: those that do, and those too large to tell. */
  async mentioning(text: string, files: readonly string[] = this.files): Promise<string[]> {
    const pattern = new RegExp(text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replace(/[-_]/g, '[-_]'), 'i');
    const found: string[] = [];
    for (const file of files) {
      if (!BINARY.test(file) && pattern.test((await this.read(file)) ?? text)) found.push(file);
    }
    return found;
  }

  /** Undefined for a file that is too large, or in a language that has no grammar here. */
  async facts(path: string): Promise<Facts | undefined> {
    if (!this.#facts.has(path)) {
      const text = await this.read(path);
      this.#facts.set(path, text === undefined ? undefined : await factsOf(path, text));
    }
    return this.#facts.get(path);
  }
}
