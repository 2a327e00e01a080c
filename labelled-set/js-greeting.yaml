before:
  greeting.mjs: |
    import { isMissing } from './missing.mjs';

    export function greet(user) {
      const name = isMissing(user.nickname) ? user.name : user.nickname;
      return `Hello, ${name}`;
    }
  missing.mjs: |
    export function isMissing(value) {
      return value === null || value === undefined;
    }
after:
  greeting.mjs: |
    export function greet(user) {
      return `Hello, ${user.nickname ?? user.name}`;
    }
deleted:
  - missing.mjs
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { greet } = await import('./greeting.mjs');
    assert.deepEqual([null, undefined, '', 'n'].map((nickname) => greet({ name: 'N', nickname })), ['Hello, N', 'Hello, N', 'Hello, ', 'Hello, n']);
