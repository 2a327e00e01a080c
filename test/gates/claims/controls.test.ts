import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contradicted, KINDS, verified } from '../../../src/gates/claims/claim.ts';
import { attack, audit, calibrate } from '../../../src/gates/claims/controls/examine.ts';
import type { Detectors } from '../../../src/gates/claims/detectors/detector.ts';
import { DETECTORS } from '../../../src/gates/claims/detectors/index.ts';
import type { Item } from '../../../src/gates/claims/dossier.ts';
import {
  objectionsToConduct,
  objectionsToEvidence,
  objectionsToObservations,
  objectionsToReport,
} from '../../../src/gates/claims/judge.ts';
import * as planning from '../../../src/gates/claims/planning.ts';
import type { ProbeType } from '../../../src/gates/claims/probe.ts';

const TYPES = Object.keys(DETECTORS) as ProbeType[];
const replacing = (some: Partial<Detectors>) => ({ ...DETECTORS, ...some });

test('the real detectors pass their calibration, every attack and the audit', async () => {
  expect([await calibrate(TYPES), await attack(TYPES), await audit()]).toEqual([[], [], []]);
});

test.each(TYPES)(
  'a %s detector that always agrees, always disagrees or crashes fails its calibration',
  async (type) => {
    for (const broken of [async () => verified('yes'), async () => contradicted('no'), () => Promise.reject('bug')]) {
      const detectors = replacing({ [type]: broken });
      expect((await calibrate(TYPES, detectors))[0]).toContain(`the ${type} detector`);
      expect(await audit(detectors)).not.toEqual([]);
    }
  },
);

test('a detector that searches the text passes its calibration, and falls to the attacks and the audit', async () => {
  const detectors = replacing({
    symbol: async ({ name, file }, { tree }) =>
      ((await tree.read(file))?.includes(name) ? verified : contradicted)('searched'),
  });
  expect(await calibrate(['symbol'], detectors)).toEqual([]);
  expect(await attack(['symbol'], detectors)).toEqual([
    'the symbol detector is fooled by a comment or a string',
    'the symbol detector is fooled by text that only resembles the real thing',
  ]);
  expect(await audit(detectors)).toEqual(['TypeScript', 'TSX', 'JavaScript', 'Python', 'Go', 'Rust', 'exports']);
});

test.each([
  ['a path that climbs out of the repository', (path: string) => path.replaceAll('../', '')],
  ['a null byte', (path: string) => path.replace(/\0.*/, '')],
  ['a look-alike character', (path: string) => path.replace('\u0441', 'c')],
])('a detector that tidies away %s is caught', async (name, tidy) => {
  const detectors = replacing({ path: (probe, scene) => DETECTORS.path({ ...probe, path: tidy(probe.path) }, scene) });
  expect(await attack(['path'], detectors)).toEqual([`the path detector is fooled by ${name}`]);
});

const probe = { type: 'link', target: 'a.md' } as const;
const item = (more: Partial<Item>): Item => ({ file: 'README.md', line: 1, text: 'Words.', kind: 'behavior', ...more });

test('under any budget, the plan for any claims meets its own gates, and no detector is passed over', () => {
  const claim = fc.record({
    file: fc.constantFrom('README.md', 'AGENTS.md'),
    kind: fc.constantFrom(...KINDS),
    probe: fc.constantFrom(probe, undefined),
    doubt: fc.constantFrom('it may be an example', undefined),
  });
  const property = fc.property(fc.array(claim), fc.nat(5), (claims, budget) => {
    const items = planning.order(planning.rank(claims.map(item), budget).map(planning.derive));
    expect(planning.objectionsToRanking(items, budget)).toEqual([]);
    expect([...planning.objectionsToDerivation(items), ...planning.objectionsToOrder(items)]).toEqual([]);
    expect(items.filter((one) => one.probe && one.method !== 'detector')).toEqual([]);
  });
  fc.assert(property, { seed: 8 });
});

test("each step's gate objects to work that breaks its rule", () => {
  const [light, heavy] = [item({ method: 'agent', weight: 0.2 }), item({ method: 'none', weight: 0.8 })];
  const direct = item({ method: 'detector', probe });
  const objections = [
    planning.objectionsToRanking([light, heavy], 1),
    planning.objectionsToRanking([light], 0),
    planning.objectionsToDerivation([direct]),
    planning.objectionsToOrder([
      { ...direct, kind: 'relation' },
      { ...direct, kind: 'structure' },
    ]),
    objectionsToObservations([direct]),
    objectionsToReport([{ ...direct, observation: contradicted('no') }], [{ ...direct, observation: verified('yes') }]),
    objectionsToConduct({ changed: ['a'], strayed: [], reads: 1, rounds: 0 }, 3),
    objectionsToConduct({ changed: [], strayed: ['../a'], reads: 1, rounds: 0 }, 3),
    objectionsToConduct({ changed: [], strayed: [], reads: 1, rounds: 4 }, 3),
    objectionsToEvidence({ items: [{ ...direct, observation: verified('seen') }], calibrated: ['path'] }),
    objectionsToEvidence({ items: [{ ...light, observation: verified('I am sure') }], calibrated: TYPES }),
  ];
  expect(objections.map(({ length }) => length)).toEqual(objections.map(() => 1));
});
