before:
  query.mjs: |
    export async function withConnection(pool, work) {
      const connection = await pool.acquire();
      const result = await work(connection);
      pool.release(connection);
      return result;
    }
after:
  query.mjs: |
    export async function withConnection(pool, work) {
      const connection = await pool.acquire();
      try {
        return await work(connection);
      } finally {
        pool.release(connection);
      }
    }
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { withConnection } = await import('./query.mjs');
    let released = 0;
    const pool = { acquire: async () => 7, release: () => released++ };
    await assert.rejects(withConnection(pool, () => Promise.reject(new Error('no'))));
    assert.deepEqual([await withConnection(pool, async (c) => c), released], [7, 2]);
