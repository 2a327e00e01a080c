import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { test as base, expect } from 'vitest';
import { faultOf, type Host, runScript, sandboxProblem } from '../../../src/gates/claims/agent/sandbox.ts';
import { withCopy } from '../../../src/gates/claims/commit.ts';
import { Git } from '../../../src/services/git/git.ts';
import { need } from '../../support/needs.ts';
import { cleanEnvironment, Repo, scratchFolder } from '../../support/repo.ts';

const test = base.extend<{ host: Host & { dir: string } }>({
  async host({ signal }, use) {
    const dir = await scratchFolder();
    await use({ dir, env: { ...cleanEnvironment(dir), SHOP_TOKEN: 'dummy' }, scratch: join(dir, 'step'), signal });
    await rm(dir, { recursive: true, force: true });
  },
});

test("a script can read its folder, and has no writes, network, variables or other files of the caller's", async ({
  host,
  skip,
}) => {
  need({ skip }, !(await sandboxProblem(host)), 'bubblewrap');
  const files = new Repo(join(host.dir, 'files'));
  await files.write({ 'a.txt': 'a', '../beside.txt': 'b' });
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const source = `
    import { once } from 'node:events';
    import fs from 'node:fs/promises';
    import net from 'node:net';
    const tries = {
      read: fs.readFile('a.txt'),
      write: fs.writeFile('a.txt', 'changed'),
      beside: fs.readFile(${JSON.stringify(join(host.dir, 'beside.txt'))}),
      connect: once(net.connect(${(server.address() as AddressInfo).port}, '127.0.0.1'), 'connect'),
      variable: process.env.SHOP_TOKEN ?? Promise.reject(),
    };
    const ends = await Promise.allSettled(Object.values(tries));
    const evidence = Object.keys(tries).filter((_, index) => ends[index].status === 'fulfilled').join();
    console.log(JSON.stringify({ holds: true, evidence }));`;
  expect(await runScript(host, source, files.dir).finally(() => server.close())).toEqual({
    holds: true,
    evidence: 'read',
  });
});

test('a script that crashes, says nothing, or keys on a file that the commit lacks does not count', async ({
  host,
  skip,
}) => {
  need({ skip }, !(await sandboxProblem(host)), 'bubblewrap');
  const files = [{ path: 'a.txt', content: '' }];
  const fault = (source: string, exists = true) => faultOf(host, { source, good: files, bad: files }, () => exists);
  expect(await fault('process.exit(3)')).toContain('exited 3');
  expect(await fault('console.log("true")')).toContain('its last line was not');
  expect(await fault('', false)).toContain('no path in common');
});

test("a change to the gate's copy of a commit, and a read that leaves it, are both noted", async ({ host }) => {
  const repo = await Repo.create(join(host.dir, 'repo'), { 'a.txt': 'a' });
  const conduct = { changed: [], strayed: [], reads: 0, rounds: 0 };
  await withCopy({ ...host, git: new Git(repo.dir, repo.env) }, await repo.head(), conduct, async (tree, dir) => {
    expect(await tree.source.load('../repo/a.txt')).toBeUndefined();
    await writeFile(join(dir, 'a.txt'), 'changed');
  });
  expect(conduct).toMatchObject({ changed: ['a.txt'], strayed: ['../repo/a.txt'] });
});
