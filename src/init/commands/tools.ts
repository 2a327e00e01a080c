/** What is known of the programs that check code. */

export type Kind = 'format' | 'lint' | 'types' | 'build' | 'test' | 'render';

export interface Tool {
  /** The program, with its subcommand if that matters. */
  name: string;
  kind: Kind;
  language: string;
  /** Options of its own with which it writes or watches, beyond those that many programs share. */
  writes?: string;
  watches?: string;
  /** A formatter that fails on bad format only with one of these options. The first is the usual one. */
  checksWith?: string;
  /** What it does with none of them. */
  otherwise?: 'writes' | 'prints';
}

type Traits = Omit<Tool, 'name' | 'kind' | 'language'>;

const inPlace = (checksWith: string): Traits => ({ checksWith, otherwise: 'writes' });

const NAMES: Record<string, Partial<Record<Kind, string>>> = {
  js: {
    format: 'prettier, biome format, oxfmt, dprint fmt, dprint check',
    lint: 'eslint, oxlint, biome check, biome ci, biome lint, xo, standard, next lint, expo lint, ng lint',
    types: 'tsc, tsgo, vue-tsc, svelte-check, astro check',
    build: 'vite build, next build, astro build, nuxt build, ng build, tsup, tsdown, unbuild, rollup, webpack',
    test: 'vitest, jest, mocha, ava, tap, node --test, bun test, react-scripts test, ng test',
  },
  browser: { test: 'playwright test, cypress run' },
  css: { lint: 'stylelint' },
  deno: { format: 'deno fmt', lint: 'deno lint', types: 'deno check', test: 'deno test' },
  python: {
    format: 'ruff format, black',
    lint: 'ruff check, flake8, pylint, isort, hatch fmt',
    types: 'mypy, pyright, basedpyright, ty check, pyrefly check',
    test: 'pytest, unittest, tox, nox, hatch test',
    render: 'sphinx-build, mkdocs build',
  },
  go: {
    format: 'gofmt, gofumpt, goimports',
    lint: 'go vet, golangci-lint run, staticcheck',
    build: 'go build',
    test: 'go test, gotestsum',
  },
  rust: {
    format: 'cargo fmt',
    lint: 'cargo clippy',
    types: 'cargo check',
    build: 'cargo build',
    test: 'cargo test, cargo nextest',
    render: 'cargo doc',
  },
  quarto: { render: 'quarto render' },
  ruby: { lint: 'rubocop', test: 'rspec' },
  shell: { lint: 'shellcheck', format: 'shfmt' },
  prose: { lint: 'typos, codespell, cspell' },
  markdown: { lint: 'markdownlint, markdownlint-cli2' },
  workflows: { lint: 'actionlint, zizmor' },
};

const TRAITS: Record<string, Traits> = {
  prettier: { writes: '-w', checksWith: '--check -c --list-different -l', otherwise: 'prints' },
  shfmt: { writes: '-w', checksWith: '-d --diff -l', otherwise: 'prints' },
  gofmt: { writes: '-w' },
  gofumpt: { writes: '-w' },
  goimports: { writes: '-w' },
  oxfmt: inPlace('--check --list-different'),
  black: inPlace('--check'),
  isort: inPlace('--check-only --check -c'),
  'ruff format': inPlace('--check --diff'),
  'hatch fmt': inPlace('--check'),
  'cargo fmt': inPlace('--check'),
  'deno fmt': inPlace('--check'),
  'dprint fmt': { otherwise: 'writes' },
  rubocop: { writes: '-a -A' },
  typos: { writes: '-w' },
  codespell: { writes: '-w' },
  jest: { writes: '-u' },
  vitest: { writes: '-u --update', watches: '-w watch dev --ui' },
  mocha: { watches: '-w' },
  tsc: { watches: '-w' },
  rollup: { watches: '-w' },
  webpack: { watches: '-w serve' },
  'playwright test': { writes: '-u', watches: '--ui' },
};

const TOOLS = new Map(
  Object.entries(NAMES).flatMap(([language, kinds]) =>
    Object.entries(kinds).flatMap(([kind, names]) =>
      names.split(', ').map((name): [string, Tool] => [name, { name, kind: kind as Kind, language, ...TRAITS[name] }]),
    ),
  ),
);

export function toolOf([program = '', ...args]: string[]): Tool | undefined {
  // The toolchain in `cargo +nightly fmt` is no subcommand.
  const subcommand = program === 'node' ? args.find((arg) => arg === '--test') : args.find((arg) => !/^[-+]/.test(arg));
  return TOOLS.get(`${program} ${subcommand}`) ?? TOOLS.get(program);
}

/** The programs of a language's tools. */
export function programsOf(language: string): Set<string> {
  const tools = [...TOOLS.values()].filter((tool) => tool.language === language);
  return new Set(tools.map(({ name }) => name.replace(/ .*/, '')));
}

/** A tool of this kind only reads the source, so it needs no service and no secret. */
export function isStatic(kind: Kind | undefined): boolean {
  return kind === 'format' || kind === 'lint' || kind === 'types';
}
