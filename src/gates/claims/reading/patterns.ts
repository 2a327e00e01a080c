/** The ways in which English states a fact that a detector can check. Earlier patterns take their words first. */
import { COUNT } from '../numbers.ts';
import type { Probe, ProbeOf } from '../probe.ts';

type Groups = Record<string, string | undefined>;

export interface Pattern {
  /** Its group `key` says which line the claim is on, and holds the words that a repair would change. */
  expression: RegExp;
  read(groups: Groups & { key: string }, sentence: string): Probe | Probe[] | false;
  doubt?: string;
}

const EXTENSIONS =
  'md|mdx|rst|txt|json|jsonc|ya?ml|toml|ini|cfg|lock|[cm]?[jt]sx?|pyi?|go|rs|rb|java|kt|swift|php|c|h|cpp|cs|sh|sql|css|scss|html|vue|svelte|proto|prisma|qmd|tex|xml|mk';
const FILE_NAME = new RegExp(`^[^/]*[^/.]\\.(${EXTENSIONS})$`);

export function isPath(text: string): boolean {
  if (!/^[\p{L}\p{N}_.][\p{L}\p{M}\p{N}_.@+/()[\]-]*$/u.test(text) || /\/\/|\(\)|^\.+\/?$/.test(text)) return false;
  if (/^[\w.-]+\.(com|org|io|dev|net|ai|in|app|co)\//.test(text) || /^(origin|upstream|refs)\//.test(text))
    return false;
  return text.includes('/') || FILE_NAME.test(text);
}

const IDENTIFIER = '[\\p{L}_$][\\p{L}\\p{N}_$]*(?:(?:::|[.#])[\\p{L}_$][\\p{L}\\p{N}_$]*)*';
const SORT = '(?:function|class|struct|type|interface|enum|trait|constant|method|component|hook|helper|macro|variable)';
const SYMBOL = `\`${IDENTIFIER}(?:\\(\\))?\``;
const SYMBOLS = `(?<names>${SYMBOL}(?:(?:,? and|,) ${SYMBOL})*)`;
const UPPER = '[A-Z][A-Z0-9_]+';
const VERSION = 'v?(?<key>\\d+(?:\\.\\d+)*)(?:\\.x)?(?![\\w%-]|\\.\\d)';
const PACKAGE = '`(?<name>[\\w@][\\w@./-]*)`';
const TOOLCHAIN = '(?<name>Node(?:\\.?js)?|Python|Go|Rust)';
const PROJECT =
  '(?:(?:The|This|Our) (?:project|crate|module|package|library|app|application|server|service|tool|program|CLI)|We|It)';
const VALUE = '(?:`(?<quoted>[^`]+)`|(?<bare>-?\\d+(?:[,_.]\\d+)*|true|false))';
const END = '(?=[.;,)]?$|[.;,] | \\|)';

/** Libraries that documents call by a proper name. */
const LIBRARIES: Record<string, string> = {
  'React Native': 'react-native',
  'React Router': 'react-router',
  'Next.js': 'next',
  'Tailwind CSS': 'tailwindcss',
  Tailwind: 'tailwindcss',
  Angular: '@angular/core',
  ...Object.fromEntries(
    'React Vue Svelte Astro Nuxt Express Fastify Electron Vite Vitest Jest ESLint TypeScript Prisma Zod Django Flask FastAPI Pydantic SQLAlchemy'
      .split(' ')
      .map((name) => [name, name.toLowerCase()]),
  ),
};

const pattern = (source: string, read: Pattern['read'], doubt?: string): Pattern => ({
  expression: new RegExp(source, 'dgu'),
  read,
  doubt,
});

const symbols: Pattern['read'] = ({ names = '', key: file, verb = '' }) =>
  isPath(file) &&
  [...names.matchAll(/`([^`(]+)(?:\(\))?`/g)]
    .filter(([, name = '']) => !isPath(name))
    .map(([, name = '']) => ({
      type: 'symbol',
      name,
      file,
      relation: verb.includes('export') ? 'exported' : 'defined',
    }));

const counted: Pattern['read'] = ({ key: count, folder = '', noun }) =>
  /^[\w./-]+$/.test(folder) && { type: 'count', folder, count, of: noun?.startsWith('file') ? 'files' : 'folders' };

const toolchain =
  (minimum: boolean): Pattern['read'] =>
  ({ name = '', key: version }) => ({
    type: 'toolchain',
    name: name.toLowerCase().replace(/\.?js$/, '') as ProbeOf<'toolchain'>['name'],
    version,
    minimum,
  });

const variable: Pattern['read'] = ({ key: name, file = null }) =>
  (file === null || isPath(file)) && { type: 'variable', name, file };

const NOUN = '(?<noun>files?|(?:sub)?(?:folders?|director(?:y|ies)))';

export const PATTERNS: Pattern[] = [
  pattern(
    `(?:Nothing|No (?:\\w+ )?(?:file|module|code|package)s?)(?: (?:in|under) \`(?<folder>[^\`]+)\`)? imports?(?: from)? \`(?<key>[^\`]+)\`\\.?$`,
    ({ key: module, folder = null }, sentence) =>
      !/^No (?!source)\w+ (file|module|code|package)/.test(sentence) && { type: 'unimported', module, folder },
  ),
  pattern(
    "^`(?<folder>[^`]+)` (?:never imports|(?:does not|doesn['’]t) import)(?: from)? `(?<key>[^`]+)`\\.?$",
    ({ key: module, folder = '' }) => isPath(folder) && { type: 'unimported', module, folder },
  ),
  pattern('^`(?<key>[^`]+)` is (?:never imported|not imported anywhere)\\.?$', ({ key: module }) => ({
    type: 'unimported',
    module,
    folder: null,
  })),
  pattern(
    `^(?:\\[x\\] )?(?:(?:I|We) (?:have )?)?(?:[Rr]emoved|[Dd]eleted) \`(?<key>[^\`]+)\`${END}`,
    ({ key: path }) => isPath(path) && { type: 'path', path, expect: 'absent' },
  ),

  pattern(`There (?:are|is) (?<key>${COUNT}) ${NOUN} (?:in|under) \`(?<folder>[^\`]+)\`${END}`, counted),
  pattern(
    `\`(?<folder>[^\`]+)\`(?: folder| directory)? (?:contains|has|holds) (?<key>${COUNT}) ${NOUN}(?:${END}|(?=:))`,
    counted,
  ),

  pattern(`\`(?<key>${UPPER})\`(?: environment variable)? is read (?:in|by) \`(?<file>[^\`]+)\``, variable),
  pattern(
    `^(?:${PROJECT}|\`(?<file>[^\`]+)\`) reads? (?:the )?(?:environment variable (?=\`)|(?=\\S+ (?:env|from the env)))\`(?<key>${UPPER})\``,
    variable,
  ),
  pattern(`\`(?<key>${UPPER})\` env(?:ironment)? var`, variable, 'another program may be the one that reads it'),
  pattern(
    `env(?:ironment)? var(?:iable)? \`(?<key>${UPPER})\``,
    variable,
    'another program may be the one that reads it',
  ),

  pattern(
    `\`(?<name>${IDENTIFIER})\`(?<sort> constant)?(?: in \`(?<file>[^\`]+)\`)? (?:is set to|is|equals|=) (?<key>${VALUE})${END}`,
    ({ name = '', sort, file = null, quoted, bare = '' }) =>
      (sort !== undefined || file !== null || /^[A-Z][A-Z0-9_]+$/.test(name)) &&
      !isPath(name) &&
      (file === null || isPath(file)) && { type: 'constant', name, value: quoted ?? bare, file },
  ),
  pattern(`\`(?<name>${UPPER}) = (?<key>-?\\d[\\d_.]*)\``, ({ name = '', key: value }) => ({
    type: 'constant',
    name,
    value,
    file: null,
  })),

  pattern(
    `${SYMBOLS}(?: ${SORT}(?:e?s)?)?,? \\(?(?:(?:is|are) )?(?<verb>(?:defined|declared|implemented) in|exported (?:from|by)) \`(?<key>[^\`]+)\``,
    symbols,
  ),
  pattern(`${SYMBOLS} ${SORT}(?:e?s)? (?:lives? |is |are )?in \`(?<key>[^\`]+)\``, symbols),
  pattern(`${SYMBOLS} lives? in \`(?<key>[^\`]+)\``, symbols),
  pattern(
    `\`(?<key>[^\`]+)\` (?<verb>defines|declares|exports) (?:the )?(?:${SORT} )?${SYMBOLS}(?:(?: ${SORT}(?:e?s)?)|${END})`,
    symbols,
  ),
  pattern(
    `(?:[Aa]dded|[Ii]mplemented) (?:the |a )?(?:${SORT} (?=\`)|(?=\\S+\\(\\)\`|\\S+ ${SORT}))${SYMBOLS}(?: ${SORT})? (?:to|in) \`(?<key>[^\`]+)\``,
    symbols,
  ),

  pattern(`[Mm]inimum (?:supported |required )?${TOOLCHAIN} version(?: is|:) \`?${VERSION}`, toolchain(true)),
  pattern(`MSRV(?: is|:) \`?${VERSION}`, (groups, sentence) => toolchain(true)({ ...groups, name: 'rust' }, sentence)),
  pattern(
    `\\b${TOOLCHAIN}:? (?:version )?\`?${VERSION}\`?(?:\\+| (?:or|and) (?:later|newer|higher|above|up))`,
    toolchain(false),
  ),
  pattern(`\\b${TOOLCHAIN}:? \`?(?:>=|≥) ?${VERSION}`, toolchain(false)),
  pattern(`(?:[Rr]equires|[Nn]eeds) ${TOOLCHAIN} ${VERSION}`, toolchain(false)),

  pattern(`${PACKAGE} is pinned (?:to|at) \`?${VERSION}`, ({ name = '', key: version }) => ({
    type: 'dependency',
    name,
    version,
    as: 'pinned',
  })),
  pattern(
    `(?:[Uu]ses?|[Dd]epends? on|[Bb]uilt (?:on|with)) ${PACKAGE} (?:version )?${VERSION}(?!\\+| times| or )`,
    ({ name = '', key: version }) => ({ type: 'dependency', name, version, as: 'any' }),
  ),
  pattern(`^${PROJECT} depends? on (?<key>\`[^\`]+\`(?:(?:,? and|,) \`[^\`]+\`)*)`, ({ key }) =>
    [...key.matchAll(/`([\w@][\w@./-]*)`/g)].map(([, name = '']) => ({
      type: 'dependency',
      name,
      version: null,
      as: 'any',
    })),
  ),
  pattern(
    '`(?<key>[\\w@][\\w@./-]*)` is an? (?:(?<scope>runtime|dev|development)[ -])?dependency(?! of)',
    ({ key: name, scope }) => ({
      type: 'dependency',
      name,
      version: null,
      as: scope === undefined ? 'any' : scope === 'runtime' ? 'runtime' : 'development',
    }),
  ),
  pattern(
    `(?<![\\w-]|[Ii]n )(?<name>${Object.keys(LIBRARIES).join('|').replace('.', '\\.')}) ${VERSION}(?!\\+| or |\\/\\d)`,
    ({ name = '', key: version }) => ({ type: 'dependency', name: LIBRARIES[name] ?? name, version, as: 'any' }),
  ),
];
