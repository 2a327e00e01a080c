/** The ticket behind a branch: from Linear, from a GitHub issue, or from `--spec`. */
import { setTimeout as sleep } from 'node:timers/promises';
import { parseEnv } from 'node:util';
import type { Section } from '../agents/prompt.ts';
import { Blocked, Transient } from '../domain/errors.ts';
import { gitHubNumber, isTicket } from '../domain/issue.ts';
import type { Flag } from '../domain/result.ts';
import { plain } from '../domain/text.ts';
import { TIERS, type Tier } from '../domain/tier.ts';
import { Refs } from '../services/git/refs.ts';
import { workingFiles } from '../services/git/trees.ts';
import { connectGitHub } from '../services/github/client.ts';
import { gitHubRepoOf } from '../services/github/repo.ts';
import { connectLinear, type Linear } from '../services/linear.ts';
import type { Context } from './context.ts';
import { flag } from './flags.ts';

export interface Ticket {
  title: string;
  body: string;
  labels: string[];
}

export interface Fetched {
  /** Its digest in the artifact store. */
  ticket: string | null;
  tier?: Tier;
  flags: Flag[];
  notes: string[];
}

type Lookup = () => Promise<Ticket | undefined>;

export async function hasTracker(context: Context): Promise<boolean> {
  return (await lookupFor(context)) !== undefined;
}

export async function fetchTicket(context: Context, { spec }: { spec?: string }): Promise<Fetched> {
  const { issue, subject, masker, artifacts } = context;
  const fetched: Fetched = { ticket: null, flags: [], notes: [] };
  const lookup = await lookupFor(context);
  const tracked = await (lookup && briefly(lookup))?.catch(async (error: unknown) => {
    if (!(error instanceof Blocked || error instanceof Transient)) throw error;
    const message = `The tracker could not be read, so ${issue}'s tier is unknown: ${await masker.text(error.message)}`;
    fetched.flags.push(flag('tracker-unreachable', message, subject.commit));
    return undefined;
  });
  if (lookup && !tracked && fetched.flags.length === 0) fetched.notes.push(`The tracker has no issue ${issue}.`);
  if (tracked && spec)
    fetched.flags.push(flag('spec-overrides', `--spec took the place of ${issue}'s own text.`, spec));

  const labelled = tracked?.labels.map((label) =>
    TIERS.find((tier) => label.toLowerCase().replace(/\s/g, '') === `tier:${tier}`),
  );
  const ticket = spec ? { title: '', body: await artifacts.get(spec), labels: [] } : tracked;
  const clean = async (text: string): Promise<string> => masker.text(plain(text));
  const stored =
    ticket && JSON.stringify({ title: await clean(ticket.title), body: await clean(ticket.body), labels: [] });
  return { ...fetched, tier: labelled?.find(Boolean), ticket: stored ? await artifacts.put(stored) : null };
}

export async function readTicket({ artifacts }: Context, digest: string): Promise<Ticket> {
  return JSON.parse(await artifacts.get(digest)) as Ticket;
}

export function ticketSection({ title, body }: Ticket): Section {
  return { title: 'The ticket', text: `${title}\n\n${body}`.trim() };
}

/** The ticket as a section of a prompt, if there is one. */
export async function contractOf(context: Context, digest: string | null): Promise<Section[]> {
  return digest === null ? [] : [ticketSection(await readTicket(context, digest))];
}

/** Undefined unless the issue could be Linear's, and the project or the caller has set Linear up. */
export async function linearFor(context: Context, issue: string): Promise<(() => Linear) | undefined> {
  return isTicket(issue) && gitHubNumber(issue) === undefined ? linearOf(context) : undefined;
}

export async function linearOf({ git, env, governing }: Context): Promise<(() => Linear) | undefined> {
  const { keyVariable = 'LINEAR_API_KEY', ...place } = governing.linear;
  const files = await Promise.all(['.env.local', '.env'].map((file) => workingFiles(git).read(file)));
  const key = [
    ...files.map((text) => (parseEnv(text ?? '') as NodeJS.Dict<string>)[keyVariable]),
    env[keyVariable],
  ].find(Boolean);
  if (!key && !Object.values(place).some(Boolean)) return undefined;
  return () => {
    if (!key) throw new Blocked(`${keyVariable} is not set.`);
    return connectLinear({ key, url: env.LINEAR_API_URL, timeoutMs: 10_000 });
  };
}

/** A tracker that is down must not keep a verdict or a ship waiting for minutes. */
export async function briefly<T>(attempt: () => Promise<T>, pauses = [500, 2000]): Promise<T> {
  try {
    return await attempt();
  } catch (error) {
    const [pause, ...rest] = pauses;
    if (!(error instanceof Transient) || pause === undefined) throw error;
    await sleep(Math.min(error.retryAfterMs ?? pause, 5000));
    return briefly(attempt, rest);
  }
}

async function lookupFor(context: Context): Promise<Lookup | undefined> {
  const { git, env, issue } = context;
  const number = gitHubNumber(issue);
  if (number === undefined) {
    const linear = await linearFor(context, issue);
    return linear && (async () => linear().issue(issue));
  }
  const refs = await Refs.read(git);
  const repo = refs.trunkRemote && (await gitHubRepoOf(git, refs, refs.trunkRemote));
  return repo ? async () => (await connectGitHub(env, { timeoutMs: 10_000 })).getIssue(repo, number) : undefined;
}
