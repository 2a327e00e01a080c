/** The steps behind every use of an agent: who plays the role, one launch, and the checking of its reply. */
import { delimiter, dirname, isAbsolute } from 'node:path';
import * as z from 'zod';
import { withComplaints } from '../agents/prompt.ts';

import { familyOf, launch } from '../agents/transports/index.ts';
import { parseReply } from '../agents/transports/reply.ts';
import { type AgentCall, type Budget, type Observation, type TransportName, UNAVAILABLE } from '../domain/agent.ts';
import { Fault } from '../domain/errors.ts';
import type { Environment } from '../domain/files.ts';
import type { RoleName } from '../domain/gates.ts';
import type { Question } from '../domain/hold.ts';
import type { Flag } from '../domain/result.ts';
import { clip, oneLine, plain, some } from '../domain/text.ts';
import { budgetOf, type Casting, castFor, roleSetting, userAgents, userConfigFile } from '../policy/casting.ts';
import { rulesCommit } from '../policy/sources.ts';
import { isInside, remove } from '../services/disk.ts';
import { snapshot, watchFolder } from '../services/workspace/snapshot.ts';
import { anchorsOf, type Brief, turnedTo } from './briefs.ts';
import type { Context } from './context.ts';
import { flag } from './flags.ts';
import { roles } from './roles.ts';

const MOST_COMPLAINTS = 20;

const CREDENTIALS =
  /^((GH|GITHUB|GITLAB|GITEA|BITBUCKET|LINEAR|JIRA)_(\w+_)?(TOKEN|KEY|PAT|PASSWORD)|CI_JOB_TOKEN|ACTIONS_\w+_TOKEN)$/;
const GIT_ACCESS = /^(SSH_AUTH_SOCK|GIT_ASKPASS|GIT_CONFIG_(COUNT|KEY_\d+|VALUE_\d+))$/;

export interface Cast {
  /** Null if nobody has named an agent for the role. */
  use: TransportName | null;
  budget: Budget;
  flags: Flag[];
}

export interface Request {
  brief: string;
  /** What the validator said of the first reply. */
  complaints: string[];
}

export interface Attempt {
  call: AgentCall;
  complaints: string[];
  limitedUntil?: string;
}

export async function cast(context: Context, role: RoleName): Promise<Cast> {
  const casting = await castingOf(context, role);
  const { agent, overrides } = casting ?? {};
  const message = `--agent ${agent?.use} took the ${role} role, which the policy gives to ${overrides}.`;
  const flags = overrides ? [flag('agent-overridden', message, role, agent?.use, context.subject.commit)] : [];
  return { use: agent?.use ?? null, budget: budgetOf(context.policy), flags };
}

export async function launchAgent(context: Context, request: Request): Promise<Attempt> {
  const { git, subject, signal, scratch } = context;
  const brief = await readBrief(context, request.brief);
  const casting = await castingOf(context, brief.role);
  if (!casting) throw new Fault(`No agent is configured for ${brief.role} any more.`);
  const [workdir, rules] = [`${scratch}.commit`, `${scratch}.trunk`];
  try {
    await snapshot(git, brief.about.commit, workdir);
    // A script's relative path means a file beside whatever named it, and never one of the commit under review.
    const cwd = casting.fromPolicy
      ? await snapshot(git, rulesCommit(subject), rules)
      : dirname(userConfigFile(context.env));
    const changes = await watchFolder(workdir);
    const asked = {
      role: brief.role,
      prompt: withComplaints(brief.prompt, request.complaints),
      schema: schemaOf(brief.role),
    };
    const launched = await launch({
      ...asked,
      workdir,
      cwd,
      agent: casting.agent,
      env: agentEnvironment(context),
      signal,
      scratch,
    });
    const changed = await changes();
    const answer = changed.length > 0 ? { invalid: `You changed ${some(changed)}. A reviewer only reads.` } : launched;
    return await vet(context, request.brief, launched.observation, answer);
  } finally {
    await Promise.all([remove(workdir), remove(rules)]);
  }
}

/** The request as a person or their agent gets it. Its copy of the commit stays until the run closes. */
export async function prepareHandoff(context: Context, request: Request): Promise<NonNullable<Question['handoff']>> {
  const { git, artifacts, scratch } = context;
  const { role, prompt, about } = await readBrief(context, request.brief);
  return {
    role,
    prompt: await artifacts.put(withComplaints(prompt, request.complaints)),
    schema: await artifacts.put(JSON.stringify(schemaOf(role))),
    workdir: await snapshot(git, about.commit, `${scratch}.commit`),
  };
}

