/** The names of the packages that a manifest asks for. A new version of one is no new dependency. */
import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { asObject } from '../../../services/recipes/manifests.ts';

type Reader = (text: string) => string[];

const captured = (pattern: RegExp) => (text: string) => [...text.matchAll(pattern)].map(([, name = '']) => name);

const MANIFESTS: [RegExp, Reader][] = [
  [/^(?:package|composer)\.json$/, (text) => namesUnder(JSON.parse(text))],
  [/^(?:pyproject\.toml|Cargo\.toml|pixi\.toml|Pipfile)$/, (text) => namesUnder(parseToml(text))],
  [/^(?:environment|pubspec)\.ya?ml$/, (text) => namesUnder(parseYaml(text))],
  [/requirements.*\.(?:txt|in)$/, captured(/^(?:-e +)?([\w+]+:\/\/[^@\s]+|[A-Za-z\d][\w.-]*)/gm)],
  [/^go\.mod$/, captured(/^(?:require)?[ \t]+([\w.-]+\/\S+) v\S+(?![^\n]*\/\/ indirect)/gm)],
  [/^Gemfile$/, captured(/^[ \t]*gem[ (]+["']([^"'\n]+)/gm)],
  [/^pom\.xml$/, captured(/<artifactId>([^<]+)</g)],
  [/^build\.gradle(?:\.kts)?$/, captured(/["']([\w.-]+:[\w.-]+)[:"']/g)],
  [/\.[cf]sproj$/, captured(/<PackageReference +Include="([^"]+)"/g)],
  [
    /^DESCRIPTION$/,
    (text) =>
      captured(/^(?:Depends|Imports|LinkingTo|Suggests):(.*(?:\n[ \t].*)*)/gm)(text).flatMap(
        captured(/(?:^|,)\s*([\w.]+)/g),
      ),
  ],
];

const LISTS = /dependencies$|^(?:require|require-dev|requires|dependency-groups|packages|dev-packages)$/i;
/** Each of these holds named lists, and its names are no packages. */
const GROUPS = /^(?:optional-dependencies|dependency-groups)$/;

/** Undefined for a file that is no manifest. Throws for one that cannot be parsed. */
export function dependencyReader(path: string): Reader | undefined {
  const name = posix.basename(posix.dirname(path)) === 'requirements' ? path : posix.basename(path);
  const [, read] = MANIFESTS.find(([pattern]) => pattern.test(name)) ?? [];
  return read && ((text) => read(text).map((found) => found.toLowerCase().replaceAll('_', '-')));
}

/** At any depth, since Cargo's targets and Poetry's groups have lists of their own. */
function namesUnder(table: unknown): string[] {
  return Object.entries(asObject(table)).flatMap(([key, value]) => {
    if (GROUPS.test(key)) return Object.values(asObject(value)).flatMap(namesIn);
    return LISTS.test(key) ? namesIn(value) : namesUnder(value);
  });
}

function namesIn(list: unknown): string[] {
  if (!Array.isArray(list)) return Object.keys(asObject(list));
  return list.flatMap((item) =>
    typeof item === 'string' ? (/^[\w.-]+/.exec(item) ?? []) : namesIn(asObject(item).pip),
  );
}
