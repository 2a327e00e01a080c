import { cp, mkdir, readdir, readFile, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { test } from './support/engine.ts';
import { cli, ROOT } from './support/plimsoll.ts';

test('the tarball, beside only its production dependencies, verifies a branch', async ({ repo, plimsoll, out }) => {
  // Packing builds, and other tests are using this checkout's build.
  const source = out.path('source');
  const names = (await readdir(ROOT)).filter((name) => !['.git', 'dist', 'node_modules', 'test'].includes(name));
  for (const name of names) await cp(join(ROOT, name), join(source, name), { recursive: true });
  await symlink(join(ROOT, 'node_modules'), join(source, 'node_modules'));
  const { stdout } = await execa('npm', ['pack', '--silent', '--pack-destination', out.dir], { cwd: source });
  await execa('tar', ['-xzf', stdout], { cwd: out.dir });

  // Linked, so that this needs no network. The package can import what it declares, and nothing else.
  const installed = out.path('package');
  const { bin, dependencies } = JSON.parse(await readFile(join(installed, 'package.json'), 'utf8'));
  for (const name of Object.keys(dependencies)) {
    const link = join(installed, 'node_modules', name);
    await mkdir(dirname(link), { recursive: true });
    await symlink(join(ROOT, 'node_modules', name), link);
  }

  const commit = await repo.begin({ checks: ['true'] });
  const packed = cli(repo.dir, plimsoll.env, join(installed, bin.plimsoll));
  expect(await packed('verify', '--auto-ship')).toMatchObject({ status: 'pass', commit });
  expect(await repo.pushed()).toBe(commit);
  const { steps, hold } = await packed('eval', '--agent', 'handoff');
  expect([steps.length, hold?.request?.prompt]).toEqual([40, expect.stringContaining('chunks.mjs')]);
});

test('the example shows a failure, the fix, a hold and the ship, and leaves nothing behind', async ({
  plimsoll,
  out,
}) => {
  const demo = cli(out.dir, { ...plimsoll.env, TMPDIR: out.dir }, join(ROOT, 'scripts/demo.mjs'));
  const { all, exitCode } = await demo.spawn();
  expect(exitCode, all).toBe(0);
  expect(all).toMatch(/^FAIL .*^PASS .*^HELD .*^PASS Pushed .*verified commit: [0-9a-f]{40}/ms);
  expect((await readdir(out.dir)).filter((name) => name.startsWith('plimsoll-'))).toEqual([]);
});
