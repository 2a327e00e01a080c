/** The built CLI against a real engine: one engine for each of vitest's workers, and a new repository for each test. */

import { existsSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { test as base, expect } from 'vitest';
import { stringify } from 'yaml';
import { EXIT_CODES, type Result } from '../../src/domain/result.ts';
import { installedTemporal } from '../../src/engine/binary.ts';
import { cacheDir } from '../../src/services/home.ts';
import { startGitHub } from './github.ts';

import { cleanEnvironment, type Files, Repo, scratchFolder } from './repo.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/plimsoll.js');
export const TEMPORAL = installedTemporal(process.env, cacheDir(process.env)) ?? 'temporal';

type Env = Record<string, string | undefined>;
// biome-ignore lint/suspicious/noExplicitAny: tests look into each gate's detail
export type Output = Result & { detail: Record<string, any> };

export type Cli = ReturnType<typeof cli>;

/** Calling it runs a command with `--json`, and checks that stdout is one object whose status matches the exit code. */
export function cli(cwd: string, env: Env, program = CLI) {
  const spawn = (...args: string[]) =>
    execa(process.execPath, [program, ...args], {
      cwd,
      env,
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
      all: true,
    });
  const json = async (...args: string[]) => {
    const { stdout, stderr, exitCode } = await spawn(...args, '--json');
    expect(stdout, stderr).toMatch(/^\{/);
    const result: Output = JSON.parse(stdout);
    expect(exitCode, stdout).toBe(EXIT_CODES[result.status]);
    return result;
  };
  return Object.assign(json, {
    cwd,
    env,
    spawn,
    with: (more: Env) => cli(cwd, { ...env, ...more }, program),
    in: (dir: string) => cli(dir, env, program),
    approve: (...args: string[]) => json('approve', '--unattended', '--reason', 'looked at it', ...args),
    /** Temporal's own CLI, against this engine's server. */
    async temporal(...args: string[]) {
      const { address } = (await json('engine', 'status')).detail;
      return (await execa(TEMPORAL, [...args, '--address', address], { env, extendEnv: false })).stdout;
    },
  });
}

/** A scratch HOME, whose engine is stopped afterwards. */
export async function withMachine(use: (plimsoll: Cli) => Promise<void>) {
  const dir = await scratchFolder();
  const plimsoll = cli(dir, {
    ...cleanEnvironment(dir),
    PLIMSOLL_HOME: join(dir, 'state'),
    PLIMSOLL_TEMPORAL_BIN: TEMPORAL,
  });
  await use(plimsoll);
  if (process.env.PLIMSOLL_RECORD_HISTORIES) await (await import('./histories.ts')).recordHistories(plimsoll);
  await plimsoll('engine', 'stop');
  await rm(dir, { recursive: true, force: true, maxRetries: 3 });
}

export function policy(content: object): Files {
  return { 'plimsoll.yaml': stringify(content) };
}

/** A repository with a bare `origin`, on the branch `oak-1-work`. */
export class Project extends Repo {
  origin!: Repo;

  /** Puts a policy and some files on the trunk, and a change on the branch. Returns the branch's commit. */
  async begin(
    rules: object | undefined,
    { base = {}, head = { 'change.txt': 'change\n' } }: { base?: Files; head?: Files } = {},
  ) {
    await this.onTrunk({ ...(rules && policy(rules)), ...base });
    await this.git('merge', '--quiet', '--ff-only', 'main');
    return this.commit(head);
  }

  async onTrunk(files: Files) {
    await this.git('switch', '--quiet', 'main');
    await this.commit(files);
    await this.git('push', '--quiet', 'origin', 'main');
    await this.git('switch', '--quiet', '-');
  }

  /** The commit that the remote has for a branch. */
  async pushed(branch = 'oak-1-work') {
    return (await this.origin.git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`)) || undefined;
  }
}

export async function createProject(dir: string) {
  await Repo.create(dir, { 'README.md': 'A project.\n' });
  const project = new Project(dir);
  project.origin = await project.addRemote();
  await project.git('switch', '--quiet', '--create', 'oak-1-work');
  return project;
}

/** A folder outside the repository, in `$OUT`, where checks leave traces and wait for files. */
export class Outside {
  constructor(readonly dir: string) {}

  path(name: string) {
    return join(this.dir, name);
  }

  lines(name: string) {
    return existsSync(this.path(name)) ? readFileSync(this.path(name), 'utf8').split('\n').filter(Boolean) : [];
  }

  async appears(name: string, lines = 1) {
    await expect.poll(() => this.lines(name).length).toBeGreaterThanOrEqual(lines);
  }

  touch(name: string) {
    return new Repo(this.dir).write({ [name]: 'x\n' });
  }
}

/** Shell text: notes that it ran, with its process id, in `$OUT/name`. */
export const mark = (name: string) => `echo $$ >> "$OUT/${name}"`;
/** Shell text: waits until the test touches `$OUT/name`. */
export const waitFor = (name: string) => `until [ -e "$OUT/${name}" ]; do sleep 0.05; done`;

export const test = base.extend<{
  machine: Cli;
  out: Outside;
  repo: Project;
  plimsoll: Cli;
  github: Awaited<ReturnType<typeof startGitHub>>;
}>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  machine: [({}, use) => withMachine(use), { scope: 'worker' }],
  // biome-ignore lint/correctness/noEmptyPattern: as above
  async out({}, use) {
    const dir = await scratchFolder();
    await use(new Outside(dir));
    await rm(dir, { recursive: true, force: true, maxRetries: 3 });
  },
  async repo({ out }, use) {
    await use(await createProject(out.path('project')));
  },
  async plimsoll({ machine, repo, out }, use) {
    await use(machine.in(repo.dir).with({ OUT: out.dir }));
  },
  /** Makes `origin` a repository on the fake GitHub, and gives `plimsoll` its token. */
  async github({ repo, plimsoll }, use) {
    const github = await startGitHub({ token: 'dummy-forge-token', repos: { 'acme/shop': repo.origin.dir } });
    await repo.git('remote', 'set-url', 'origin', 'https://github.com/acme/shop.git');
    await repo.git('config', `url.${repo.origin.dir}.insteadOf`, 'https://github.com/acme/shop.git');
    Object.assign(plimsoll.env, { GITHUB_API_URL: github.url, GITHUB_TOKEN: github.token });
    await use(github);
    await github.close();
  },
});

export const statuses = ({ steps }: Result) => Object.fromEntries(steps.map(({ name, status }) => [name, status]));
export const kinds = ({ flags }: Result) => flags.map(({ kind }) => kind);
export const step = ({ steps }: Result, name: string) => steps.find((candidate) => candidate.name === name);
