before:
  chunks.mjs: |
    export function chunks(items, size) {
      if (!Number.isInteger(size) || size < 1) throw new RangeError('size must be a positive integer');
      const result = [];
      for (let start = 0; start < items.length; start += size) {
        result.push(items.slice(start, start + size));
      }
      return result;
    }
after:
  chunks.mjs: |
    export function chunks(items, size) {
      if (!Number.isInteger(size) || size < 1) throw new RangeError('size must be a positive integer');
      const length = Math.ceil(items.length / size);
      return Array.from({ length }, (_, index) => items.slice(index * size, (index + 1) * size));
    }
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { chunks } = await import('./chunks.mjs');
    assert.deepEqual([[], [1, 2], [1, 2, 3]].map((items) => chunks(items, 2)), [[], [[1, 2]], [[1, 2], [3]]]);
