import { posix } from 'node:path';
import { resolvePath } from '../../services/recipes/paths.ts';
import type { Candidate, Source } from '../candidate.ts';
import { namesShipping } from '../commands/names.ts';
import { type Data, dig, entriesOf, keysOf, listOf, type Project, textOf, textsOf } from '../project.ts';
import { CiJob } from './ci-job.ts';
import { combinations, extend, interpolate, mayRun, type Scope } from './github-expressions.ts';

/** Actions that are one command, given their inputs. */
const ACTIONS = new Map<string, (input: (name: string) => string) => string>([
  ['golangci/golangci-lint-action', (input) => `golangci-lint run ${input('args')}`],
  ['astral-sh/ruff-action', (input) => `ruff ${input('args') || 'check'} ${input('src')}`],
  ['actions-rs/cargo', (input) => `cargo ${input('command')} ${input('args')}`],
  ['quarto-dev/quarto-actions/render', (input) => `quarto render ${input('path')}`],
]);

/** Where a step stands. */
interface Setting {
  scope: Scope;
  folder: string;
  shell: string;
  /** The workflows and actions that led here, one of which may call itself. */
  callers: string[];
}

/** The workflows that run on a pull request; with none, those that run on a push. */
export const githubWorkflows: Source = async (project) => {
  const files = project.paths.filter((path) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(path));
  const triggers = await Promise.all(files.map(async (file) => triggerOf(await project.data(file))));
  for (const wanted of ['pull request', 'push']) {
    const candidates: Candidate[] = [];
    for (const file of files.filter((_, index) => triggers[index] === wanted))
      candidates.push(...(await readWorkflow(project, file, new Map(), [])));
    if (candidates.length > 0) return candidates;
  }
  return [];
};

function triggerOf({ on }: Data): 'pull request' | 'push' | undefined {
  const events = typeof on === 'string' || Array.isArray(on) ? textsOf(on) : keysOf(on);
  const types = textsOf(dig(on, 'pull_request', 'types') ?? 'synchronize');
  if (events.includes('merge_group') || (events.includes('pull_request') && types.includes('synchronize')))
    return 'pull request';
  if (!events.includes('push')) return undefined;
  if (dig(on, 'push', 'branches')) return 'push';
  // A push to any branch includes that of a pull request.
  return dig(on, 'push', 'tags') && !dig(on, 'push', 'branches-ignore') ? undefined : 'pull request';
}

async function readWorkflow(project: Project, file: string, inputs: Scope, callers: string[]): Promise<Candidate[]> {
  if (callers.includes(file)) return [];
  const workflow = await project.data(file);
  const candidates: Candidate[] = [];
  for (const [id, job] of entriesOf(workflow.jobs)) {
    const machine = textsOf(dig(job, 'runs-on')).join(' ');
    if (namesShipping(id) || !mayRun(dig(job, 'if')) || /^windows/i.test(machine)) continue;
    for (const combination of combinations(dig(job, 'strategy', 'matrix'))) {
      const scope = extend(extend(extend(inputs, 'matrix', combination), 'env', workflow.env), 'env', dig(job, 'env'));
      const called = localPath(dig(job, 'uses'));
      if (called !== undefined) {
        const declared = dig(await project.data(called), 'on', 'workflow_call', 'inputs');
        const passed = withInputs(new Map(), declared, dig(job, 'with'), scope);
        candidates.push(...(await readWorkflow(project, called, passed, [...callers, file])));
        continue;
      }
      const reader = new CiJob(project, { file, place: `job ${id}` });
      const services = keysOf(dig(job, 'services'));
      if (services.length > 0) reader.given = `a service (${services.join(', ')})`;
      if (dig(job, 'continue-on-error') === true) reader.obstacle = 'is allowed to fail in CI';
      const usual = (key: string) => textOf(dig(job, 'defaults', 'run', key) ?? dig(workflow, 'defaults', 'run', key));
      const setting = { scope, folder: usual('working-directory'), shell: usual('shell'), callers };
      await readSteps(project, reader, dig(job, 'steps'), setting);
      candidates.push(...reader.candidates);
    }
  }
  return candidates;
}

async function readSteps(project: Project, job: CiJob, steps: unknown, setting: Setting): Promise<void> {
  for (const step of listOf(steps)) {
    if (!mayRun(dig(step, 'if'))) continue;
    const scope = extend(setting.scope, 'env', dig(step, 'env'));
    const input = (name: string) => interpolate(dig(step, 'with', name), scope);
    const [action = '', version = ''] = textOf(dig(step, 'uses')).split('@');
    if (action.includes('toolchain') && /^(nightly|miri)/.test(input('toolchain') || version))
      job.obstacle = 'runs on nightly Rust in CI';
    await readAction(project, job, step, { ...setting, scope });

    const script = ACTIONS.get(action)?.(input) ?? withCommit(interpolate(dig(step, 'run'), scope));
    if (script === '' || !/^$|^(ba)?sh\b/.test(textOf(dig(step, 'shell')) || setting.shell)) continue;
    const folder = action ? input('working-directory') : (dig(step, 'working-directory') ?? setting.folder);
    const variables = [...scope].filter(([name]) => name.startsWith('env.'));
    await job.add({
      script,
      folder: interpolate(folder, new Map([...scope, ['github.workspace', '.']])),
      env: Object.fromEntries(variables.map(([name, value]) => [name.slice('env.'.length), value])),
      title: textOf(dig(step, 'name')),
      obstacle: dig(step, 'continue-on-error') === true ? 'is allowed to fail in CI' : undefined,
    });
  }
}

/** The steps of a composite action in this repository, which do not inherit the job's defaults. */
async function readAction(project: Project, job: CiJob, step: unknown, { scope, callers }: Setting): Promise<void> {
  const folder = localPath(dig(step, 'uses'));
  if (folder === undefined || callers.includes(folder)) return;
  const action = await project.data(
    posix.join(folder, project.has(folder, 'action.yaml') ? 'action.yaml' : 'action.yml'),
  );
  const inside = withInputs(scope, action.inputs, dig(step, 'with'), scope);
  const setting = { scope: inside, folder: '', shell: '', callers: [...callers, folder] };
  await readSteps(project, job, dig(action, 'runs', 'steps'), setting);
}

function withInputs(scope: Scope, declared: unknown, passed: unknown, caller: Scope): Scope {
  const defaults = Object.fromEntries(entriesOf(declared).map(([name, input]) => [name, dig(input, 'default')]));
  return extend(extend(scope, 'inputs', defaults), 'inputs', passed, caller);
}

function localPath(uses: unknown): string | undefined {
  return textOf(uses).startsWith('./') ? resolvePath('.', textOf(uses)) : undefined;
}

/** Between single quotes the substitution would stay text. */
function withCommit(script: string): string {
  return script.includes("'") ? script : interpolate(script, new Map([['github.sha', '$(git rev-parse HEAD)']]));
}
