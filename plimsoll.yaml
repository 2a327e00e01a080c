# yaml-language-server: $schema=./plimsoll.schema.json
setup: [npm ci]
checks:
  - { name: lint, run: npm run lint }
  - { name: types, run: npm run typecheck }
  - { name: layers, run: npm run layers }
  - { name: test, run: npm test, needs: [types] }
adherence: { run: npm run layers }
protect: [.ci, biome.json, tsconfig.json, vitest.config.ts, test/histories, test/promises]
reports: false
