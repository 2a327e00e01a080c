import * as z from 'zod';

/** What a schema accepts at one place in a document, seen through its unions, defaults and transforms. */
export class Shape {
  private readonly forms: z.core.$ZodType[];

  constructor(private readonly schemas: readonly z.core.$ZodType[]) {
    this.forms = schemas.flatMap(formsOf);
  }

  get takesText(): boolean {
    return this.forms.some((form) => form instanceof z.ZodString);
  }

  /** The fixed keys of a map here. */
  get keys(): string[] {
    return [...new Set(this.only(z.ZodObject).flatMap((object) => Object.keys(object.shape)))];
  }

  /** The shape of a list's items, if a list may stand here. */
  get item(): Shape | undefined {
    return shapeOf(this.only(z.ZodArray).map((array) => array.element));
  }

  /** The shape under a name of the author's choosing, if a map of such names may stand here. */
  get entry(): Shape | undefined {
    return shapeOf(this.only(z.ZodRecord).map((record) => record.valueType));
  }

  /** The fixed key that `written` spells in any letter case. */
  field(written: string): { key: string; shape: Shape } | undefined {
    const key = this.keys.find((known) => known.toLowerCase() === written.toLowerCase());
    if (key === undefined) return undefined;
    return { key, shape: new Shape(this.only(z.ZodObject).flatMap((object) => object.shape[key] ?? [])) };
  }

  /** Whether this number or boolean is accepted as what it is, and not as a spelling of some text. */
  keeps(value: unknown): boolean {
    return this.schemas.some((schema) => z.safeParse(schema, value).data === value);
  }

  private only<T extends z.core.$ZodType>(kind: new (...args: never[]) => T): T[] {
    return this.forms.filter((form): form is T => form instanceof kind);
  }
}

function shapeOf(schemas: z.core.$ZodType[]): Shape | undefined {
  return schemas.length > 0 ? new Shape(schemas) : undefined;
}

function formsOf(schema: z.core.$ZodType): z.core.$ZodType[] {
  if (schema instanceof z.ZodUnion) return schema.options.flatMap(formsOf);
  if (schema instanceof z.ZodPipe) return formsOf(schema.in);
  if (schema instanceof z.ZodLazy) return formsOf(schema.unwrap());
  const { def } = schema._zod;
  return 'innerType' in def ? formsOf(def.innerType as z.core.$ZodType) : [schema];
}
