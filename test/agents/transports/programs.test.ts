import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { findProgram } from '../../support/needs.ts';
import { Repo } from '../../support/repo.ts';
import { test } from './fixture.ts';

/** A PATH with bash and these scripts on it, and so with no agent that this machine may have. */
async function pathWith(root: string, scripts: Record<string, string> = {}) {
  const bin = new Repo(join(root, 'bin'));
  await bin.write({ bash: `#!/bin/sh\nexec ${findProgram('bash')} "$@"\n`, ...scripts });
  return bin.dir;
}

describe.for(['claude', 'codex'] as const)('%s', (use) => {
  test("if it is missing, the fault says how to get it, and the repository's own does not stand in", async ({
    desk,
  }) => {
    await desk.repo.commit({ [use]: '#!/bin/sh\n: > ran\n' });
    const PATH = `.::${await pathWith(desk.root)}`;
    await expect(desk.consult({ agent: { use }, env: { PATH } })).rejects.toMatchObject({
      name: 'Fault',
      message: expect.stringContaining('not on PATH'),
      next: expect.stringMatching(/^npm install --global @/),
    });
    expect(existsSync(desk.repo.path('ran'))).toBe(false);
  });

  test.for([
    ['refuses its options', 'echo "unknown option" >&2; exit 2', /exited 2:\nunknown option/],
    ['ends without a word', 'echo "{not json"', /exited 0, with nothing on stderr/],
  ] as const)('one that %s is a fault', async ([, script, message], { desk }) => {
    const PATH = await pathWith(desk.root, { [use]: `#!/bin/sh\n${script}\n` });
    await expect(desk.consult({ agent: { use }, env: { PATH } })).rejects.toMatchObject({
      name: 'Fault',
      message: expect.stringMatching(message),
    });
  });

  test.for([{ model: '--help' }, { model: 'a b' }, { effort: 'high"\nx=1' }])(
    '%j is refused',
    async (words, { desk }) => {
      const env = { PATH: await pathWith(desk.root) };
      await expect(desk.consult({ agent: { use, ...words }, env })).rejects.toThrow('not a single word');
    },
  );
});

test('what Codex remarked before it went on working is not its reply', async ({ desk }) => {
  const events = [
    { type: 'item.completed', item: { type: 'agent_message', text: '{"verdict":"sound so far"}' } },
    { type: 'item.completed', item: { type: 'command_execution' } },
    { type: 'turn.completed', usage: { input_tokens: 0, output_tokens: 0 } },
  ];
  const codex = ['#!/bin/sh', ...events.map((event) => `echo '${JSON.stringify(event)}'`)].join('\n');
  const env = { PATH: await pathWith(desk.root, { codex }) };
  expect(await desk.consult({ agent: { use: 'codex' }, env })).toMatchObject({
    invalid: expect.stringContaining('empty'),
    observation: { tokens: 'unavailable' },
  });
});
