import { defineConfig } from 'vitest/config';

/** These look at the engine as a whole, or load Temporal's runtime themselves. */
const OPERATING = ['test/{activities,cli,engine,histories}/**/*.test.ts', 'test/package.test.ts'];

export default defineConfig({
  // Prompts are Markdown files, which the build imports as text.
  plugins: [
    { name: 'text', transform: (text, id) => (id.endsWith('.md') ? `export default ${JSON.stringify(text)}` : null) },
  ],
  test: {
    projects: [
      { extends: true, test: { name: 'own engine', include: OPERATING } },
      // Starting an engine costs more than most tests do, so these files go on with their worker's.
      {
        extends: true,
        test: {
          name: 'shared engine',
          include: ['test/**/*.test.ts'],
          exclude: [...OPERATING, '**/node_modules/**'],
          isolate: false,
        },
      },
    ],
    // Bounds on a hang, not measures of speed: most tests drive a real engine.
    testTimeout: 180_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 90_000, interval: 100 } },
    maxWorkers: 3,
  },
});
