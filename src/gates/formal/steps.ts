/** The steps that build and check one spec. */
import { randomUUID } from 'node:crypto';
import { parseDuration } from '../../domain/duration.ts';
import { Fault } from '../../domain/errors.ts';
import { touchedPaths } from '../../domain/files.ts';
import { type Flag, type Outcome, uniqueFlags } from '../../domain/result.ts';
import { count, short, some } from '../../domain/text.ts';
import type { Workspace } from '../../domain/workspace.ts';
import { remove } from '../../services/disk.ts';
import { changesBetween, filesAt } from '../../services/git/trees.ts';
import { readReplies, writeBrief } from '../briefs.ts';
import { runCommand } from '../command.ts';
import type { Context } from '../context.ts';
import { flag } from '../flags.ts';
import { Bench } from './bench.ts';
import { type Checker, findChecker } from './checkers.ts';
import type { Dossier } from './dossier.ts';
import { outcomeOf, tierOf } from './judge.ts';
import type { PlannedSpec } from './plan.ts';
import { commandsIn, type Provider } from './provider.ts';
import type { Missing } from './questions.ts';
import { fillIn, replay } from './replay.ts';
import { builder } from './role.ts';
import type { Examination, Invocation, Spec, Statement } from './spec.ts';
import { changedStatements } from './statements.ts';
import { triageOf } from './triage.ts';

export interface Examined extends Examination {
  versions: string[];
  invocations: Invocation[];
}

/** A step's outcome, with what it adds to the spec's dossier. */
export interface Contribution extends Outcome {
  adds?: Partial<Dossier>;
  missing?: Missing;
  /** Whether there are traces for the driver. */
  replayDue?: boolean;
}

interface Place {
  step: number;
  workspace: Workspace;
}

export async function briefBuilder(context: Context, { spec, provider }: PlannedSpec): Promise<string> {
  const skill = await skillText(context, provider);
  const commands = commandsIn(skill);
  const sections = [
    { title: 'The specification', text: `${spec.path}, with the slug ${spec.slug}`, trusted: true },
    { title: 'The skill', text: skill },
    { title: 'Its commands', text: commands.map((command, index) => `${index + 1}. ${command}`).join('\n') },
  ];
  return writeBrief(context, ['builder', builder], sections, { commands: commands.length });
}

/** Runs the policy's build command, or the skill's commands that the agent picked. */
export async function buildSpec(
  context: Context,
  { spec, provider, replies, ...place }: Pick<PlannedSpec, 'spec' | 'provider'> & Place & { replies: string[] },
): Promise<Contribution> {
  const offered = commandsIn(await skillText(context, provider));
  const picked = (await readReplies(context, builder, replies)).flatMap(({ commands }) => commands);
  const { build } = context.policy.formal;
  const run = commandRunner(context, place);
  const built: Invocation[] = [];
  let outcome: Outcome = { status: 'skipped', reason: 'the agent found nothing in the skill to run' };
  for (const written of build ? [build] : picked.flatMap((number) => offered[number - 1] ?? [])) {
    const command = fillIn(written.replaceAll('<slug>', spec.slug), { slug: spec.slug, spec: spec.path });
    outcome = await run(command);
    built.push({ command: await context.masker.text(command), exitCode: outcome.exitCode ?? null, purpose: 'build' });
    if (outcome.status !== 'pass') break;
  }
  return {
    ...outcome,
    adds: { built, builtBy: provider.kind === 'skill' ? provider.path : "the policy's formal.build" },
  };
}

/** Runs the checker on the commit's own sources, whatever a provider has built. */
export async function examineSpec(context: Context, spec: Spec): Promise<Contribution> {
  const { git, subject, artifacts } = context;
  const checker = await checkerFor(context, spec);
  if (!checker) return { status: 'skipped', reason: 'the checker is not installed', missing: 'checker' };
  const { traces, ...found } = await onBench(context, async (bench) => {
    const versions = await checker.versions(bench);
    return {
      versions,
      ...(await checker.examine(bench, filesAt(git, subject.commit), spec)),
      invocations: bench.invocations,
    };
  });
  const examined: Examined = { ...(await masked(context, found)), traces };
  const outcome = outcomeOf(examined);
  const adds = {
    examined: await artifacts.put(JSON.stringify(examined)),
    bound: examined.bound,
    tier: tierOf(examined),
  };
  if (outcome.status !== 'pass') return { ...outcome, adds };
  const missing = examined.proved || examined.bound !== undefined ? undefined : 'model checker';
  return { ...outcome, adds, missing, flags: await doubtsAbout(context, spec, examined), replayDue: traces.length > 0 };
}

export async function replayTraces(
  context: Context,
  { examined, ...place }: Place & { examined: string },
): Promise<Contribution> {
  const { policy, artifacts, scratch } = context;
  const examination = await readExamined(context, examined);
  const copies = `${scratch}.traces`;
  const replaying = replay(String(policy.formal.replay), examination.traces, copies, commandRunner(context, place));
  const { invocations, ...outcome } = await masked(context, await replaying.finally(() => remove(copies)));
  return {
    ...outcome,
    adds: { replayed: await artifacts.put(JSON.stringify(invocations)), tier: tierOf(examination, outcome) },
  };
}

