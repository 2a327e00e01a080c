import type { Git } from './git.ts';

/** A repository's branches and remotes, read once. */
export class Refs {
  private constructor(
    private readonly refs: Map<string, { commit: string; target: string }>,
    private readonly config: Map<string, string>,
  ) {}

  static async read(git: Git): Promise<Refs> {
    const [refs, config] = await Promise.all([
      git.text(['for-each-ref', '--format=%(refname) %(objectname) %(symref)', 'refs/heads', 'refs/remotes']),
      git.fields(['config', '--list', '-z']),
    ]);
    const lines = refs.split('\n').map((line) => line.split(' '));
    return new Refs(
      new Map(lines.map(([name = '', commit = '', target = '']) => [name, { commit, target }])),
      new Map(config.map((entry) => entry.split(/\n(.*)/s, 2) as [string, string])),
    );
  }

  setting(name: string): string | undefined {
    return this.config.get(name);
  }

  get remotes(): string[] {
    return [...this.config.keys()].flatMap((name) => /^remote\.(.+)\.url$/.exec(name)?.[1] ?? []);
  }

  /** Where the trunk lives, and where pull requests go. */
  get trunkRemote(): string | undefined {
    const fetched = [...this.refs.keys()].some((name) => name.startsWith('refs/remotes/upstream/'));
    return this.#firstRemote(
      this.setting('plimsoll.remote'),
      fetched ? 'upstream' : undefined,
      'origin',
      ...this.remotes,
    );
  }

  pushRemote(branch: string): string | undefined {
    const chosen = [this.setting(`branch.${branch}.pushremote`), this.setting('remote.pushdefault')];
    return this.#firstRemote(...chosen, 'origin', this.trunkRemote);
  }

  /** The remote's HEAD, else main or master. */
  get defaultBranch(): string | undefined {
    const heads = [this.trunkRemote, 'origin'].map((remote) =>
      this.refs.get(`refs/remotes/${remote}/HEAD`)?.target.slice(`refs/remotes/${remote}/`.length),
    );
    const names = [...heads, 'main', 'master'].filter((name) => name !== undefined);
    return names.find((name) => this.tracking(name)) ?? names.find((name) => this.local(name));
  }

  local(branch: string): string | undefined {
    return this.refs.get(`refs/heads/${branch}`)?.commit;
  }

  tracking(branch: string, remote = this.trunkRemote): string | undefined {
    return this.refs.get(`refs/remotes/${remote}/${branch}`)?.commit;
  }

  /** A branch's tip: remote-tracking where there is one. */
  tip(branch: string): string | undefined {
    return this.tracking(branch) ?? this.local(branch);
  }

  /** `parent` for `origin/parent` and `refs/heads/parent`. */
  branchNamed(ref: string): string {
    if (this.local(ref)) return ref;
    const name = ref.replace(/^refs\/(heads|remotes)\//, '');
    const remote = this.remotes.find((candidate) => name.startsWith(`${candidate}/`));
    return remote ? name.slice(remote.length + 1) : name;
  }

  #firstRemote(...names: (string | undefined)[]): string | undefined {
    return names.find((name) => name !== undefined && this.remotes.includes(name));
  }
}
