/** The YAML of a project, a folder or a page, and the bibliographies that it names. */
import { posix } from 'node:path';
import { messageOf } from '../../../../domain/errors.ts';
import { bibtexKeys } from '../bibtex.ts';
import type { Break, Place } from '../manuscript.ts';
import type { Shelf } from '../shelf.ts';

export interface Settings {
  /** The file that holds them, and its text. */
  file: string;
  text: string;
  data: unknown;
}

export interface Bibliography {
  keys: string[];
  /** Why its keys cannot be known, if so. */
  unknown?: string;
}

/** The value at a path of keys, in data of any shape. */
export function valueAt(data: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], data);
}

export function listAt(data: unknown, ...keys: string[]): unknown[] {
  return [valueAt(data, ...keys) ?? []].flat();
}

export function wordsAt(data: unknown, ...keys: string[]): string[] {
  return listAt(data, ...keys).filter((value): value is string => typeof value === 'string' && value !== '');
}

/** The ids of a list of CSL items. */
export function idsOf(items: unknown[]): string[] {
  return items.flatMap((item) => (valueAt(item, 'id') === undefined ? [] : String(valueAt(item, 'id'))));
}

export function placeIn({ file, text }: Settings, word: string): Place {
  return { file, line: text.slice(0, Math.max(0, text.indexOf(word))).split('\n').length };
}

/** Loaded only when needed: a LaTeX book is checked in less time than the parser takes to load. */
async function parseYaml(text: string): Promise<unknown> {
  return (await import('./yaml.ts')).parseYaml(text);
}

/** Reads the files of one manuscript, and keeps account of which it wanted and which let it down. */
export class Loader {
  readonly uses = new Set<string>();
  readonly warnings: Break[] = [];

  constructor(
    readonly shelf: Shelf,
    /** Where a path that starts with a slash begins. */
    readonly top: string,
    /** Shared between manuscripts, since all pages of a site read the same few files. */
    readonly parsed: Map<string, Promise<unknown>>,
  ) {}

  read(path: string): Promise<string | undefined> {
    this.uses.add(path);
    return this.shelf.read(path);
  }

  pathOf(name: string, from: string): string {
    return posix.join(name.startsWith('/') ? this.top : posix.dirname(from), name);
  }

  /** The text of a file that was named at some place, or a warning there. */
  async require(path: string, kind: Break['kind'], place: Place): Promise<string | undefined> {
    const text = await this.read(path);
    const doubt = `The file "${path}" is missing, so nothing in it is checked or counted.`;
    if (text === undefined) this.warnings.push({ kind, key: path, ...place, doubt });
    return text;
  }

  /** What a parser makes of a file, or a warning if it cannot. */
  async parse<T>(file: string, kind: Break['kind'], id: string, parser: () => T | Promise<T>): Promise<T | undefined> {
    const result = this.parsed.get(id) ?? Promise.resolve().then(parser);
    this.parsed.set(id, result);
    try {
      return (await result) as T;
    } catch (error) {
      const doubt = `Nothing in ${file} counts until its syntax is fixed: ${messageOf(error).split('\n')[0]}`;
      this.warnings.push({ kind, key: file, file, line: 1, doubt });
      return undefined;
    }
  }

  /** A block of YAML, and the files that it takes in through `metadata-files`. */
  async settings(file: string, text: string, yaml = text): Promise<Settings[]> {
    const parse = (file: string, yaml: string): Promise<unknown> =>
      this.parse(file, 'citation', `yaml ${yaml}`, () => parseYaml(yaml));
    const own = { file, text, data: await parse(file, yaml) };
    const all = [own];
    for (const name of [...wordsAt(own.data, 'metadata-files'), ...wordsAt(own.data, 'metadata-file')]) {
      const path = this.pathOf(name, file);
      const more = await this.require(path, 'citation', placeIn(own, name));
      if (more !== undefined) all.push({ file: path, text: more, data: await parse(path, more) });
    }
    return all;
  }

  /** The settings in a file that need not exist, spelt `.yml` or `.yaml`. */
  async optionalSettings(stem: string): Promise<Settings[]> {
    for (const path of [`${stem}.yml`, `${stem}.yaml`]) {
      const text = await this.read(path);
      if (text !== undefined) return this.settings(path, text);
    }
    return [];
  }

  /** Each bibliography that some settings name or hold. */
  async bibliographies(settings: Settings): Promise<Bibliography[]> {
    const { data } = settings;
    const formats = valueAt(data, 'format');
    const scopes = [data, valueAt(data, 'book'), ...(typeof formats === 'object' ? Object.values(formats ?? {}) : [])];
    const inline = idsOf(listAt(data, 'references'));
    // Settings that cannot be parsed must not soften a citation into the warning that no bibliography is named.
    const isLost = data === undefined && /\b(bibliography|references)\s*:/.test(settings.text);
    const found: Bibliography[] = inline.length > 0 || isLost ? [{ keys: inline }] : [];
    for (const name of scopes.flatMap((scope) => wordsAt(scope, 'bibliography'))) {
      if (/^https?:|^`|\{\{<|\.(xml|enl)$/.test(name)) {
        found.push({ keys: [], unknown: `the bibliography "${name}" cannot be read without a build` });
        continue;
      }
      const path = this.pathOf(name, settings.file);
      const text = await this.require(path, 'citation', placeIn(settings, name));
      const keys = text && (await this.parse(path, 'citation', `keys ${path}`, () => keysOf(path, text)));
      found.push({ keys: keys || [] });
    }
    return found;
  }
}

async function keysOf(path: string, text: string): Promise<string[]> {
  if (/\.ris$/i.test(path)) return Array.from(text.matchAll(/^ID {2}- (\S+)/gm), ([, id = '']) => id);
  if (!/\.(json|ya?ml)$/i.test(path)) return bibtexKeys(text, 'biber');
  const data: unknown = /\.json$/i.test(path) ? JSON.parse(text) : await parseYaml(text);
  return idsOf(Array.isArray(data) ? data : listAt(data, 'references'));
}
