/** What the migrations have built so far, and which statement built each part. */
import type { Statement } from './script.ts';
import { inputsOf, type Kinds, type Name, nameOf, type Tree, typeOf, words } from './tree.ts';

export interface Table {
  schema: string;
  name: string;
  /** Absent for a table that the migrations use and never create. */
  created?: Statement;
  /** Whether a merged migration speaks of it, so that it may hold rows. */
  onBase: boolean;
  columns: Map<string, Column>;
  foreignKeys: Map<string, { at: Statement; constraint: Kinds['Constraint'] }>;
  rowSecurity?: { at: Statement; enabled: boolean };
  policies: Map<string, Policy>;
  /** By role, then by privilege. */
  grants: Map<string, Map<string, Statement>>;
}

export interface Column {
  added: Statement;
  /** Whether the rows that were there before it have a value. */
  filled: boolean;
}

export interface Policy {
  named: Statement;
  changed: Statement;
  command: string;
  permissive: boolean;
  roles: string[];
  using?: Tree;
  check?: Tree;
}

export interface Routine {
  schema: string;
  name: string;
  /** The types of its inputs. */
  inputs: string[];
  defined?: Statement;
  /** The last statement that defined or altered it. */
  changed?: Statement;
  definer: boolean;
  volatility: string;
  searchPath?: string[];
  /** Who may execute it, and by which grant. PUBLIC needs none. */
  executors: Map<string, Statement | undefined>;
  /** The first grant that the branch made while PUBLIC could still execute it. */
  earlyGrant?: Statement;
}

/** Harm that is done as a statement runs, and that no later one undoes. */
export interface Incident {
  kind: 'dropped' | 'unfilled' | 'maybe dropped';
  at: Statement;
  what: string;
  location?: number;
}

const DEFAULT_PATH = ['public'];

export class Catalog {
  readonly tables = new Map<string, Table>();
  /** Overloads, by name. */
  readonly routines = new Map<string, Routine[]>();
  readonly incidents: Incident[] = [];
  /** The statements that alter what generated types describe. */
  readonly reshapings: Statement[] = [];
  /** Functions that a statement calls as the migration runs. */
  readonly calls: { at: Statement; routine: Routine }[] = [];
  /** Whether PUBLIC may execute a function that is created now. */
  openByDefault = true;
  private path = DEFAULT_PATH;

  setSearchPath(schemas: string[] = []): void {
    const named = schemas.filter((schema) => schema && schema !== '$user' && !schema.startsWith('pg_'));
    this.path = named.length > 0 ? named : DEFAULT_PATH;
  }

  /** Where an object of this name would be created. */
  place({ schema = this.path[0] ?? 'public', name }: Name): Required<Name> {
    return { schema, name };
  }

  findTable(name: Name): Table | undefined {
    return this.keysFor(name, 'pg_temp')
      .map((key) => this.tables.get(key))
      .find(Boolean);
  }

  /** One that no migration created is assumed to exist: a platform or a dashboard may have made it. */
  table(name: Name, at?: Statement): Table {
    const table = this.findTable(name) ?? this.addTable(name);
    if (at && !at.source.inBranch) table.onBase = true;
    return table;
  }

  addTable(name: Name, created?: Statement): Table {
    const table: Table = {
      ...this.place(name),
      created,
      onBase: created?.source.inBranch === false,
      columns: new Map(),
      foreignKeys: new Map(),
      policies: new Map(),
      grants: new Map(),
    };
    this.tables.set(keyOf(table), table);
    return table;
  }

  moveTable(table: Table, to: Partial<Name>): void {
    this.tables.delete(keyOf(table));
    this.tables.set(keyOf(Object.assign(table, to)), table);
  }

  overloads(name: Name): Routine[] {
    return this.keysFor(name).flatMap((key) => this.routines.get(key) ?? []);
  }

  findRoutine(name: Name, inputs?: string[]): Routine | undefined {
    // `%` is a column's %TYPE, which could be any.
    const same = (type: string, index: number): boolean => [type, '%'].includes(inputs?.[index] ?? '') || type === '%';
    return this.overloads(name).find(
      (routine) => !inputs || (routine.inputs.length === inputs.length && routine.inputs.every(same)),
    );
  }

  routine({ objname, objfuncargs, args_unspecified }: Kinds['ObjectWithArgs'] = {}): Routine {
    const name = nameOf(words(objname));
    const inputs = inputsOf(objfuncargs).map(({ argType }) => typeOf(argType));
    return this.findRoutine(name, args_unspecified ? undefined : inputs) ?? this.addRoutine(name, inputs);
  }

  addRoutine(name: Name, inputs: string[]): Routine {
    const executors: Routine['executors'] = new Map(this.openByDefault ? [['public', undefined]] : []);
    return this.fileRoutine({ ...this.place(name), inputs, definer: false, volatility: 'volatile', executors });
  }

  dropRoutine(routine: Routine): void {
    this.routines.set(keyOf(routine), this.routines.get(keyOf(routine))?.filter((other) => other !== routine) ?? []);
  }

  moveRoutine(routine: Routine, to: Partial<Name>): void {
    this.dropRoutine(routine);
    this.fileRoutine(Object.assign(routine, to));
  }

  allRoutines(): Routine[] {
    return [...this.routines.values()].flat();
  }

  private fileRoutine(routine: Routine): Routine {
    this.routines.set(keyOf(routine), [...(this.routines.get(keyOf(routine)) ?? []), routine]);
    return routine;
  }

  private keysFor({ schema, name }: Name, ...first: string[]): string[] {
    return (schema ? [schema] : [...first, ...this.path]).map((candidate) => keyOf({ schema: candidate, name }));
  }
}

export function keyOf({ schema, name }: Required<Name>): string {
  return JSON.stringify([schema, name]);
}

/** Whether the branch made it, so that it holds no rows yet. */
export function isNew({ created, onBase, schema }: Table): boolean {
  return schema === 'pg_temp' || (created !== undefined && !onBase);
}

export function label({ schema, name, inputs }: Required<Name> & { inputs?: string[] }): string {
  return `${schema}.${name}${inputs ? `(${inputs.join(', ')})` : ''}`;
}
