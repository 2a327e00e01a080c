import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join, relative } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import { test as base, expect, onTestFinished, vi } from 'vitest';
import { findTemporal, installedTemporal } from '../../src/engine/binary.ts';
import { findProgram } from '../support/needs.ts';
import { scratchFolder } from '../support/repo.ts';

const ARCHIVE = `temporal_cli_1.7.0_${process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}.tar.gz`;

async function script(path: string, body = 'echo temporal') {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

/** A machine with a few basic tools on PATH and no Temporal, and a release mirror on loopback. */
async function createMachine(dir: string) {
  const bin = join(dir, 'bin');
  await mkdir(bin);
  for (const tool of ['tar', 'gzip', 'mkdir', 'cp', 'sleep']) await symlink(findProgram(tool) ?? tool, join(bin, tool));

  const files = new Map<string, string | Buffer>();
  const mirror = { files, requests: [] as string[], stall: false };
  const server = createServer(({ url = '' }, response) => {
    const name = url.replace('/v1.7.0/', '');
    const file = files.get(name);
    mirror.requests.push(name);
    if (file === undefined) response.writeHead(404).end();
    else if (mirror.stall && name === ARCHIVE) response.write(file.slice(0, 20));
    else response.end(file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  async function publish(body: string) {
    await script(join(dir, 'release/temporal'), body);
    await execa('tar', ['-czf', ARCHIVE, 'temporal'], { cwd: join(dir, 'release') });
    const archive = await readFile(join(dir, 'release', ARCHIVE));
    const digest = createHash('sha256').update(archive).digest('hex');
    files.set(ARCHIVE, archive).set('checksums.txt', `${'0'.repeat(64)}  ${ARCHIVE}.sbom\n${digest}  ${ARCHIVE}\n`);
  }
  await publish('echo from the release');

  const env: NodeJS.ProcessEnv = {
    PATH: bin,
    HOME: dir,
    PLIMSOLL_TEMPORAL_MIRROR: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
  };
  const cache = join(dir, 'the cache');
  const lines: string[] = [];
  const find = () => findTemporal({ env, cache, progress: (line) => lines.push(line) });
  return { dir, bin, env, cache, folder: join(cache, 'temporal-1.7.0'), lines, mirror, server, publish, find };
}
type Machine = Awaited<ReturnType<typeof createMachine>>;

const test = base.extend<{ machine: Machine }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  machine: async ({}, use) => {
    const machine = await createMachine(await scratchFolder());
    await use(machine);
    machine.server.close().closeAllConnections();
    await rm(machine.dir, { recursive: true });
  },
});

/** Stands in for a conda-family installer, and records its arguments. */
async function addInstaller({ dir, bin }: Machine, name: string, first = '') {
  const program = await script(join(dir, 'package/temporal'), `echo from ${name}`);
  const steps = [first, `echo "$@" > "${dir}/arguments"`, 'mkdir -p "$5/bin"', `cp "${program}" "$5/bin"`];
  await script(join(bin, name), steps.join('\n'));
}

/** Returns a function that calls `findTemporal` in a process of its own. */
async function otherProcess({ dir, env, cache }: Machine) {
  const outfile = join(dir, 'find.mjs');
  await build({
    stdin: {
      contents: `import { findTemporal } from '../../src/engine/binary.ts';
        console.log(await findTemporal({ env: process.env, cache: process.argv[2], progress() {} }));`,
      resolveDir: import.meta.dirname,
    },
    banner: { js: `const require = (await import('node:module')).createRequire(import.meta.url);` },
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile,
  });
  return () => {
    const child = execa(process.execPath, [outfile, cache], { env, extendEnv: false, reject: false });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  };
}

const outputOf = async (program: string) => (await execa(program)).stdout;

test('PLIMSOLL_TEMPORAL_BIN comes before the cache, and the cache before PATH', async ({ machine }) => {
  expect(installedTemporal(machine.env, machine.cache)).toBeUndefined();
  const onPath = await script(join(machine.bin, 'temporal'));
  expect(await machine.find()).toBe(onPath);
  const cached = await script(join(machine.folder, 'temporal'));
  expect(await machine.find()).toBe(cached);
  machine.env.PLIMSOLL_TEMPORAL_BIN = await script(join(machine.dir, 'mine'));
  expect(await machine.find()).toBe(machine.env.PLIMSOLL_TEMPORAL_BIN);
  expect(machine.mirror.requests).toEqual([]);
});

test.for(['missing', 'bin', `release/${ARCHIVE}`])('PLIMSOLL_TEMPORAL_BIN=%s is a fault', async (name, { machine }) => {
  await script(join(machine.bin, 'temporal'));
  machine.env.PLIMSOLL_TEMPORAL_BIN = join(machine.dir, name);
  await expect(machine.find()).rejects.toMatchObject({
    name: 'Fault',
    message: expect.stringContaining(`${name}, which is not an executable file`),
  });
});

test('a relative entry of PATH supplies nothing', async ({ machine }) => {
  await script(join(machine.bin, 'temporal'));
  expect(installedTemporal({ PATH: relative('.', machine.bin) }, machine.cache)).toBeUndefined();
});

test('an installer on PATH is asked for conda-forge alone, and a slow one shows progress', async ({ machine }) => {
  await addInstaller(machine, 'micromamba', 'sleep 4');
  expect(await outputOf(await machine.find())).toBe('from micromamba');
  expect(await readFile(join(machine.dir, 'arguments'), 'utf8')).toContain(
    '--override-channels --channel conda-forge temporalio-cli=1.7.0',
  );
  expect(machine.lines.slice(0, 2)).toEqual([
    'Installing Temporal CLI 1.7.0 from conda-forge, with micromamba',
    expect.stringMatching(/^Still installing/),
  ]);
  expect(machine.mirror.requests).toEqual([]);
});

test('the release archive serves when the installers fail', async ({ machine }) => {
  await addInstaller(machine, 'conda', 'exit 1');
  expect(await outputOf(await machine.find())).toBe('from the release');
  expect(await readdir(machine.folder)).toEqual(['temporal']);
});

test.for<[string, (machine: Machine) => unknown]>([
  ['but checksums.txt says', ({ mirror }) => mirror.files.set(ARCHIVE, 'something else')],
  ['checksums.txt does not list it', ({ mirror }) => mirror.files.set('checksums.txt', '<html>')],
  ['could not download checksums.txt: HTTP 404', ({ mirror }) => mirror.files.delete('checksums.txt')],
  ['wrong libc', ({ publish }) => publish('echo wrong libc >&2; exit 1')],
  ['tar, which unpacks it, is not on PATH', ({ bin }) => rm(join(bin, 'tar'))],
])('nothing is installed, and the fault says: %s', async ([words, spoil], { machine }) => {
  await spoil(machine);
  await expect(machine.find()).rejects.toMatchObject({ name: 'Fault', message: expect.stringContaining(words) });
  expect(await readdir(machine.folder)).toEqual([]);
});

test('with no way to get it, the fault lists each attempt with its cure', async ({ machine }) => {
  await addInstaller(machine, 'mamba', 'echo no route >&2; exit 1');
  machine.server.close();
  const fault = await machine.find().catch((error) => error);
  expect(fault.message.split('\n').slice(1)).toEqual([
    expect.stringContaining('PLIMSOLL_TEMPORAL_BIN: not set. Set it'),
    expect.stringContaining('the cache: there is no'),
    expect.stringContaining('PATH: no temporal is on it. Install'),
    expect.stringContaining('with mamba: no route. Check'),
    expect.stringMatching(/ECONNREFUSED.*PLIMSOLL_TEMPORAL_MIRROR/),
  ]);
});

test('a cache that cannot be made is a fault that names PLIMSOLL_CACHE', async ({ machine }) => {
  await writeFile(machine.cache, '');
  await expect(machine.find()).rejects.toThrow('PLIMSOLL_CACHE');
});

test('racing processes install once', async ({ machine }) => {
  await machine.publish('sleep 1');
  const start = await otherProcess(machine);
  const results = await Promise.all([start(), start(), start(), start()]);
  expect(results.map(({ stdout }) => stdout)).toEqual(Array(4).fill(join(machine.folder, 'temporal')));
  expect(machine.mirror.requests).toEqual(['checksums.txt', ARCHIVE]);
});

test('a killed install leaves no binary, and the next one clears up after it', async ({ machine }) => {
  machine.mirror.stall = true;
  const start = await otherProcess(machine);
  const child = start();
  await vi.waitUntil(() => machine.mirror.requests.includes(ARCHIVE), 60_000);
  child.kill('SIGKILL');
  await child;
  expect(installedTemporal(machine.env, machine.cache)).toBeUndefined();

  machine.mirror.stall = false;
  expect(await outputOf(await machine.find())).toBe('from the release');
  expect(await readdir(machine.folder)).toEqual(['temporal']);
});
