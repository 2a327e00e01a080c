before:
  static.mjs: |
    import path from 'node:path';

    const ROOT = '/srv/public';

    /** The file for a request's path, or null if it may not be served. */
    export function fileFor(requested) {
      if (!/^[\w-]+\.\w+$/.test(requested)) return null;
      return path.join(ROOT, requested);
    }
after:
  static.mjs: |
    import path from 'node:path';

    const ROOT = '/srv/public';

    /** The file for a request's path, or null if it may not be served. */
    export function fileFor(requested) {
      if (requested.includes('\0')) return null;
      const name = requested === '' || requested.endsWith('/') ? `${requested}index.html` : requested;
      const file = path.join(ROOT, name);
      return file.startsWith(ROOT) ? file : null;
    }
defect:
  file: static.mjs
  why: A prefix test with no separator lets a request into a sibling folder such as /srv/public-drafts.
  code: "return file.startsWith(ROOT) ? file : null;"
  fix: "return file.startsWith(ROOT + path.sep) ? file : null;"
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { fileFor } = await import('./static.mjs');
    assert.equal(fileFor('docs/'), '/srv/public/docs/index.html');
    assert.equal(fileFor('../public-drafts/plan.txt'), null);
