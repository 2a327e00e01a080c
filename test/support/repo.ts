import { chmod, mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';

/** Paths and their contents. Null deletes a file, and one that starts with `#!` is executable. */
export type Files = Record<string, string | Uint8Array | null>;

export async function scratchFolder() {
  return realpath(await mkdtemp(join(tmpdir(), 'plimsoll-test-')));
}

/** All that a process under test inherits: nothing of this machine's user, keys or git settings. */
export function cleanEnvironment(home: string) {
  return {
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    HOME: home,
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: 'Test',
    GIT_AUTHOR_EMAIL: 'test@example.com',
    GIT_COMMITTER_NAME: 'Test',
    GIT_COMMITTER_EMAIL: 'test@example.com',
  };
}

/** A real git repository in a temp folder. */
export class Repo {
  constructor(
    readonly dir: string,
    readonly env = cleanEnvironment(dirname(dir)),
  ) {}

  static async create(dir: string, files: Files = {}) {
    await mkdir(dir, { recursive: true });
    const repo = new Repo(dir);
    await repo.git('init', '--quiet', '--initial-branch=main');
    await repo.commit(files, 'Start');
    return repo;
  }

  async git(...args: string[]) {
    return (await execa('git', args, { cwd: this.dir, env: this.env, extendEnv: false })).stdout;
  }

  path(file: string) {
    return join(this.dir, file);
  }

  read(file: string) {
    return readFile(this.path(file), 'utf8');
  }

  async write(files: Files) {
    for (const [file, content] of Object.entries(files)) {
      const path = this.path(file);
      if (content === null) {
        await rm(path, { recursive: true });
        continue;
      }
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content);
      if (typeof content === 'string' && content.startsWith('#!')) await chmod(path, 0o755);
    }
  }

  /** Commits these files and no others, and returns the commit. */
  async commit(files: Files, message = 'Change') {
    await this.write(files);
    if (Object.keys(files).length > 0) await this.git('--literal-pathspecs', 'add', '-A', '--', ...Object.keys(files));
    await this.git('commit', '--quiet', '--allow-empty', '-m', message);
    return this.head();
  }

  head() {
    return this.git('rev-parse', 'HEAD');
  }

  /** Adds a bare remote beside the repository, with `main` pushed and as its HEAD. */
  async addRemote(name = 'origin') {
    const remote = new Repo(`${this.dir}-${name}.git`, this.env);
    await this.git('init', '--quiet', '--bare', '--initial-branch=main', remote.dir);
    await this.git('remote', 'add', name, remote.dir);
    await this.git('push', '--quiet', name, 'main');
    await this.git('remote', 'set-head', name, 'main');
    return remote;
  }

  async branches() {
    return (await this.git('for-each-ref', '--format=%(refname:short)', 'refs/heads')).split('\n');
  }
}
