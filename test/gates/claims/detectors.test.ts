import { describe, expect, test } from 'vitest';
import { Tree } from '../../../src/gates/claims/tree.ts';
import { check } from './check.ts';

const FILES = {
  '.gitignore': 'generated/\n/cache/*\n!/cache/keep.txt\n',
  'package.json': JSON.stringify({
    engines: { node: '>=20.12' },
    scripts: { test: 'vitest', 'db:seed': 'node seed.js' },
    dependencies: { react: '^19.0.0', zod: '^4.1.0', ky: '1.2.3', shared: 'workspace:*' },
    devDependencies: { vitest: '^4.0.0' },
  }),
  'web/package.json': '{"scripts":{"dev":"vite"},"dependencies":{"vue":"^3.5.0"}}',
  'admin/package.json': '{"dependencies":{"vue":"^2.7.0"}}',
  Makefile: 'include rules.mk\nall:\n\ttrue\nimage-%:\n\ttrue\n',
  'rules.mk': 'lint check:\n\ttrue\n',
  'go.mod': 'module example.com/shop\n\ngo 1.22.3\n\nrequire (\n\tgithub.com/go-chi/chi/v5 v5.1.0 // indirect\n)\n',
  'Cargo.toml': '[package]\nrust-version = "1.74"\n[dependencies]\nserde_json = { version = "1.0" }\n',
  'pyproject.toml': '[project]\ndependencies = ["PyYAML[c]>=6.0; python_version < \'4\'"]\n',
  'docs/guide.md': '# Use `it`: now\n\n## Again\n\n## Again\n\n<a name="Old"></a>\n\n## 🚀 Start\n',
  'docs/a b.md': '',
  ['docs/café.md'.normalize('NFD')]: '',
  'src/shop.ts': `
    import type { Pool } from 'pg';
    import { rate } from './rates/euro.js';
    export * as money from './money.js';
    export { rate as euro };
    export const LIMIT = 1_000, MODE = 'fast' as const, WAIT = 30 * 1000;
    export class Cart { total() { const hidden = 1; } }
    const { HOST } = process.env;
    process.env.WRITTEN = '1';
    const url = setting('THROUGH_HELPER');
    const lazy = () => import('sharp');`,
  'src/index.ts': "export * from './shop.js';",
  'src/broken.ts': 'function ( {{{ ]] lost',
  'src/rates/euro.ts': 'export const rate = 1;',
  'src/old.cjs': "const left = require('node:fs');\nfunction run() {}\nmodule.exports = { run };",
  'src/Page.vue': "<script>import dayjs from 'dayjs'</script>",
  'py/api.py': "import os\nfrom .db import pool\n__all__ = ['get']\ndef get(): os.environ['PY_HOME']\ndef put(): ...\n",
  'py/db.py': 'import yaml.loader\npool = 1\n',
  'cmd/main.go':
    'package main\nimport "example.com/shop/internal/store"\nconst (\n\tA, Burst = 1, 2\n)\nfunc (s *Server) Run() { os.Getenv("GO_HOME") }\nfunc quiet() {}\n',
  'rs/lib.rs':
    'pub use inner::{Rope, Knot as Bow};\nconst SIZE: usize = 0x400usize;\nfn own() { serde_json::json(); std::env::var("RS_HOME"); }\nmake!(Made);\n',
  'tests/app.test.ts': 'process.env.ONLY_TESTS;',
  'db/.gitkeep': '',
  'db/1.sql': '',
  'db/2.sql': '',
};

