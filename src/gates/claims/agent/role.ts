import * as z from 'zod';
import { coverage, type Role } from '../../../agents/role.ts';
import { numberIn } from '../numbers.ts';
import { type Probe, probeSchema } from '../probe.ts';
import { inside } from '../tree.ts';
import instructions from './prompt.md';

const fixture = z
  .array(z.strictObject({ path: z.string().min(1).max(200), content: z.string().max(10_000) }))
  .min(1)
  .max(20);
const script = z.strictObject({ source: z.string().min(1).max(10_000), good: fixture, bad: fixture });
const reply = z.strictObject({
  checks: z.array(
    z.strictObject({ statement: z.int().min(1), probe: probeSchema.nullable(), script: script.nullable() }),
  ),
});

export type Script = z.output<typeof script>;

export const prober: Role<z.output<typeof reply>, { statements: Record<number, string> }> = {
  instructions,
  reply,
  async validate({ checks }, { statements }) {
    const given = checks.map(({ statement }) => statement);
    const faults = checks.flatMap(({ statement: number, probe, script }) => {
      const unsaid = (probe ? assertedBy(probe) : []).filter((word) => !says(statements[number] ?? '', word));
      const stray = [...(script?.good ?? []), ...(script?.bad ?? [])].filter(({ path }) => inside('', path) !== path);
      return [
        ...(probe && script ? [`Give statement ${number} a probe or a script, not both.`] : []),
        ...unsaid.map((word) => `Your probe asserts "${word}", which statement ${number} does not say.`),
        ...stray.map(({ path }) => `The fixture path "${path}" is not a plain relative path.`),
      ];
    });
    return [...coverage('statement', Object.keys(statements).map(Number), given), ...faults];
  },
};

/** The words that must come from the document. Otherwise any true probe could vouch for any statement. */
function assertedBy(probe: Probe): string[] {
  const stem = (path: string): string => path.replace(/\/$/, '').replace(/^.*[/#]|(?<=\w)\.\w+$/g, '');
  switch (probe.type) {
    case 'path':
      return [stem(probe.path)];
    case 'link':
      return [stem(probe.target)];
    case 'symbol':
      return [probe.name, stem(probe.file)];
    case 'dependency':
    case 'toolchain':
      return [probe.name, probe.version ?? probe.name];
    case 'constant':
      return [probe.value];
    case 'count':
      return [probe.count];
    case 'unimported':
      return [stem(probe.module)];
    default:
      return [probe.name];
  }
}

function says(statement: string, word: string): boolean {
  const number = numberIn(word);
  if (number === undefined) return word !== '' && statement.toLowerCase().includes(word.toLowerCase());
  return (statement.match(/-?\d+(?:[,_.]\d+)*|[a-z]+/gi) ?? []).some((token) => numberIn(token) === number);
}
