/** Values in the Informal Trace Format, read by their Quint types. */
import { clip } from '../../../domain/text.ts';
import type { Row, Type } from './ir.ts';

type Fields = NonNullable<Row['fields']>;

export class Mistyped extends Error {}

/** A value as Quint source, the same for equal values. A trace is the branch's text, so only values of the type pass. */
export function literal(value: unknown, type: Type): string {
  const expect = <T>(found: T | undefined | false): T => {
    if (found === undefined || found === false)
      throw new Mistyped(`${clip(JSON.stringify(value) ?? 'nothing', 80)} is not of its type`);
    return found;
  };
  const items = (list: unknown): unknown[] => expect(Array.isArray(list) && list);
  const unordered = (texts: string[]): string => [...new Set(texts)].sort().join(', ');
  switch (type.kind) {
    case 'bool':
      return expect(typeof value === 'boolean' && String(value));
    case 'int':
      return String(BigInt(expect(/^-?\d+$/.exec(digitsOf(value))?.[0])));
    case 'list':
      return `[${items(value)
        .map((item) => literal(item, type.elem))
        .join(', ')}]`;
    case 'set':
      return `Set(${unordered(items(member(value, '#set')).map((item) => literal(item, type.elem)))})`;
    case 'fun': {
      const pairs = items(member(value, '#map')).map(items);
      expect(new Set(pairs.map(([key]) => literal(key, type.arg))).size === pairs.length);
      return `Map(${unordered(pairs.map(([key, entry]) => `${literal(key, type.arg)} -> ${literal(entry, type.res)}`))})`;
    }
    case 'tup': {
      const fields = fieldsOf(type);
      // Apalache has a spelling of its own for the empty tuple.
      const parts = member(value, 'tag') === 'UNIT' ? [] : items(member(value, '#tup'));
      expect(parts.length === fields.length);
      return `(${fields.map(({ fieldType }, index) => literal(parts[index], fieldType)).join(', ')})`;
    }
    case 'rec':
      return `{ ${fieldsOf(type)
        .map(({ fieldName, fieldType }) => `${fieldName}: ${literal(member(value, fieldName), fieldType)}`)
        .join(', ')} }`;
    case 'sum': {
      const { fieldName, fieldType } = expect(fieldsOf(type).find((field) => field.fieldName === member(value, 'tag')));
      return `variant("${fieldName}", ${literal(member(value, 'value'), fieldType)})`;
    }
    default:
      return expect(typeof value === 'string' && !value.includes('"') && `"${value}"`);
  }
}

/**
 * Another value of the same type, so that a driver can reject it only by comparing, and not by failing to read it.
 * Undefined for a type that has only one value.
 */
export function altered(value: unknown, type: Type): unknown {
  switch (type.kind) {
    case 'bool':
      return !value;
    case 'int':
      return typeof value === 'number' ? value + 1 : { '#bigint': String(BigInt(digitsOf(value)) + 1n) };
    case 'list':
      return resized(value as unknown[], sample(type.elem));
    case 'set':
      return { '#set': resized(member(value, '#set') as unknown[], sample(type.elem)) };
    case 'fun': {
      const pairs = member(value, '#map') as unknown[][];
      const entry = pairs[0] && altered(pairs[0][1], type.res);
      return {
        '#map':
          entry === undefined
            ? resized(pairs, [sample(type.arg), sample(type.res)])
            : pairs.with(0, [pairs[0]?.[0], entry]),
      };
    }
    case 'tup': {
      const parts = (member(value, '#tup') ?? []) as unknown[];
      const change = firstChange(fieldsOf(type), (_, index) => parts[index]);
      return change && { '#tup': parts.with(change.index, change.value) };
    }
    case 'rec': {
      const change = firstChange(fieldsOf(type), (name) => member(value, name));
      return change && { ...(value as object), [change.name]: change.value };
    }
    case 'sum': {
      const other = fieldsOf(type).find(({ fieldName }) => fieldName !== member(value, 'tag'));
      if (other) return { tag: other.fieldName, value: sample(other.fieldType) };
      const change = firstChange(fieldsOf(type), () => member(value, 'value'));
      return change && { tag: change.name, value: change.value };
    }
    default:
      return `${value}x`;
  }
}

function sample(type: Type): unknown {
  switch (type.kind) {
    case 'bool':
      return false;
    case 'int':
      return { '#bigint': '0' };
    case 'list':
      return [];
    case 'set':
      return { '#set': [] };
    case 'fun':
      return { '#map': [] };
    case 'tup':
      return { '#tup': fieldsOf(type).map(({ fieldType }) => sample(fieldType)) };
    case 'rec':
      return Object.fromEntries(fieldsOf(type).map(({ fieldName, fieldType }) => [fieldName, sample(fieldType)]));
    case 'sum':
      return fieldsOf(type).map(({ fieldName, fieldType }) => ({ tag: fieldName, value: sample(fieldType) }))[0];
    default:
      return 'x';
  }
}

function firstChange(
  fields: Fields,
  read: (name: string, index: number) => unknown,
): { name: string; index: number; value: unknown } | undefined {
  return fields
    .map(({ fieldName: name, fieldType }, index) => ({ name, index, value: altered(read(name, index), fieldType) }))
    .find(({ value }) => value !== undefined);
}

/** Without the first item and any copy of it; or, if there is none, with one. */
function resized(items: unknown[], filler: unknown): unknown[] {
  return items.length > 0 ? items.filter((item) => JSON.stringify(item) !== JSON.stringify(items[0])) : [filler];
}

function fieldsOf(type: { fields: Row }): Fields {
  return type.fields.fields ?? [];
}

function member(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[name] : undefined;
}

function digitsOf(value: unknown): string {
  return Number.isSafeInteger(value) ? String(value) : String(member(value, '#bigint'));
}
