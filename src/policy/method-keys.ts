import type { Line, Section } from './method-lines.ts';

/** One place that sets a key. */
export interface Setting {
  line: number;
  /** Empty if it is blank or one of the template's placeholders. */
  value: string;
}

const PLACEHOLDERS = [
  /\\\|/,
  /^_?\(.*\)_?$/,
  /^<.*>$/,
  /e\.g\. /,
  /^(path|XXX|YourTeam)$/,
  /^your-/,
  /^0{8}(-0{4}){3}-0{12}$/,
];

/** Every key of a method.config.md, in any letter case: `Key: value` in a fence, or `| **Key** | value |`. */
export class MethodKeys {
  private readonly fenced = new Map<string, Setting[]>();
  private readonly rows = new Map<string, { line: number; cells: string[] }[]>();

  constructor(sections: Section[]) {
    for (const { prose, fences } of sections) {
      for (const line of prose) this.addRow(line);
      for (const fence of fences) if (fence.live) for (const line of fence.lines) this.addFenced(line);
    }
  }

  /** The first fenced line if it has a value, else the first row if that has one. */
  get(key: string): Setting | undefined {
    return [this.fenced.get(key.toLowerCase())?.[0], this.inRows(key)[0]].find((setting) => setting?.value);
  }

  /** Every place that gives the key a value, whether it counts or not. */
  all(key: string): Setting[] {
    return [...(this.fenced.get(key.toLowerCase()) ?? []), ...this.inRows(key)].filter(({ value }) => value);
  }

  /** The cells after the key in its first row. */
  cells(key: string): string[] {
    return this.rows.get(key.toLowerCase())?.[0]?.cells ?? [];
  }

  private inRows(key: string): Setting[] {
    return (this.rows.get(key.toLowerCase()) ?? []).map(({ line, cells }) => ({ line, value: cells[0] ?? '' }));
  }

  private addFenced({ number, text }: Line): void {
    const colon = text.indexOf(':');
    if (colon < 0) return;
    const [value = ''] = text.slice(colon + 1).split(/\s#/, 1);
    append(this.fenced, text.slice(0, colon), { line: number, value: cleanValue(value) });
  }

  private addRow({ number, text }: Line): void {
    const key = /^\|[ \t]*\*\*([^*|]+)\*\*/.exec(text)?.[1];
    if (key === undefined) return;
    const [, , ...cells] = text.split(/(?<!\\)\|/);
    append(this.rows, key, { line: number, cells: cells.map(cleanCell) });
  }
}

function append<T>(map: Map<string, T[]>, written: string, item: T): void {
  const key = written.trim().toLowerCase();
  const items = map.get(key) ?? [];
  items.push(item);
  map.set(key, items);
}

function cleanCell(cell: string): string {
  const text = cell.replaceAll('**', '').trim();
  const note = text.endsWith(')_') ? text.indexOf('_(') : -1;
  return cleanValue(note < 0 ? text : text.slice(0, note));
}

function cleanValue(written: string): string {
  const value = written.replaceAll('`', '').trim();
  return PLACEHOLDERS.some((placeholder) => placeholder.test(value)) ? '' : value;
}
