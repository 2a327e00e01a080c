before:
  importer.mjs: |
    export async function importRows(db, rows) {
      const tx = await db.begin();
      try {
        for (const row of rows) {
          await tx.insert(row);
        }
        await tx.commit();
      } catch (error) {
        await tx.rollback();
        throw error;
      }
    }
after:
  importer.mjs: |
    export async function importRows(db, rows) {
      const tx = await db.begin();
      try {
        const wanted = rows.filter((row) => row.email);
        wanted.forEach(async (row) => {
          await tx.insert({ ...row, email: row.email.trim() });
        });
        await tx.commit();
      } catch (error) {
        await tx.rollback();
        throw error;
      }
    }
defect:
  file: importer.mjs
  why: forEach does not wait for its callbacks, so the transaction is committed before any row is in it.
  code: |-
    wanted.forEach(async (row) => {
          await tx.insert({ ...row, email: row.email.trim() });
        });
  fix: "for (const row of wanted) await tx.insert({ ...row, email: row.email.trim() });"
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { importRows } = await import('./importer.mjs');
    const log = [];
    const insert = () => new Promise(setImmediate).then(() => log.push('insert'));
    await importRows({ begin: () => ({ insert, commit: () => log.push('commit') }) }, [{ email: 'a' }]);
    assert.deepEqual(log, ['insert', 'commit']);
