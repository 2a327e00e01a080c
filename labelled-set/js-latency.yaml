before:
  latency.mjs: |
    export function summarise(samples) {
      if (samples.length === 0) return null;
      const mean = samples.reduce((sum, ms) => sum + ms, 0) / samples.length;
      return { count: samples.length, mean };
    }
after:
  latency.mjs: |
    export function summarise(samples) {
      if (samples.length === 0) return null;
      const mean = samples.reduce((sum, ms) => sum + ms, 0) / samples.length;
      return { count: samples.length, mean, p50: percentile(samples, 50), p95: percentile(samples, 95) };
    }

    /** By nearest rank. */
    function percentile(samples, p) {
      const sorted = [...samples].sort();
      const rank = Math.ceil((p / 100) * sorted.length);
      return sorted[Math.max(rank, 1) - 1];
    }
defect:
  file: latency.mjs
  why: With no comparator, numbers are sorted as text.
  code: const sorted = [...samples].sort();
  fix: const sorted = [...samples].sort((a, b) => a - b);
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { summarise } = await import('./latency.mjs');
    assert.equal(summarise([9, 80, 700]).p95, 700);
