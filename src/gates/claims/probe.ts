import * as z from 'zod';

const text = z.string().min(1).max(300);
const probe = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.strictObject({ type: z.enum([type]), ...shape });

/** A question that code can put to a commit. Patterns make them from a document, and so can an agent. */
export const probeSchema = z.union([
  // A path that is only mentioned may be anyone's. It is taken for this repository's if its first folder is here.
  probe('path', { path: text, expect: z.enum(['present', 'mentioned', 'absent']) }),
  probe('link', { target: text }),
  probe('script', { name: text, folder: text.nullable() }),
  probe('target', { name: text, folder: text.nullable() }),
  probe('symbol', { name: text, file: text, relation: z.enum(['defined', 'exported']) }),
  probe('dependency', {
    name: text,
    version: text.nullable(),
    as: z.enum(['any', 'runtime', 'development', 'pinned']),
  }),
  probe('toolchain', { name: z.enum(['node', 'python', 'go', 'rust']), version: text, minimum: z.boolean() }),
  probe('variable', { name: text, file: text.nullable() }),
  probe('constant', { name: text, value: text, file: text.nullable() }),
  probe('count', { folder: text, count: text, of: z.enum(['files', 'folders']) }),
  probe('unimported', { module: text, folder: text.nullable() }),
]);

export type Probe = z.output<typeof probeSchema>;
export type ProbeType = Probe['type'];
export type ProbeOf<Type extends ProbeType> = Extract<Probe, { type: Type }>;

/** What to look at in order to settle a probe. It never presumes the answer. */
export function settledBy(probe: Probe): string {
  switch (probe.type) {
    case 'path':
      return `whether the commit has ${probe.path}`;
    case 'link':
      return `whether ${probe.target} leads to a file or heading of the commit`;
    case 'script':
      return `whether package.json has the script ${probe.name}`;
    case 'target':
      return `whether the makefile has a rule for ${probe.name}`;
    case 'symbol':
      return `whether ${probe.name} is ${probe.relation} in the syntax tree of ${probe.file}`;
    case 'dependency':
      return `what the manifests declare for ${probe.name}`;
    case 'toolchain':
      return `the lowest ${probe.name} version that the manifest allows`;
    case 'variable':
      return `whether code in ${probe.file ?? 'the commit'} reads ${probe.name} from the environment`;
    case 'constant':
      return `the literal that is assigned to ${probe.name}`;
    case 'count':
      return `the number of ${probe.of} in ${probe.folder}`;
    case 'unimported':
      return `whether any import in ${probe.folder ?? 'the commit'} names ${probe.module}`;
  }
}
