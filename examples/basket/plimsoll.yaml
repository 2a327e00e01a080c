checks:
  - { name: lint, run: npm run lint }
  - { name: test, run: npm test }
