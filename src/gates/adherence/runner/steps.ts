import { posix } from 'node:path';
import type { Flag, Outcome } from '../../../domain/result.ts';
import { clip, oneLine } from '../../../domain/text.ts';
import type { Workspace } from '../../../domain/workspace.ts';
import { keyOf } from '../../../services/digest.ts';
import { filesAt } from '../../../services/git/trees.ts';
import { changedRecipes } from '../../../services/recipes/changes.ts';
import { runCommand } from '../../command.ts';
import type { Context } from '../../context.ts';
import { flag } from '../../flags.ts';
import { capped, type MechanicalFinding, RUNNER_RULE, type Runner } from '../verdict.ts';
import { type Choice, chooseRunner, contentOf } from './choose.ts';
import type { Declaration } from './declaration.ts';
import { failureToStart } from './diagnostics.ts';
import { findRunners, THIS_GATE } from './find.ts';
import { findingsOf } from './findings.ts';
import { declaredInPolicy } from './yaml-files.ts';

const READ_BYTES = 2 * 1024 * 1024;

export type RunnerPlan = { flags: Flag[] } & (
  | { runner: Runner; key: string; teardown: string[] }
  | { setback: Outcome }
);

/** The one command that is declared, or why there is nothing to run. */
export async function findRunner(context: Context): Promise<RunnerPlan> {
  const { subject, policy, masker } = context;
  const { declarations, warning, content } = await choice(context);
  const flags = warning ? [flag('runner-changed', await masker.text(warning), content)] : [];
  const shown = await Promise.all(
    declarations.map(async ({ command, file, line }) => ({ command: await masker.text(command), file, line })),
  );
  const [declaration] = declarations;
  const [runner] = shown;
  if (!declaration || !runner) return { flags, setback: undeclared(subject.trunk) };
  if (shown.length > 1) return { flags, setback: conflict(shown) };
  const obstacle = obstacleTo(declaration);
  if (obstacle) {
    const reason = `the command at ${runner.file}:${runner.line} cannot run here: ${obstacle}. Declare one that can, as \`adherence.run\` in the policy`;
    return { flags, setback: { status: 'error', reason, detail: { runner } } };
  }
  return {
    runner,
    key: keyOf('adherence', (subject.ownPolicy ?? subject.policy)?.digest, contentOf([declaration])),
    teardown: await Promise.all(policy.teardown.map((command) => masker.text(command))),
    flags: [...flags, ...(await recipeFlags(context, declaration))],
  };
}

export async function runRunner(context: Context, place: { step: number; workspace: Workspace }): Promise<Outcome> {
  const { git, subject, policy, artifacts, masker } = context;
  const [declaration] = (await choice(context)).declarations as [Declaration];
  const { command, cwd, env } = declaration;
  // As in CI, a line that fails is not forgiven by the lines after it.
  const run = command.includes('\n') ? `set -e\n${command}` : command;
  const outcome = await runCommand(context, { ...place, run, cwd, env, timeoutMs: policy.timeoutMs });
  if (outcome.status !== 'fail' || !outcome.log) return outcome;

  const { text: output } = await artifacts.ending(outcome.log, READ_BYTES);
  const cause = failureToStart(output);
  if (cause) return { ...outcome, status: 'error', reason: `could not run: ${cause}` };
  const findings = findingsOf({
    declaration: { ...declaration, command: await masker.text(command) },
    reason: String(outcome.reason),
    output,
    dir: place.workspace.dir,
    paths: await filesAt(git, subject.commit).list(),
  });
  return { ...outcome, findings: capped(findings) };
}

async function choice(context: Context): Promise<Choice & { content: string }> {
  const { git, subject } = context;
  const at = (commit: string): Promise<Declaration[]> => findRunners(filesAt(git, commit));
  const [trunk, base, committed, inCheckout] = await Promise.all([
    at(subject.trunkCommit),
    at(subject.mergeBase),
    at(subject.commit),
    declaredInCheckout(context),
  ]);
  const head = inCheckout.length > 0 ? inCheckout : committed;
  return { ...chooseRunner({ trunk, base, head }, { ownRules: !!subject.ownPolicy }), content: contentOf(head) };
}

/** Until the trunk has a policy, the checkout's serves, committed or not. */
async function declaredInCheckout({ git, subject: { policy: source }, policy }: Context): Promise<Declaration[]> {
  if (source?.commit !== null || !policy.adherence.run) return [];
  return declaredInPolicy(source.file, await git.text(['cat-file', 'blob', source.blob]));
}

/** The declaration is the trunk's, but the target or script behind it is the branch's. */
async function recipeFlags({ git, subject }: Context, { command, cwd }: Declaration): Promise<Flag[]> {
  const [base, head] = [filesAt(git, subject.mergeBase), filesAt(git, subject.commit)];
  return (await changedRecipes({ run: command, cwd }, base, head)).map(({ what, content }) =>
    flag(
      'check-changed',
      `The branch changes ${what}, which the adherence command runs.`,
      what,
      content || subject.commit,
    ),
  );
}

function obstacleTo({ command, cwd = '.' }: Declaration): string | undefined {
  if (THIS_GATE.test(command)) return 'it starts this gate again, and would wait for itself';
  if (`${command} ${cwd}`.includes('${{')) return 'it has an expression that only GitHub Actions can fill in';
  return /^(?:\/|\.\.(?:\/|$))/.test(posix.normalize(cwd)) ? 'its folder is outside the repository' : undefined;
}

function undeclared(trunk: string): Outcome {
  const reason = 'no declared adherence runner';
  const message = `${trunk} declares no adherence command. Set \`adherence.run\` in plimsoll.yaml, or write in AGENTS.md: The adherence command is \`COMMAND\`.`;
  const finding: MechanicalFinding = { rule: RUNNER_RULE, severity: 'blocking', test: reason, message };
  return { status: 'fail', reason, findings: [finding] };
}

function conflict(runners: readonly Runner[]): Outcome {
  const conflicts = runners.slice(0, 10);
  const places = conflicts.map(({ command, file, line }) => `${file}:${line} has \`${clip(oneLine(command), 80)}\``);
  const reason = `the declarations conflict: ${places.join(', and ')}. Make them agree on the trunk, or set \`adherence.run\` in its policy`;
  return { status: 'error', reason, detail: { conflicts } };
}
