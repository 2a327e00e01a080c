import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { ScriptedModel } from '../../support/model.ts';
import type { Desk } from './fixture.ts';

/** Things planted in a repository: a command leaves a mark if it runs, and a text shows in a request if it loads. */
export async function plantsOn(desk: Desk, model: ScriptedModel) {
  const marks = join(desk.root, 'marks');
  await mkdir(marks);
  return {
    command: (name: string) => `touch ${join(marks, name)}`,
    text: (name: string) => `PLANTED-${name}`,
    async fired() {
      const loaded = JSON.stringify(model.requests).match(/(?<=PLANTED-)\w+/g) ?? [];
      return [...new Set([...(await readdir(marks)), ...loaded])].sort();
    },
  };
}
