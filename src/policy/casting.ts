import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { familyOf } from '../agents/transports/family.ts';
import { type Agent, type Budget, type TransportName, UNAVAILABLE } from '../domain/agent.ts';
import { parseDuration } from '../domain/duration.ts';
import type { Environment } from '../domain/files.ts';
import { ROLES, type RoleName } from '../domain/gates.ts';
import { decodeText } from '../domain/text.ts';
import { unlessMissing } from '../services/disk.ts';
import { xdg } from '../services/home.ts';
import type { Policy } from './policy.ts';
import { agentsSchema, type WrittenAgent } from './schema.ts';
import { validate } from './validate.ts';
import { readYaml } from './yaml.ts';

type Agents = Policy['agents'];

const DEFAULT_TIMEOUT_MS = 15 * 60_000;
const configSchema = z.strictObject({ agents: agentsSchema });

export interface Casting {
  agent: Agent;
  /** Whether its `run` is the policy's, and so means the trunk's files. */
  fromPolicy: boolean;
  /** The transport that the policy names, where `--agent` put another in its place. */
  overrides?: TransportName;
}

export function userConfigFile(env: Environment): string {
  return join(xdg(env, 'XDG_CONFIG_HOME', '.config'), 'plimsoll/config.yaml');
}

/** The agents that a person has chosen for all their repositories. */
export async function userAgents(env: Environment): Promise<Agents> {
  const file = userConfigFile(env);
  const bytes = await unlessMissing(readFile(file));
  if (!bytes) return {};
  const draft = readYaml(file, decodeText(bytes), configSchema);
  return validate({ ...draft, value: draft.value ?? {} }, configSchema).agents;
}

/** Who plays a role: `--agent`, else the policy, else the user's own file. Nobody, unless one of them says so. */
export function castFor(
  role: RoleName | 'default',
  policy: Agents,
  user: Agents,
  chosen?: TransportName,
): Casting | undefined {
  const outsider =
    role === 'refuter' && !chosen && !policy.refuter && !user.refuter && outsiderTo('lens', policy, user);
  if (outsider) return outsider;
  const [ours, theirs] = [entriesFor(role, policy), entriesFor(role, user)];
  const use = chosen ?? [...ours, ...theirs].find((entry) => entry.use)?.use;
  if (!use) return undefined;
  // A model or address that was written for one transport means nothing to another.
  const fitting = [...ours, ...theirs].filter((entry) => (entry.use ?? use) === use);
  const { model, effort, run, provider, url, keyVariable, timeout }: WrittenAgent = Object.assign(
    {},
    ...fitting.reverse(),
  );
  const takesAliases = use !== 'codex' && provider !== 'openai-compatible' && !(use === 'api' && url && !provider);
  const foreign = !takesAliases && /^(haiku|sonnet|opus)$/i.test(model ?? '');
  const timeoutMs = parseDuration(timeout ?? '') ?? DEFAULT_TIMEOUT_MS;
  const named = ours[0]?.use;
  return {
    agent: { use, ...(!foreign && { model, effort }), run, provider, url, keyVariable, timeoutMs },
    fromPolicy: ours.some((entry) => entry.run !== undefined && entry.run === run),
    overrides: named === use ? undefined : named,
  };
}

/** A setting that only the policy makes, for a role or for those that it falls back on. */
export function roleSetting<Key extends 'prompt' | 'independent'>(
  role: RoleName,
  key: Key,
  { agents }: Policy,
): WrittenAgent[Key] {
  return key === 'prompt' ? agents[role]?.[key] : entriesFor(role, agents).find((entry) => key in entry)?.[key];
}

export function budgetOf({ budget }: Policy): Budget {
  const { calls = 200, parallel = 4, tokens, cost, time } = budget;
  return { calls, parallel, tokens, cost, time: parseDuration(time ?? '') };
}

/** An agent that is configured for some other role, and is of another model family than this role's. */
function outsiderTo(role: RoleName, policy: Agents, user: Agents): Casting | undefined {
  const own = expectedFamily(castFor(role, policy, user)?.agent);
  // The other family could be the implementer's, which `independent` rules out.
  if (own === UNAVAILABLE || entriesFor(role, policy).some(({ independent }) => independent)) return undefined;
  return (Object.keys({ ...policy, ...user }) as (RoleName | 'default')[])
    .map((other) => castFor(other, policy, user))
    .find((casting) => ![own, UNAVAILABLE].includes(expectedFamily(casting?.agent)));
}

/** By the settings alone. A script may be written for one role, so it lends itself to no other. */
function expectedFamily(agent: Agent | undefined): string {
  if (!agent || agent.use === 'command' || agent.use === 'handoff') return UNAVAILABLE;
  const anthropic = agent.use === 'claude' || agent.provider === 'anthropic' || !(agent.provider ?? agent.url);
  return familyOf(agent.model ?? (agent.use === 'codex' ? 'codex' : anthropic ? 'claude' : ''));
}

/** The role's own entry first, and `default` last. One that names no transport has that of the next. */
function entriesFor(role: RoleName | 'default', agents: Agents): WrittenAgent[] {
  const rest = role === 'default' ? [] : entriesFor(ROLES[role], agents);
  if (!agents[role]) return rest;
  const given = Object.entries({ ...agents[role], use: agents[role].use ?? rest[0]?.use });
  return [Object.fromEntries(given.filter(([, value]) => value !== undefined)), ...rest];
}
