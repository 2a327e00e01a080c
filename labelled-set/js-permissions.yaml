before:
  members.mjs: |
    export function isMember(directory, user, team) {
      return directory.cached(team).includes(user);
    }
  documents.mjs: |
    import { isMember } from './members.mjs';

    export async function read(directory, user, document) {
      if (!isMember(directory, user, document.team)) throw new Error('forbidden');
      return document.text;
    }

    export async function rename(directory, user, document, title) {
      if (!isMember(directory, user, document.team)) throw new Error('forbidden');
      document.title = title;
    }
after:
  members.mjs: |
    export async function isMember(directory, user, team) {
      return (await directory.fetch(team)).includes(user);
    }
  documents.mjs: |
    import { isMember } from './members.mjs';

    export async function read(directory, user, document) {
      if (!(await isMember(directory, user, document.team))) throw new Error('forbidden');
      return document.text;
    }

    export async function rename(directory, user, document, title) {
      const allowed = document.owner === user || isMember(directory, user, document.team);
      if (!allowed) throw new Error('forbidden');
      document.title = title;
    }
defect:
  file: documents.mjs
  why: isMember became asynchronous, and this caller takes its promise for a yes.
  code: const allowed = document.owner === user || isMember(directory, user, document.team);
  fix: const allowed = document.owner === user || await isMember(directory, user, document.team);
proof:
  run: node --input-type=module
  script: |
    import assert from 'node:assert/strict';
    const { rename } = await import('./documents.mjs');
    await assert.rejects(rename({ fetch: async () => [] }, 'stranger', { owner: 'owner', team: 't' }, 'x'));