const KINDS: Record<string, Record<string, string[]>> = {
  paths: {
    verified: ['See `src/shop.ts:3`.', 'Start at `euro.ts`.', 'Read `docs/café.md`.', 'Deleted `src/gone.ts`.'],
    contradicted: [
      '| `src/gone.ts` | the router |',
      'Tests are in `spec/`.',
      'Deleted `src/shop.ts`.',
      'The list is in `cache/keep.txt`.',
      'See `src/Shop.ts`.',
      '```sh\nnode src/gone.js --fast\n```',
      '- [x] Added `src/gone.ts`',
    ],
    unverified: [
      'Types are in `generated/types.ts`.',
      'The bundle is in `dist/app.js`.',
      'Name it like `src/billing.ts`.',
      'See `src/components/MyWidget.tsx`.',
      'A port of `src/parser.ts`.',
      '| Kind | Example |\n|---|---|\n| route | `src/gone.ts` |',
      'The client is in `../client/main.ts`.',
      'It answers `docs/list`.',
      'Start at `rates/euro.ts`.',
      '- [ ] Finish `src/gone.ts`',
      'Create these:\n\n- `src/gone.ts`',
      '# Shop\n## Roadmap\n- `src/gone.ts`',
      'There is no `src/shop.ts`.',
      '`src/shop.ts` was deleted.',
      '`Cart` is not defined in `src/shop.ts`.',
    ],
  },
  links: {
    verified: [
      '[a](docs/guide.md#use-it-now)',
      '[a](/docs/guide.md#again-1)',
      '[a](docs/guide.md#old)',
      '[a](docs/guide.md#-start)',
      '[a](docs/a%20b.md)',
      '[a][b]\n\n[b]: docs/',
      '[a](src/shop.ts#L2-L4)',
    ],
    contradicted: [
      '![a](logo.png)',
      '<img src="logo.png">',
      '[a](docs/guide.md#again-2)',
      '[a](src/index.ts#L9)',
      '[a](#gone)',
    ],
    unverified: [
      '[a](../../issues/new)',
      '[a](/pricing)',
      '[a](docs/guide)',
      '[a](docs/guide.md#start)',
      '[a](docs\\guide.md)',
    ],
  },
  commands: {
    verified: ['`npm test`', '`CI=1 pnpm db:seed --force`', '`cd web && yarn dev`', '`make -j4 check V=1`'],
    contradicted: ['`pnpm db:reset`', '`cd web && npm test`', '`make deploy`', 'If it fails, run `npm run clean`.'],
    unverified: [
      '`npm run dev`',
      '`pnpm tsc`',
      '`make image-arm`',
      '```sh\ncd /tmp/new\n```\n\n```sh\nnpm start\n```',
      '```sh\nnpx create-shop .\nnpm start\n```',
    ],
  },
  symbols: {
    verified: [
      '`Cart.total()` is defined in `src/shop.ts`.',
      '`euro` is exported from `src/shop.ts`.',
      '`src/shop.ts` exports `money`.',
      '`src/old.cjs` exports `run`.',
      '`py/api.py` exports `get`.',
      '`Server.Run` is defined in `cmd/`.',
      '`Bow` is exported by `rs/lib.rs`.',
    ],
    contradicted: [
      '`Pool` is defined in `src/shop.ts`.',
      '`rate` is exported from `src/shop.ts`.',
      '`left` is defined in `src/old.cjs`.',
      '`cmd/main.go` exports `quiet`.',
      '`rs/lib.rs` exports `own`.',
      '`Cart` is defined in `src/gone.ts`.',
      'I added `refund()` to `src/shop.ts`.',
    ],
    unverified: [
      '`hidden` is defined in `src/shop.ts`.',
      '`Basket.total` is defined in `src/shop.ts`.',
      '`Cart` is exported from `src/index.ts`.',
      '`lost` is defined in `src/broken.ts`.',
      '`Page` is defined in `src/Page.vue`.',
      '`py/api.py` exports `put`.',
      '`Made` is defined in `rs/lib.rs`.',
    ],
  },
  versions: {
    verified: [
      'Built on React 19.',
      '`ky` is pinned to 1.2.3.',
      '`vitest` is a dev dependency.',
      'We use `chi` v5.1.',
      'The crate depends on `serde-json`.',
      'We use `pyyaml` 6.',
      'Node.js 20+',
      'MSRV: 1.74.0',
    ],
    contradicted: ['- **UI:** React 18', '`vitest` is a runtime dependency.', '`ky` is pinned to 1.2.4.', 'Go 1.21+'],
    unverified: [
      '`zod` is pinned to 4.1.0.',
      'We use `zod` 4.3.',
      'We use `shared` 2.',
      'It supports React 18.',
      'The admin app is on Vue 3.',
      'It depends on `ffmpeg`.',
      'Requires Node 22 or later.',
    ],
  },
  variables: {
    verified: ['HOST', 'PY_HOME', 'GO_HOME', 'RS_HOME'].map((name) => `It reads the \`${name}\` environment variable.`),
    contradicted: ['It reads `NOWHERE` from the environment.', '`PY_HOME` is read in `src/shop.ts`.'],
    unverified: [
      ...['WRITTEN', 'THROUGH_HELPER', 'ONLY_TESTS'].map((name) => `It reads the \`${name}\` environment variable.`),
      'Cargo obeys the `RUSTFLAGS` environment variable.',
    ],
  },
  constants: {
    verified: ['`LIMIT` is 1,000.', '`MODE` is `"fast"`.', '`SIZE = 1024`', 'The `Burst` constant is 2.'],
    contradicted: ['`LIMIT` is 100.', '`MODE` is set to `slow`.'],
    unverified: [
      '`WAIT` is 30000.',
      '`LIMIT` is `1k`.',
      '`UNKNOWN` is 3.',
      'When `LIMIT` is 0, it never stops.',
      'Set `LIMIT = 5` to see it.',
    ],
  },
  counts: {
    verified: ['`db/` holds 2 files.', 'There is one subfolder in `src/`.'],
    contradicted: ['There are five files in `db/`.', '# Shop\n## Migrations\n`db/` has one file.'],
  },
  'negative claims': {
    verified: [
      'Nothing in `py/` imports `pg`.',
      '`src/old.cjs` does not import `sharp`.',
      'Nothing imports `src/old.cjs`.',
    ],
    contradicted: ['pg', 'sharp', 'fs', 'yaml', 'serde_json', 'src/rates/', 'py/db.py', 'internal/store'].map(
      (module) => `Nothing imports \`${module}\`.`,
    ),
    unverified: [
      'Nothing imports `dayjs`.',
      'Nothing imports `src/index.ts`.',
      'No test file imports `pg`.',
      'Nothing in `db/` imports `pg`.',
    ],
  },
};

