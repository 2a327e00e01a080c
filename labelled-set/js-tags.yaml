before:
  tags.mjs: |
    /** The distinct tags in a list of strings, in lower case and in code unit order. */
    export function tidy(tags) {
      const seen = [];
      for (const tag of tags) {
        const name = tag.trim().toLowerCase();
        if (name !== '' && !seen.includes(name)) seen.push(name);
      }
      return seen.sort();
    }
after:
  tags.mjs: |
    /** The distinct tags in a list of strings, in lower case and in code unit order. */
    export function tidy(tags) {
      const names = new Set(tags.map((tag) => tag.trim().toLowerCase()));
      names.delete('');
      return [...names].sort();
    }
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { tidy } = await import('./tags.mjs');
    assert.deepEqual(tidy(['b', ' A', '', 'a ', ' ']), ['a', 'b']);
