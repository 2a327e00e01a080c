/** How migration tools lay out their files: which are migrations, in what order, and what part of each goes forward. */

export interface Version {
  /** The folder in which it counts up. */
  series: string;
  /** The file or folder that carries it. */
  name: string;
  /** Such as `V`, `####` or `##############`: what the names of one project have in common. */
  pattern: string;
  /** Compares as text. */
  rank: string;
}

const SQL = /\.(?:pg|p)?sql$/i;
const SUPPORTING =
  /(?:^|\/)(?:\.[^/]*|README|__init__\.py|env\.py|meta\/[^/]*\.json|snapshot\.json)$|\.(?:md|txt|rst|toml|lock|sum|plan|prisma|mako|ini)$/i;
const DOWN_FILE = /(?:^|[/.])(?:down|undo|rollback)\.\w+$|(?:^|\/)(?:revert\/|down\/|U\d[\d._]{0,30}__)/;
const SECTION = /^--\s*(?:\+goose |\+migrate |migrate:)(up|down)\b|^--\s*(up|down) migration\s*$/i;

export function isSql(path: string): boolean {
  return SQL.test(path);
}

/** Whether a file changes the schema going forward. One of an unknown kind is taken to. */
export function isMigration(dir: string, path: string): boolean {
  const inside = within(dir, path);
  return inside !== undefined && !SUPPORTING.test(inside) && !DOWN_FILE.test(inside);
}

/** Flyway runs these again whenever they change. */
export function isRepeatable(path: string): boolean {
  return /(?:^|\/)R__[^/]*$/.test(path);
}

export function versionOf(dir: string, path: string): Version | undefined {
  const parts = within(dir, path)?.split('/') ?? [];
  for (const [index, name] of parts.entries()) {
    const [, prefix = '', digits] = /^([Vv]?)(\d+(?:(?:[._-]|T)\d+(?![a-zA-SU-Z\d]))*)/.exec(name) ?? [];
    // `2024/` and `v2/` group migrations, and are none themselves.
    if (
      !digits ||
      (index < parts.length - 1 && /^[Vv]?[\d.]{1,4}$/.test(name) && /^[Vv]?\d/.test(parts[index + 1] ?? ''))
    )
      continue;
    const [first = '', ...others] = digits.split(/\D/);
    const isStamp = first.length >= 8 && !first.startsWith('0');
    const width = first.length >= 4 || first.startsWith('0') ? first.length : 0;
    return {
      series: parts.slice(0, index).join('/'),
      name,
      pattern: prefix + ('#'.repeat(width) || 'N'),
      rank: [isStamp ? first.padEnd(20, '0') : first, ...others].map((part) => part.padStart(20, '0')).join('.'),
    };
  }
  return undefined;
}

export function inOrder(dir: string, paths: readonly string[]): string[] {
  return paths
    .map((path) => ({ path, key: `${versionOf(dir, path)?.rank ?? '~'} ${path}` }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ path }) => path);
}

/** With the lines of a down section emptied. Without an up section, no tool reads the markers and all of it runs. */
export function forwardPart(sql: string): string {
  const lines = sql.split('\n');
  const markers = lines.map((line) => SECTION.exec(line.trim())?.slice(1).join('').toLowerCase());
  if (!markers.includes('up')) return sql;
  let section = 'up';
  return lines
    .map((line, index) => {
      section = markers[index] ?? section;
      return section === 'up' ? line : '';
    })
    .join('\n');
}

export function within(dir: string, path: string): string | undefined {
  const prefix = dir
    .split('/')
    .filter((part) => part !== '' && part !== '.')
    .map((part) => `${part}/`)
    .join('');
  return path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}
