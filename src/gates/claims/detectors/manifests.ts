import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { Tree } from '../tree.ts';

type Table = Record<string, unknown>;

export interface Requirement {
  name: string;
  /** As written, such as `^5.1.0`. An exact version starts with `=`. */
  range: string;
  scope: 'runtime' | 'development' | 'other';
}

export interface Manifest {
  file: string;
  requirements: Requirement[];
  toolchain?: { name: string; range: string };
}

export const MANIFESTS = /^(package\.json|pyproject\.toml|Cargo\.toml|go\.mod|.*requirements.*\.(txt|in))$/;

/** Every manifest that can be read, shallowest first, and the names of those that cannot. */
export async function manifestsOf(tree: Tree): Promise<{ manifests: Manifest[]; unread: string[] }> {
  const manifests: Manifest[] = [];
  const unread: string[] = [];
  const files = new Set([
    ...tree.named(MANIFESTS),
    ...tree.files.filter((file) => /requirements\/.*\.txt$/.test(file)),
  ]);
  for (const file of files) {
    if (/(^|\/)(node_modules|vendor|fixtures?|testdata)\//.test(file)) continue;
    const text = await tree.read(file);
    const content = text === undefined ? undefined : (READERS[posix.basename(file)] ?? pip)(text, file);
    if (content) manifests.push({ file, ...content });
    else unread.push(file);
  }
  return { manifests, unread };
}

export function tableOf(value: unknown): Table {
  return typeof value === 'object' && value !== null ? (value as Table) : {};
}

export const jsonOf = (text: string): Table | undefined => parsed(JSON.parse, text);

function parsed(parse: (text: string) => unknown, text: string): Table | undefined {
  try {
    return tableOf(parse(text));
  } catch {
    return undefined;
  }
}

type Reader = (text: string, file: string) => Omit<Manifest, 'file'> | undefined;

const toolchain = (name: string, range: unknown): Manifest['toolchain'] =>
  typeof range === 'string' ? { name, range } : undefined;

/** A table from names to ranges, or to tables that have a `version`. */
function fromTable(table: unknown, scope: Requirement['scope']): Requirement[] {
  return Object.entries(tableOf(table)).map(([name, value]) => ({
    name,
    range: String(typeof value === 'string' ? value : (tableOf(value).version ?? '')),
    scope,
  }));
}

/** A list of Python's requirement lines, such as `click[extra]>=8.1; python_version < "4"`. */
function fromLines(lines: unknown, scope: Requirement['scope']): Requirement[] {
  return Object.values(tableOf(lines)).flatMap((line) => {
    const [, name, range = ''] = /^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?([^;#\\]*)/.exec(String(line)) ?? [];
    return name && typeof line === 'string' ? { name, range: range.trim(), scope } : [];
  });
}

const pip: Reader = (text, file) => ({
  requirements: fromLines(text.split('\n'), posix.basename(file) === 'requirements.txt' ? 'runtime' : 'other'),
});

const READERS: Record<string, Reader> = {
  'package.json'(text) {
    const json = jsonOf(text);
    if (!json) return undefined;
    const requirements = [
      ...fromTable(json.dependencies, 'runtime'),
      ...fromTable(json.devDependencies, 'development'),
      ...fromTable(json.peerDependencies, 'other'),
      ...fromTable(json.optionalDependencies, 'other'),
    ].map((one) => ({ ...one, range: one.range.replace(/^(?=\d+\.\d+\.\d+$)/, '=') }));
    return { requirements, toolchain: toolchain('node', tableOf(json.engines).node) };
  },
  'pyproject.toml'(text) {
    const toml = parsed(parseToml, text);
    if (!toml) return undefined;
    const [project, tool] = [tableOf(toml.project), tableOf(toml.tool)];
    const poetry = tableOf(tool.poetry);
    const groups = (table: unknown): unknown[] => Object.values(tableOf(table));
    const requirements = [
      ...fromLines(project.dependencies, 'runtime'),
      ...fromLines(groups(project['optional-dependencies']).flat(), 'other'),
      ...fromLines(tableOf(toml['build-system']).requires, 'other'),
      ...fromLines([...groups(toml['dependency-groups']), tableOf(tool.uv)['dev-dependencies']].flat(), 'development'),
      ...fromTable(poetry.dependencies, 'runtime'),
      ...fromTable(poetry['dev-dependencies'], 'development'),
      ...groups(poetry.group).flatMap((group) => fromTable(tableOf(group).dependencies, 'development')),
    ];
    const python = project['requires-python'] ?? tableOf(poetry.dependencies).python;
    return { requirements, toolchain: toolchain('python', python) };
  },
  'Cargo.toml'(text) {
    const toml = parsed(parseToml, text);
    if (!toml) return undefined;
    const workspace = tableOf(toml.workspace);
    const requirements = [toml, ...Object.values(tableOf(toml.target)).map(tableOf)].flatMap((table) => [
      ...fromTable(table.dependencies, 'runtime'),
      ...fromTable(table['dev-dependencies'], 'development'),
      ...fromTable(table['build-dependencies'], 'other'),
    ]);
    const [own, shared] = [toml.package, workspace.package].map((table) => tableOf(table)['rust-version']);
    return {
      requirements: [...requirements, ...fromTable(workspace.dependencies, 'other')],
      toolchain: toolchain('rust', own) ?? toolchain('rust', shared),
    };
  },
  'go.mod'(text) {
    const code = text.replace(/\/\/.*/g, '');
    const required = [...code.matchAll(/^require\s*(?:\(([^)]*)\)|(.+))/gm)].map(([, block, line]) => block ?? line);
    const requirements = [...required.join('\n').matchAll(/^[ \t]*(\S+)[ \t]+v(\S+)/gm)].map(
      ([, name = '', version]): Requirement => ({ name, range: `=${version}`, scope: 'runtime' }),
    );
    return { requirements, toolchain: toolchain('go', /^go\s+(\S+)/m.exec(code)?.[1]) };
  },
};