export async function receiveHandoff(
  context: Context,
  answer: { brief: string; reply: string; since: string },
): Promise<Attempt> {
  const unseen = {
    id: UNAVAILABLE,
    model: UNAVAILABLE,
    family: UNAVAILABLE,
    tokens: UNAVAILABLE,
    costUsd: UNAVAILABLE,
  } as const;
  const observation: Observation = {
    transport: 'handoff',
    ...unseen,
    launchedAt: answer.since,
    completedAt: new Date().toISOString(),
  };
  return vet(context, answer.brief, observation, parseReply(await context.artifacts.get(answer.reply)));
}

/** What a valid reply's origin means for the verdict. Throws if the policy rules that origin out. */
export async function vouchFor({ subject, policy }: Context, { role, transport, family }: AgentCall): Promise<Flag[]> {
  const name = role as RoleName;
  if (transport === 'handoff') {
    const message = `The ${role} reply was handed in, and its author is unobserved: it may be the change's own.`;
    return [flag('handoff', message, role, subject.commit)];
  }
  if (!roleSetting(name, 'independent', policy)) return [];
  const known = familyOf(policy.implementer ?? '');
  const implementer = known === UNAVAILABLE ? policy.implementer?.toLowerCase() : known;
  if (family === implementer) {
    throw new Fault(
      `the policy demands another model family than the implementer's, and this reply came from ${family}`,
    );
  }
  if (implementer && family !== UNAVAILABLE) return [];
  const gap = implementer ? "the agent's was not observed" : 'the policy names no `implementer`';
  return [
    flag(
      'family-unobserved',
      `The ${role} role must differ from the implementer in model family, and ${gap}.`,
      role,
      subject.commit,
    ),
  ];
}

async function vet(
  context: Context,
  digest: string,
  observation: Observation,
  answer: { reply: unknown } | { invalid: string } | { limitedUntil: string },
): Promise<Attempt> {
  const { masker, artifacts } = context;
  const { role: name, facts, about } = await readBrief(context, digest);
  const call = { ...observation, role: name, brief: digest };
  if ('limitedUntil' in answer)
    return { call: { ...call, status: 'limited' }, complaints: [], limitedUntil: answer.limitedUntil };

  const role = roles[name];
  const parsed = 'reply' in answer ? role.reply.safeParse(await masked(answer.reply, context)) : undefined;
  const found = parsed?.success
    ? await role.validate(parsed.data, facts, anchorsOf(turnedTo(context, about)))
    : (parsed?.error.issues.map(({ path, message }) => `${path.join('.') || 'the reply'}: ${message}`) ?? [
        (answer as { invalid: string }).invalid,
      ]);
  const complaints = await Promise.all(
    found.slice(0, MOST_COMPLAINTS).map(async (text) => clip(oneLine(await masker.text(text)), 500)),
  );
  if (complaints.length > 0) return { call: { ...call, status: 'invalid' }, complaints };
  return { call: { ...call, status: 'valid', reply: await artifacts.put(JSON.stringify(parsed?.data)) }, complaints };
}

/** Every string in a reply, however deep, without secrets or escapes. Nesting that no schema has is cut off. */
async function masked(value: unknown, context: Context, depth = 0): Promise<unknown> {
  if (typeof value === 'string') return context.masker.text(plain(value));
  if (typeof value !== 'object' || value === null || depth > 12) return depth > 12 ? null : value;
  const entries: [string, unknown][] = [];
  for (const [key, inner] of Object.entries(value)) entries.push([key, await masked(inner, context, depth + 1)]);
  return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
}

async function castingOf({ policy, env, agent }: Context, role: RoleName): Promise<Casting | undefined> {
  return castFor(role, policy.agents, await userAgents(env), agent);
}

async function readBrief({ artifacts }: Context, digest: string): Promise<Brief> {
  return JSON.parse(await artifacts.get(digest)) as Brief;
}

function schemaOf(role: RoleName): Record<string, unknown> {
  return z.toJSONSchema(roles[role].reply, { target: 'draft-7' });
}

/** No token for a forge or a tracker, under any name, and no program from the checkout. */
function agentEnvironment({ env, checkout, policy }: Context): Environment {
  const isCredential = (name: string): boolean => CREDENTIALS.test(name) || name === policy.linear.keyVariable;
  const tokens = Object.entries(env).flatMap(([name, value]) => (isCredential(name) && value.length >= 8 ? value : []));
  const kept = Object.entries(env).filter(
    ([name, value]) => !isCredential(name) && !GIT_ACCESS.test(name) && !tokens.some((token) => value.includes(token)),
  );
  const folders = (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isInside(folder, checkout));
  return { ...Object.fromEntries(kept), PATH: folders.join(delimiter) };
}
