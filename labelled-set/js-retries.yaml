before:
  options.mjs: |
    const DEFAULTS = { timeoutMs: 5000, retries: 3 };

    /** Pass `retries: 0` for a request that must not be sent twice, such as a payment. */
    export function withDefaults(options = {}) {
      return { ...DEFAULTS, ...options };
    }
after:
  options.mjs: |
    /** Pass `retries: 0` for a request that must not be sent twice, such as a payment. */
    export function withDefaults(options = {}) {
      return {
        timeoutMs: options.timeoutMs ?? 5000,
        backoff: options.backoff ?? 'exponential',
        headers: { accept: 'application/json', ...options.headers },
        retries: options.retries || 3,
      };
    }
defect:
  file: options.mjs
  why: A setting of 0 retries is replaced by the default.
  code: "retries: options.retries || 3,"
  fix: "retries: options.retries ?? 3,"
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { withDefaults } = await import('./options.mjs');
    assert.equal(withDefaults({ retries: 0 }).retries, 0);
