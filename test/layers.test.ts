import { rm } from 'node:fs/promises';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from './support/plimsoll.ts';
import { Repo, scratchFolder } from './support/repo.ts';

test('the import check names each import that points the wrong way, and no other', async () => {
  const dir = await scratchFolder();
  onTestFinished(() => rm(dir, { recursive: true }));
  await new Repo(dir).write({
    'domain/a.ts': "import '../services/b.ts'; import 'node:fs';",
    'services/b.ts': "import 'node:os'; import '@temporalio/client';",
    'gates/one/a.ts': "await import('../two/a.ts');",
    'gates/two/a.ts': "import 'zod';",
    'workflows/a.ts': "import type { A } from '../services/b.ts'; import { b } from '../gates/two/a.ts';",
  });
  const { stdout, exitCode } = await execa('node', ['scripts/layers.mjs', dir], { cwd: ROOT, reject: false });
  expect([exitCode, ...stdout.split('\n').sort()]).toEqual([
    1,
    'domain/a.ts imports ../services/b.ts: domain comes before services',
    'domain/a.ts imports node:fs: domain/ does no I/O',
    'gates/one/a.ts imports ../two/a.ts: no gate imports another',
    'gates/two/a.ts imports zod: workflows load only pure code',
    'services/b.ts imports @temporalio/client: this layer does not know Temporal',
  ]);
});
