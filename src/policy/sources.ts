import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../domain/errors.ts';
import type { PolicySource, Subject } from '../domain/subject.ts';
import { decodeText } from '../domain/text.ts';
import { sha256 } from '../services/digest.ts';
import { namesIn } from '../services/disk.ts';
import type { Git } from '../services/git/git.ts';
import { blobAt, entriesOf, filesAt } from '../services/git/trees.ts';
import { parsePolicy } from './parse.ts';
import { categoriesFile, filesNamedBy } from './paths.ts';
import { POLICY_FILES, type Policy } from './policy.ts';

/** A policy that was found. One that cannot be read still has a digest, so that `--policy head` can stand in for it. */
export interface Found {
  source: PolicySource;
  policy: Policy | Refusal;
}

export async function policyAt(git: Git, commit: string): Promise<Found | undefined> {
  const file = policyAmong((await entriesOf(git, commit, { recursive: false })).map((entry) => entry.path));
  const blob = file && (await blobAt(git, commit, file));
  if (!file || !blob) return undefined;
  const text = decodeText(blob.bytes);
  const policy = read(file, text);
  const named = policy instanceof Refusal ? [] : filesNamedBy(policy);
  const blobs = await Promise.all(named.map((path) => blobAt(git, commit, path)));
  const digest = sha256([text, ...blobs.flatMap((other) => other?.id ?? [])].join('\0'));
  return { source: { file, blob: blob.id, digest, commit }, policy };
}

/** The checkout's policy, committed or not. Its text goes into git's object store, where a worker finds it. */
export async function policyInCheckout(git: Git): Promise<Found | undefined> {
  const file = policyAmong(await namesIn(git.dir));
  if (!file) return undefined;
  const text = decodeText(await readFile(join(git.dir, file)));
  const blob = await git.text(['hash-object', '-w', '--stdin'], text);
  return { source: { file, blob, digest: sha256(text), commit: null }, policy: read(file, text) };
}

export function usable({ policy }: Found): Policy {
  if (policy instanceof Refusal) throw policy;
  return policy;
}

export interface Rules {
  /** What the gate runs. */
  policy: Policy;
  /** Who may decide, and who is told. A branch's own policy says so only where the trunk's cannot be read. */
  governing: Policy;
}

export async function loadRules(git: Git, { policy, ownPolicy }: Subject): Promise<Rules> {
  const load = async (source: PolicySource): Promise<Found> => ({
    source,
    policy: read(source.file, decodeText(await git.bytes(['cat-file', 'blob', source.blob]))),
  });
  const [trunk, own] = await Promise.all([policy && load(policy), ownPolicy && load(ownPolicy)]);
  const found = own ?? trunk;
  const running = found ? usable(found) : defaultPolicy();
  return { policy: running, governing: trunk && !(trunk.policy instanceof Refusal) ? trunk.policy : running };
}

/** The commit that holds the files that the policy points at. Until the trunk has a policy, that is the branch. */
export function rulesCommit({ policy, ownPolicy, commit, trunkCommit }: Subject): string {
  return policy ? ((ownPolicy ?? policy).commit ?? commit) : trunkCommit;
}

/** The text of the file that arms the security gate, if there is one. */
export function securityCategories(git: Git, subject: Subject, policy: Policy): Promise<string | undefined> {
  return filesAt(git, rulesCommit(subject)).read(categoriesFile(policy));
}

/** What a gate that needs no policy runs under when there is none. */
export function defaultPolicy(): Policy {
  return { ...parsePolicy('plimsoll.yaml', 'checks: [none]'), checks: [] };
}

export function isPolicyFile(path: string): boolean {
  return policyAmong([path]) !== undefined;
}

function policyAmong(names: readonly string[]): string | undefined {
  return POLICY_FILES.flatMap((file) => names.filter((name) => name.toLowerCase() === file))[0];
}

function read(file: string, text: string): Policy | Refusal {
  try {
    return parsePolicy(file, text);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
