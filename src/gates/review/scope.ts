/** Finds the pull request to review, and brings its commits here. */
import { Blocked, Fault, messageOf, Refusal } from '../../domain/errors.ts';
import type { Subject } from '../../domain/subject.ts';
import { clip, oneLine, short } from '../../domain/text.ts';
import type { Git } from '../../services/git/git.ts';
import { Refs } from '../../services/git/refs.ts';
import { connectGitHub, type Pull } from '../../services/github/client.ts';
import type { GitHubRepo } from '../../services/github/remote.ts';
import { gitHubRepoOf } from '../../services/github/repo.ts';

export interface PullRef {
  repo: GitHubRepo;
  number: number;
  url: string;
}

/** All are absent when `verify` runs the gate, which so posts nothing and asks nothing. */
export interface ReviewOptions {
  panel?: string;
  pull?: PullRef;
  /** No pull request was looked for. */
  local?: boolean;
  /** Undefined leaves it to a person. */
  post?: boolean;
  /** What the person should know of how the scope was chosen. */
  notes?: string[];
}

export interface FoundPull extends Pull {
  repo: GitHubRepo;
  remote: string;
}

const PULL = /^(?:#|https?:\/\/[^/]+\/(?<name>[^/]+\/[^/]+)\/pull\/)?(?<digits>[1-9]\d{0,8})(?:[/?#].*)?$/i;

export async function pullNamed(git: Git, given: string): Promise<FoundPull> {
  const { name, digits } = PULL.exec(given.trim())?.groups ?? {};
  if (!digits) throw new Refusal(`"${clip(oneLine(given), 80)}" is not a pull request. Give its number or address.`);
  const forge = await forgeOf(git, await Refs.read(git));
  if (!forge) throw new Refusal('This repository has no remote on GitHub, so no pull requests.', 'plimsoll review');
  const ours = `${forge.repo.owner}/${forge.repo.repo}`;
  if (name && name.toLowerCase() !== ours.toLowerCase())
    throw new Refusal(`That pull request is in ${name}, and this is a clone of ${ours}. Point to its clone with -C.`);
  const pull = await (await connectGitHub(git.env)).getPull(forge.repo, Number(digits));
  if (!pull) throw new Refusal(`${ours} has no pull request ${digits} that this token can see.`);
  return { ...pull, ...forge };
}

/** The branch's open pull request. Someone with no token can still review their own work, and is told so. */
export async function pullOfBranch(git: Git, branch: string): Promise<{ pull?: FoundPull; note?: string }> {
  const refs = await Refs.read(git);
  const forge = await forgeOf(git, refs);
  if (!forge) return {};
  const github = await connectGitHub(git.env).catch((error: unknown) => {
    if (error instanceof Blocked) return error;
    throw error;
  });
  if (github instanceof Blocked) return { note: `No pull request was looked for. ${github.message}` };
  const { owner } = (await gitHubRepoOf(git, refs, refs.pushRemote(branch) ?? forge.remote)) ?? forge.repo;
  const pull = await github.findPull(forge.repo, { owner, branch }).catch((error: unknown) => {
    throw new Fault(`${messageOf(error)}. Try again, or review without GitHub.`, 'plimsoll review --local');
  });
  return { pull: pull && { ...pull, ...forge } };
}

/** GitHub keeps each head, a fork's too, in the base repository. No file, branch or FETCH_HEAD changes here. */
export async function fetchPull(git: Git, pull: FoundPull): Promise<{ commit: string; baseTip: string }> {
  const { remote, number, base, url } = pull;
  const [head, target] = [`refs/plimsoll/pull/${number}`, `refs/remotes/${remote}/${base}`];
  const quietly = [
    '--quiet',
    '--no-tags',
    '--no-prune',
    '--no-write-fetch-head',
    '--no-recurse-submodules',
    '--refmap=',
  ];
  const refspecs = [`+refs/pull/${number}/head:${head}`, `+refs/heads/${base}:${target}`];
  const { code, stderr } = await git.attempt(['fetch', ...quietly, '--', remote, ...refspecs]);
  const [commit, baseTip] = await Promise.all([git.commitOf(head), git.commitOf(target)]);
  if (code === 0 && commit && baseTip) return { commit, baseTip };
  const said = clip(oneLine(stderr.replace(/\/\/[^/@\s]+@/g, '//')), 500);
  throw new Fault(`Could not fetch ${url} from ${remote}: ${said}`);
}

export function nothingToReview({ branch, commit, base }: Subject, pull?: PullRef): Refusal {
  const name = pull?.url ?? branch ?? short(commit);
  return new Refusal(`There is nothing to review: ${name} has no changes against ${base}.`);
}

async function forgeOf(git: Git, refs: Refs): Promise<Pick<FoundPull, 'repo' | 'remote'> | undefined> {
  const remote = refs.trunkRemote;
  const repo = remote === undefined ? undefined : await gitHubRepoOf(git, refs, remote);
  return repo && remote ? { repo, remote } : undefined;
}