/** With the base's, and with those of the commit that holds the approved spec, if there is one. */
export async function compareStatements(
  context: Context,
  { spec, examined, approved }: { spec: Spec; examined: string; approved?: string },
): Promise<Outcome> {
  const { git, subject, masker } = context;
  const { statements } = await readExamined(context, examined);
  const changesSince = async (commit: string, source: string): Promise<Flag[]> => {
    try {
      return changedStatements(spec, source, await statementsAt(context, spec, commit), statements);
    } catch (error) {
      // A base that hangs its checker must not block the branch that repairs it.
      if (!(error instanceof Fault)) throw error;
      const message = `The statements of ${spec.path} could not be compared with ${source}: ${await masker.text(error.message)}`;
      return [flag('statement-changed', message, spec.path, source, subject.commit)];
    }
  };
  const isNew = (await filesAt(git, subject.mergeBase).read(spec.path)) === undefined;
  const flags = uniqueFlags([
    ...(isNew ? [] : await changesSince(subject.mergeBase, 'the base')),
    ...(approved ? await changesSince(approved, 'the approved spec') : []),
  ]);
  const reason = flags.length > 0 ? `${count(flags.length, 'change')} to look at` : 'no earlier statement changed';
  return { status: 'pass', reason, flags, detail: approved ? { approved } : {} };
}

export async function readExamined({ artifacts }: Context, digest: string): Promise<Examined> {
  return JSON.parse(await artifacts.get(digest)) as Examined;
}

/** None if no source of a spec has changed since, for then none can differ. */
async function statementsAt(context: Context, spec: Spec, commit: string): Promise<Statement[]> {
  const { git, subject } = context;
  const files = filesAt(git, commit);
  if ((await files.read(spec.path)) === undefined) throw new Fault(`${short(commit)} has no such file.`);
  const touched = touchedPaths(await changesBetween(git, commit, subject.commit));
  if (!touched.some((path) => /\.(v|qnt)$|_(Coq|Rocq)Project$/.test(path))) return [];
  const checker = await checkerFor(context, spec);
  if (!checker) throw new Fault('the checker is no longer installed.');
  return masked(context, (await onBench(context, (bench) => checker.read(bench, files, spec))).statements);
}

async function doubtsAbout({ git, subject, policy }: Context, spec: Spec, examined: Examined): Promise<Flag[]> {
  const flags = examined.doubts.map((doubt) => flag('formal-doubt', `${spec.path}: ${doubt}`, spec.path, doubt));
  const high = (await triageOf(filesAt(git, subject.commit), spec.slug))?.high ?? [];
  if (high.length > examined.statements.length) {
    const absent = high.filter((property) => !examined.statements.some(({ name }) => name.endsWith(property)));
    const message = `The brief has ${count(high.length, 'HIGH property', 'HIGH properties')}, and ${spec.path} only ${count(examined.statements.length, 'proposition')}. None is named ${some(absent)}.`;
    flags.push(flag('formal-doubt', message, spec.path, absent));
  }
  if (tierOf(examined) === 'E0m-abstract') {
    const lack = policy.formal.replay
      ? `no trace is committed as specs/${spec.slug}.itf.json`
      : 'the policy has no formal.replay';
    flags.push(flag('missing-driver', `No replay driver ties ${spec.path} to the code: ${lack}.`, spec.path));
  }
  return flags;
}

async function skillText({ git }: Context, provider: Provider): Promise<string> {
  return (provider.kind === 'skill' && (await filesAt(git, provider.commit).read(provider.path))) || '';
}

function checkerFor({ env, policy }: Context, { backend }: Spec): Promise<Checker | undefined> {
  return findChecker(backend, env, policy.formal);
}

function onBench<T>(context: Context, work: (bench: Bench) => Promise<T>): Promise<T> {
  const { scratch, env, signal } = context;
  return Bench.use({ dir: `${scratch}.bench`, env, signal, timeoutMs: timeoutOf(context) }, work);
}

/** Each command of a step needs a receipt of its own. After a crash they all run again, since they share one log. */
function commandRunner(context: Context, place: Place): (run: string) => Promise<Outcome> {
  return async (run) => {
    const scratch = `${context.scratch}-${randomUUID()}`;
    return runCommand({ ...context, scratch }, { ...place, run, timeoutMs: timeoutOf(context) });
  };
}

function timeoutOf({ policy }: Context): number {
  return parseDuration(policy.formal.timeout) as number;
}

async function masked<T>(context: Context, value: T): Promise<T> {
  if (typeof value === 'string') return (await context.masker.text(value)) as T;
  if (typeof value !== 'object' || value === null) return value;
  const entries = await Promise.all(
    Object.entries(value).map(async ([key, item]) => [key, await masked(context, item)]),
  );
  return (Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as T;
}
