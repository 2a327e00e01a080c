/** Which sources make up a Rocq spec, and under what names. */
import { posix } from 'node:path';
import { Refusal } from '../../../domain/errors.ts';
import type { Files } from '../../../domain/files.ts';
import { Defect, type Spec } from '../spec.ts';

const PROJECT_FILES = ['specs/_RocqProject', 'specs/_CoqProject', '_RocqProject', '_CoqProject'];
const MOST_SOURCES = 2000;

/** The compiler's options that are passed on, each with its number of arguments. Others only affect other tools. */
const PASSED_ON: Record<string, number> = {
  '-w': 1,
  '-set': 1,
  '-unset': 1,
  '-ri': 1,
  '-require-import': 1,
  '-rifrom': 2,
  '-noinit': 0,
  '-indices-matter': 0,
  '-allow-sprop': 0,
};
const WEAKENING = ['-type-in-type', '-impredicative-set', '-allow-rewrite-rules'];

export interface Mapping {
  flag: string;
  dir: string;
  prefix: string;
}

export interface Source {
  /** In the commit. */
  path: string;
  /** On the bench, where its name is a legal one. */
  staged: string;
  /** Its full logical name. */
  library: string;
}

export interface Project {
  loadPath: string[];
  options: string[];
  sources: Source[];
  main: Source;
}

export async function projectOf(files: Files, spec: Spec): Promise<Project> {
  const paths = await files.list();
  const file = PROJECT_FILES.find((candidate) => paths.includes(candidate));
  const { mappings, options } = readProjectFile(file ?? '', (file && (await files.read(file))) || '');
  if (!mappingFor(spec.path, mappings)) mappings.push({ flag: '-R', dir: 'specs', prefix: 'Spec' });

  const taken = new Set(paths);
  const sources = [...new Set([spec.path, ...paths])].flatMap((path): Source[] => {
    const mapping = path.endsWith('.v') && mappingFor(path, mappings);
    if (!mapping) return [];
    const staged = legalPath(path, taken);
    const parts = posix.relative(mapping.dir, staged).slice(0, -2).split('/');
    return [{ path, staged, library: [mapping.prefix, ...parts].filter(Boolean).join('.') }];
  });
  if (sources.length > MOST_SOURCES)
    throw new Refusal(`The Rocq project has more than ${MOST_SOURCES} files. Map fewer folders in specs/_CoqProject.`);
  const used = mappings.filter(({ dir }) => sources.some(({ path }) => isUnder(path, dir)));
  return {
    loadPath: used.flatMap(({ flag, dir, prefix }) => [flag, dir, prefix]),
    options,
    sources,
    main: sources[0] as Source,
  };
}

export function readProjectFile(file: string, text: string): { mappings: Mapping[]; options: string[] } {
  const words = [...text.matchAll(/#.*|"([^"]*)"|[^\s#]+/g)]
    .filter(([word]) => !word.startsWith('#'))
    .map(([word, quoted]) => quoted ?? word);
  const mappings: Mapping[] = [];
  const args: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === '-arg') args.push(...argumentsIn(words.shift() ?? ''));
    else if (word !== '-R' && word !== '-Q') args.push(...WEAKENING.filter((option) => option === word));
    else {
      const [written = '', prefix = ''] = words.splice(0, 2);
      const dir = posix.join(posix.dirname(file), written).replace(/\/$/, '');
      if (posix.isAbsolute(written) || /^(\.\.(\/|$)|-)/.test(dir))
        throw new Defect('project', `${written} is outside the repository, and only committed sources count.`, {
          file,
        });
      mappings.push({ flag: word, dir, prefix });
    }
  }
  const weakening = args.find((arg) => WEAKENING.includes(arg));
  if (weakening) throw new Defect('kernel-check-off', `${weakening} weakens the kernel. Remove it.`, { file });
  const options = args.flatMap((arg, index) =>
    Object.hasOwn(PASSED_ON, arg) ? args.slice(index, index + 1 + (PASSED_ON[arg] ?? 0)) : [],
  );
  return { mappings, options };
}

function argumentsIn(text: string): string[] {
  return [...text.matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word);
}

/** Of two that cover a file, the later one names it. */
function mappingFor(path: string, mappings: readonly Mapping[]): Mapping | undefined {
  return mappings.findLast(({ dir }) => isUnder(path, dir));
}

function isUnder(path: string, dir: string): boolean {
  return dir === '.' || path.startsWith(`${dir}/`);
}

/** `rate-limit.v` is no module name, so it becomes `rate_limit.v`, unless another file has that name. */
function legalPath(path: string, taken: Set<string>): string {
  let name = posix
    .basename(path, '.v')
    .replace(/[^\p{L}\p{N}_']/gu, '_')
    .replace(/^(?=\p{N})/u, 'spec_');
  const candidate = (): string => posix.join(posix.dirname(path), `${name}.v`);
  while (candidate() !== path && taken.has(candidate())) name += '_';
  taken.add(candidate());
  return candidate();
}
