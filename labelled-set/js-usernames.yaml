before:
  usernames.mjs: |
    export function problemWith(name) {
      if (typeof name !== 'string') return 'not text';
      if (name.length < 3) return 'too short';
      return null;
    }
after:
  usernames.mjs: |
    const RESERVED = new Set(['admin', 'root', 'support']);

    const SHAPE = /^[a-z][a-z0-9_]{2,19}$/gi;
    const isWellFormed = (name) => SHAPE.test(name);

    export function problemWith(name) {
      if (typeof name !== 'string') return 'not text';
      if (RESERVED.has(name.toLowerCase())) return 'reserved';
      if (!isWellFormed(name)) return 'not 3 to 20 letters, digits and underscores';
      return null;
    }
defect:
  file: usernames.mjs
  why: A global regular expression keeps lastIndex between calls, so a valid name is refused after another.
  code: |-
    const SHAPE = /^[a-z][a-z0-9_]{2,19}$/gi;
    const isWellFormed = (name) => SHAPE.test(name);
  fix: const isWellFormed = (name) => /^[a-z][a-z0-9_]{2,19}$/i.test(name);
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { problemWith } = await import('./usernames.mjs');
    assert.deepEqual(['maple', 'birch'].map(problemWith), [null, null]);
