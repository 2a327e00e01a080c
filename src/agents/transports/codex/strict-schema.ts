type Schema = Record<string, unknown>;

const KEPT = ['type', 'description', 'enum', 'const', '$ref', 'minimum', 'maximum', 'minItems', 'maxItems'];

/**
 * A schema in the subset that OpenAI's strict mode takes: it refuses a request over any other keyword.
 * What is dropped here still binds the reply, which is validated against the whole schema afterwards.
 */
export function strictSchema(schema: Schema): Schema {
  const [only, ...others] = (schema.allOf ?? []) as Schema[];
  if (only && others.length === 0) return strictSchema(only);

  const { properties, items, definitions } = schema as Record<string, Schema | undefined>;
  const choices = (schema.anyOf ?? schema.oneOf) as Schema[] | undefined;
  return {
    ...Object.fromEntries(Object.entries(schema).filter(([keyword]) => KEPT.includes(keyword))),
    ...(properties && { properties: each(properties), required: Object.keys(properties), additionalProperties: false }),
    ...(items && { items: strictSchema(items) }),
    ...(choices && { anyOf: choices.map(strictSchema) }),
    ...(definitions && { definitions: each(definitions) }),
  };
}

function each(named: Schema): Schema {
  return Object.fromEntries(Object.entries(named).map(([name, schema]) => [name, strictSchema(schema as Schema)]));
}