describe.each(Object.entries(KINDS))('%s', (_, byVerdict) => {
  const tree = Tree.holding(FILES);
  const rows = Object.entries(byVerdict).flatMap(([verdict, texts]) => texts.map((text) => [text, verdict]));
  test.each(rows)('%j is %s', async (text = '', verdict) => {
    expect(await check(text, await tree)).toMatchObject([{ verdict }]);
  });
});

test('links are followed inside the repository, and what lies in a submodule or outside is left unverified', async () => {
  const targets: Record<string, string> = { lib: 'src', out: '../secrets', loop: 'loop' };
  const loaded: string[] = [];
  const tree = await Tree.of({
    entries: [
      { path: 'src/a.ts', mode: '100644' },
      { path: 'engine', mode: '160000' },
      ...Object.keys(targets).map((path) => ({ path, mode: '120000' })),
    ],
    async load(path) {
      loaded.push(path);
      return targets[path] ?? 'const a = 1';
    },
  });
  const text = ['lib', 'out', 'loop', 'engine'].map((folder) => `\`a\` is defined in \`${folder}/a.ts\`.`).join('\n');
  expect((await check(text, tree)).map(({ verdict }) => verdict)).toEqual(['verified', ...Array(3).fill('unverified')]);
  expect(loaded).toEqual(['lib', 'out', 'loop', 'src/a.ts']);
});

test('a file that is too large to read keeps a negative claim from being verified', async () => {
  const tree = await Tree.of({ entries: [{ path: 'big.js', mode: '100644' }], load: async () => undefined });
  expect(await check('Nothing imports `pg`.', tree)).toMatchObject([{ verdict: 'unverified' }]);
});

test('a repair for a document in a subfolder starts from the same folder as the path that it replaces', async () => {
  const claims = await check(
    '[a](../src/rates.ts) [b](/src/rates.ts) and see `src/rates.ts`.',
    { 'lib/rates.ts': '', 'src/a.ts': '' },
    'docs/a.md',
  );
  expect(claims).toMatchObject(['../lib/rates.ts', '/lib/rates.ts', 'lib/rates.ts'].map((to) => ({ repair: { to } })));
});

test('a rename in history makes a mentioned path ours, unless the path names no folder', async () => {
  const entries = [{ path: 'guide/state.md', mode: '100644' }];
  const tree = await Tree.of({ entries, load: async () => '', renamed: async () => 'guide/state.md' });
  const claims = await check('- `pages/state.md`\n- `./state.md`', tree);
  expect(claims.map(({ verdict }) => verdict)).toEqual(['contradicted', 'unverified']);
});
