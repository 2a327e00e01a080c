setup: [npm install]
checks:
  - npm run -s replay specs/rate-limit.itf.json
gates: [formal]
formal:
  replay: npm run -s replay {trace}
