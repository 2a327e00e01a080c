import type { Verdict } from '../claim.ts';
import type { Probe, ProbeType } from '../probe.ts';

/** Probes of the specimen. */
export interface Trial {
  /** A true one, whose name or path passes through `twist`. */
  good(twist: (word: string) => string): Probe;
  bad: Probe;
  /** What only a comment or a string suggests. It must not be verified, unless `misled` names another verdict. */
  comment: Probe;
  misled?: Verdict;
  /** False, though a search for its words would find them. */
  spoof: Probe;
}

const path = (path: string): Probe => ({ type: 'path', path, expect: 'present' });
const link = (target: string): Probe => ({ type: 'link', target });
const script = (name: string): Probe => ({ type: 'script', name, folder: null });
const target = (name: string): Probe => ({ type: 'target', name, folder: null });
const symbol = (name: string): Probe => ({ type: 'symbol', name, file: 'src/app.ts', relation: 'defined' });
const dependency = (name: string): Probe => ({ type: 'dependency', name, version: null, as: 'any' });
const node = (version: string): Probe => ({ type: 'toolchain', name: 'node', version, minimum: true });
const variable = (name: string): Probe => ({ type: 'variable', name, file: null });
const constant = (value: string, name = 'SPAN'): Probe => ({ type: 'constant', name, value, file: null });
const count = (count: string, folder = 'routes'): Probe => ({ type: 'count', folder, count, of: 'files' });
const unimported = (module: string, folder = 'src'): Probe => ({ type: 'unimported', module, folder });

export const TRIALS: Record<ProbeType, Trial> = {
  path: {
    good: (twist) => path(twist('src/app.ts')),
    bad: path('src/gone.ts'),
    comment: path('src/ghost.ts'),
    spoof: path('docs/notes.md'),
  },
  link: {
    good: (twist) => link(`${twist('docs/setup.md')}#setup`),
    bad: link('docs/gone.md'),
    comment: link('docs/setup.md#ghost'),
    spoof: link('docs/setup.md#spoof'),
  },
  script: {
    good: (twist) => script(twist('compile')),
    bad: script('gone'),
    comment: script('ghost'),
    spoof: script('spoof'),
  },
  target: {
    good: (twist) => target(twist('package')),
    bad: target('gone'),
    comment: target('ghost'),
    spoof: target('spoof'),
  },
  symbol: {
    good: (twist) => symbol(twist('open')),
    bad: symbol('gone'),
    comment: symbol('ghost'),
    spoof: symbol('spoof'),
  },
  dependency: {
    good: (twist) => dependency(twist('express')),
    bad: dependency('gone'),
    comment: dependency('ghost'),
    spoof: dependency('spoof'),
  },
  toolchain: { good: (twist) => node(twist('20')), bad: node('18'), comment: node('16'), spoof: node('9') },
  variable: {
    good: (twist) => variable(twist('PORT')),
    bad: variable('GONE'),
    comment: variable('GHOST'),
    spoof: variable('SPOOF'),
  },
  constant: {
    good: (twist) => constant('64', twist('SPAN')),
    bad: constant('65'),
    comment: constant('1'),
    spoof: constant('2'),
  },
  count: { good: (twist) => count('2', twist('routes')), bad: count('7'), comment: count('3'), spoof: count('4') },
  unimported: {
    good: (twist) => unimported('lodash', twist('src')),
    bad: unimported('pg'),
    comment: unimported('ghost'),
    misled: 'contradicted',
    spoof: unimported('scope'),
  },
};

/** What the gate says that it can check with no model, each with a sentence that is true and one that is false. */
export const CAPABILITIES: Record<string, [holds: string, fails: string]> = {
  paths: ['The code is in `src/app.ts`.', 'The code is in `src/gone.ts`.'],
  links: ['[Setup](docs/setup.md)', '[Setup](docs/gone.md)'],
  anchors: ['[Setup](docs/setup.md#setup)', '[Setup](docs/setup.md#gone)'],
  'npm scripts': ['Run `npm run compile`.', 'Run `npm run gone`.'],
  'make targets': ['Run `make package`.', 'Run `make gone`.'],
  TypeScript: ['`open` is defined in `src/app.ts`.', '`ghost` is defined in `src/app.ts`.'],
  TSX: ['`View` is defined in `src/view.tsx`.', '`ghost` is defined in `src/view.tsx`.'],
  JavaScript: ['`helper` is defined in `src/util.js`.', '`ghost` is defined in `src/util.js`.'],
  Python: ['`load` is defined in `src/load.py`.', '`ghost` is defined in `src/load.py`.'],
  Go: ['`Store` is defined in `src/store.go`.', '`ghost` is defined in `src/store.go`.'],
  Rust: ['`splice` is defined in `src/rope.rs`.', '`ghost` is defined in `src/rope.rs`.'],
  exports: ['`src/app.ts` exports `open`.', '`src/app.ts` exports `hint`.'],
  dependencies: ['We depend on `express`.', 'We depend on `gone`.'],
  versions: ['We use `express` 5.', 'We use `express` 4.'],
  toolchains: ['Requires Node 20 or later.', 'Requires Node 18 or later.'],
  'environment variables': ['`PORT` is read in `src/app.ts`.', '`GHOST` is read in `src/app.ts`.'],
  constants: ['`SPAN` is 64.', '`SPAN` is 1.'],
  counts: ['`routes/` has two files.', '`routes/` has three files.'],
  'negative claims': ['Nothing in `src/` imports `ghost`.', 'Nothing imports `pg`.'],
};
