before:
  paging.mjs: |
    export function pageOf(items, page, size) {
      return items.slice((page - 1) * size, page * size);
    }
after:
  paging.mjs: |
    export function pageOf(items, page, size) {
      return items.slice((page - 1) * size, page * size);
    }

    /** Every item, page by page, for the export job. */
    export function allPages(items, size) {
      if (!Number.isInteger(size) || size < 1) throw new RangeError('size must be a positive integer');
      const total = Math.floor(items.length / size);
      const pages = [];
      for (let page = 1; page <= total; page++) {
        pages.push({ page, total, items: pageOf(items, page, size) });
      }
      return pages;
    }
defect:
  file: paging.mjs
  why: The last page is lost whenever it is not full.
  code: const total = Math.floor(items.length / size);
  fix: const total = Math.ceil(items.length / size);
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { allPages } = await import('./paging.mjs');
    assert.deepEqual(allPages([1, 2, 3, 4, 5], 2).flatMap((page) => page.items), [1, 2, 3, 4, 5]);
