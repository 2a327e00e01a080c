before:
  stats.mjs: |
    export function statsOf(values) {
      const count = values.length;
      return { count, mean: count ? values.reduce((a, b) => a + b) / count : 0, max: Math.max(...values) };
    }
after:
  stats.mjs: |
    export function statsOf(values) {
      const count = values.length;
      return { count, mean: count ? values.reduce((a, b) => a + b) / count : 0, max: Math.max(...values) };
    }

    /** Each shard reports its own stats. merge(statsOf(a), statsOf(b)) equals statsOf([...a, ...b]). */
    export function merge(a, b) {
      if (a.count === 0) return b;
      if (b.count === 0) return a;
      const count = a.count + b.count;
      const max = Math.max(a.max, b.max);
      const mean = (a.mean + b.mean) / 2;
      return { count, mean, max };
    }
defect:
  file: stats.mjs
  why: The mean of two means ignores how many samples each stands for.
  code: const mean = (a.mean + b.mean) / 2;
  fix: const mean = (a.mean * a.count + b.mean * b.count) / count;
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { merge, statsOf } = await import('./stats.mjs');
    assert.deepEqual(merge(statsOf([1, 1, 1]), statsOf([5])), statsOf([1, 1, 1, 5]));
