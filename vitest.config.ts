import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Prompts are Markdown files, which the build imports as text.
  plugins: [
    { name: 'text', transform: (text, id) => (id.endsWith('.md') ? `export default ${JSON.stringify(text)}` : null) },
  ],
  test: {
    include: ['test/**/*.test.ts'],
    // Bounds on a hang, not measures of speed: most tests drive a real engine.
    testTimeout: 180_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 90_000, interval: 100 } },
    maxWorkers: 3,
  },
});
