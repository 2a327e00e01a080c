before:
  entities.mjs: |
    export function escape(text) {
      return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    }
  editor.mjs: |
    import { escape } from './entities.mjs';

    export const save = (store, id, text) => store.set(id, escape(text));
after:
  entities.mjs: |
    export function escape(text) {
      return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    }

    /** Gives the editor back the text that was stored with escape. */
    export function unescape(html) {
      return html.replaceAll('&amp;', '&').replaceAll('&lt;', '<').replaceAll('&gt;', '>');
    }
  editor.mjs: |
    import { escape, unescape } from './entities.mjs';

    export const save = (store, id, text) => store.set(id, escape(text));
    export const load = (store, id) => unescape(store.get(id) ?? '');
defect:
  file: entities.mjs
  why: Decoding &amp; first decodes twice, so unescape is not the inverse of escape.
  code: return html.replaceAll('&amp;', '&').replaceAll('&lt;', '<').replaceAll('&gt;', '>');
  fix: return html.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { load, save } = await import('./editor.mjs');
    assert.equal(load(save(new Map(), 1, 'write &lt; for <'), 1), 'write &lt; for <');
