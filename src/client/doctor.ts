import { messageOf, Refusal, Stop } from '../domain/errors.ts';
import { ROLES, type RoleName } from '../domain/gates.ts';
import type { Outcome, Step } from '../domain/result.ts';
import { simpleCommands } from '../domain/shell.ts';
import { count, some } from '../domain/text.ts';
import { versionOf } from '../engine/database.ts';
import { untaggedSkills } from '../gates/formal/provider.ts';
import { castFor, userAgents } from '../policy/casting.ts';
import type { Policy } from '../policy/policy.ts';
import { usable } from '../policy/sources.ts';
import { findTrunk } from '../policy/trunk.ts';
import { Refs } from '../services/git/refs.ts';
import { workingFiles } from '../services/git/trees.ts';
import { gitHubRepoOf } from '../services/github/repo.ts';
import { capture } from '../services/process/capture.ts';
import { findOnPath } from '../services/process/programs.ts';
import type { Session } from './session.ts';

/** `git cat-file --batch -z` came with this version. */
const OLDEST_GIT = '2.38';

export interface Diagnosis {
  steps: Step[];
  notes: string[];
  /** The cure for the first thing that is wrong, where there is a command for it. */
  next?: string;
}

/** What was found, in words, or an outcome that is no pass. */
type Probe = () => Promise<string | Outcome>;

/** Tries each thing that a run depends on, and changes nothing in the repository. */
export async function diagnose(session: Session): Promise<Diagnosis> {
  const diagnosis: Diagnosis = { steps: [], notes: [] };
  const probe = async (name: string, attempt: Probe): Promise<void> => {
    const found = await attempt().catch((error: unknown): Outcome => {
      if (error instanceof Stop) diagnosis.next ??= error.next;
      return { status: 'fail', reason: messageOf(error) };
    });
    const { status, reason } = typeof found === 'string' ? ({ status: 'pass', reason: found } as const) : found;
    diagnosis.steps.push({ name, kind: 'action', status, reason, reused: false });
  };
  await probe('git', () => gitVersion(session));
  await probe('bash', async () => `version ${await output(session, 'bash', '-c', 'echo "$BASH_VERSION"')}`);
  await probe('engine', () => engine(session));

  const git = await session.checkout().then(
    (checkout) => checkout.git,
    () => undefined,
  );
  let policy: Policy | undefined;
  await probe('policy', async () => {
    if (!git) return { status: 'skipped', reason: 'this is not a git repository' };
    const { name, found } = await findTrunk(git, await Refs.read(git));
    if (!found) return { status: 'skipped', reason: 'there is none yet; `plimsoll init` proposes one' };
    policy = usable(found);
    diagnosis.notes.push(...policy.warnings);
    const where = found.source.commit ? `on ${name}` : `in the checkout, not yet on ${name}`;
    return `${found.source.file} ${where}, with ${count(policy.checks.length, 'check')}`;
  });
  if (policy) await probe('commands', () => commands(session, policy as Policy));
  if (git) diagnosis.notes.push(...(await untaggedSkills(workingFiles(git))));
  await probe('agents', () => agents(session, policy));
  if (git) await probe('GitHub', () => gitHub(session));
  return diagnosis;
}

async function output({ cwd, env }: Session, program: string, ...args: string[]): Promise<string> {
  return (await capture(program, args, { cwd, env, timeout: 30_000 })).stdout.toString().trim();
}

async function gitVersion(session: Session): Promise<string> {
  const version = /[\d.]+/.exec(await output(session, 'git', '--version'))?.[0] ?? '';
  if (version.localeCompare(OLDEST_GIT, 'en', { numeric: true }) >= 0) return `version ${version}`;
  throw new Refusal(`git ${version} is too old. Install ${OLDEST_GIT} or later.`);
}

async function engine(session: Session): Promise<string> {
  await session.temporal();
  const { address } = await session.engine.status();
  const { binary } = session.engine;
  return `running against ${address}${binary ? `, ${await versionOf(binary, session.home.dir)}` : ''}; state in ${session.home.dir}`;
}

/** Only each command's first word: what follows may run in another folder, or on a PATH that it has set. */
async function commands(session: Session, { setup, checks, teardown }: Policy): Promise<string> {
  const runs = [...setup, ...checks.filter(({ env }) => !env.PATH).map(({ run }) => run), ...teardown];
  const programs = new Set(
    runs.flatMap((run) => simpleCommands(run)[0]?.[0] ?? []).filter((word) => /^\w[\w.+-]*$/.test(word)),
  );
  const missing = await output(
    session,
    'bash',
    '-c',
    'for p; do command -v "$p" >/dev/null || echo "$p"; done',
    '-',
    ...programs,
  );
  if (missing) throw new Refusal(`Not on PATH: ${some(missing.split('\n'))}. Install what the policy runs.`);
  return programs.size > 0 ? `found ${some([...programs])}` : "all are the project's own scripts";
}

/** The agent programs on PATH. Being there does not put one to use. */
export function installedAgents({ env }: Session): string[] {
  return ['claude', 'codex'].filter((name) => findOnPath(name, env));
}

/** Spends nothing: no model is called. */
async function agents(session: Session, policy: Policy | undefined): Promise<string | Outcome> {
  const [user, installed] = [await userAgents(session.env), installedAgents(session)];
  const cast = (Object.keys(ROLES) as RoleName[]).flatMap((role) => {
    const agent = castFor(role, policy?.agents ?? {}, user)?.agent;
    return agent ? { role, ...agent } : [];
  });
  const here = `installed: ${installed.join(', ') || 'neither claude nor codex'}`;
  if (cast.length === 0) return { status: 'skipped', reason: `none is configured; ${here}` };
  for (const { role, use, run, url, provider, keyVariable } of cast) {
    const anthropic = use === 'api' && (provider ? provider === 'anthropic' : !url);
    const key = keyVariable ?? (anthropic ? 'ANTHROPIC_API_KEY' : undefined);
    if ((use === 'claude' || use === 'codex') && !installed.includes(use))
      throw new Refusal(`${role} uses ${use}, which is not on PATH. Install it.`);
    if (use === 'command' && !run) throw new Refusal(`${role} uses a command, and has no \`run\`. Give it one.`);
    if (key && !session.env[key]) throw new Refusal(`${role} needs a key in ${key}, which is not set.`);
  }
  return `${[...new Set(cast.map(({ use }) => use))].join(' and ')} in use; ${here}`;
}

async function gitHub(session: Session): Promise<string | Outcome> {
  const { git } = await session.checkout();
  const refs = await Refs.read(git);
  const repo = refs.trunkRemote && (await gitHubRepoOf(git, refs, refs.trunkRemote));
  if (!repo) return { status: 'skipped', reason: 'no remote is on GitHub, so ship only pushes' };
  const { connectGitHub } = await import('../services/github/client.ts');
  await (await connectGitHub(session.env)).findPull(repo, { owner: repo.owner, branch: refs.defaultBranch ?? 'main' });
  return `the token can read the pull requests of ${repo.owner}/${repo.repo}`;
}
