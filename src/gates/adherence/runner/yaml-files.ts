/** Declarations in the policy, in GitHub workflows and in GitLab's CI file. */
import { isScalar, LineCounter, parseDocument } from 'yaml';
import { asObject, asStrings } from '../../../services/recipes/manifests.ts';
import { type Declaration, isNamedForIt, statesPurpose } from './declaration.ts';

type Path = (string | number)[];

const INSTALLS = /^(?:sudo )?(?:\S+ -m )?[\w.-]+ (?:pip )?(?:ci|install|sync)\b[^\n&;]*$/;

export function declaredInPolicy(file: string, text: string): Declaration[] {
  const { data, lineOf } = read(text);
  const { run } = asObject(data.adherence);
  return run ? [{ command: `${run}`.trim(), file, line: lineOf(['adherence', 'run']) }] : [];
}

/** The steps that are named for adherence; else, of a job that is, each step that does not only install. */
export function declaredInWorkflow(file: string, text: string): Declaration[] {
  const { data, lineOf } = read(text);
  return Object.entries(asObject(data.jobs)).flatMap(([id, written]) => {
    const job = asObject(written);
    const steps = (Array.isArray(job.steps) && !isOff(job) ? job.steps : [])
      .map((step, index) => ({ step: asObject(step), index }))
      .filter(({ step }) => typeof step.run === 'string' && !isOff(step));
    const named = steps.filter(({ step }) => statesPurpose(`${step.name ?? step.id}`));
    const isItsJob = named.length === 0 && (isNamedForIt(id) || statesPurpose(`${job.name}`));
    const chosen = isItsJob ? steps.filter(({ step }) => !INSTALLS.test(`${step.run}`.trim())) : named;
    return chosen.map(({ step, index }) => {
      const defaults = [job, data].map((scope) => asObject(asObject(scope.defaults).run));
      const cwd = [step, ...defaults].map((scope) => scope['working-directory']).find(Boolean);
      return {
        command: `${step.run}`.trim(),
        file,
        line: lineOf(['jobs', id, 'steps', index, 'run']),
        cwd: cwd === undefined ? undefined : `${cwd}`,
        env: literalVariables(data.env, job.env, step.env),
      };
    });
  });
}

export function declaredInGitLab(file: string, text: string): Declaration[] {
  const { data, lineOf } = read(text);
  return Object.entries(data).flatMap(([id, written]) => {
    const { script, variables } = asObject(written);
    const command = asStrings([script].flat(2)).join('\n').trim();
    if (!isNamedForIt(id) || !command) return [];
    const line = lineOf(Array.isArray(script) ? [id, 'script', 0] : [id, 'script']);
    return { command, file, line, env: literalVariables(data.variables, variables) };
  });
}

function isOff({ if: condition }: Record<string, unknown>): boolean {
  return /^(?:false|\$\{\{ *false *\}\})$/.test(`${condition}`);
}

/** A value with a `$` in it is one that only the CI service can fill in. */
function literalVariables(...scopes: unknown[]): Record<string, string> | undefined {
  const literal = Object.entries(Object.assign({}, ...scopes.map(asObject)))
    .filter(([, value]) => typeof value !== 'object' && !`${value}`.includes('$'))
    .map(([name, value]) => [name, `${value}`]);
  return literal.length > 0 ? Object.fromEntries(literal) : undefined;
}

/** A broken file declares nothing, since nothing runs from it. */
function read(text: string): { data: Record<string, unknown>; lineOf(path: Path): number } {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, logLevel: 'silent' });
  const lineOf = (path: Path): number => {
    const node = document.getIn(path, true) as { range?: number[] } | undefined;
    if (!node?.range) return path.length > 0 ? lineOf(path.slice(0, -1)) : 1;
    return lineCounter.linePos(node.range[0] ?? 0).line + (isScalar(node) && node.type?.startsWith('BLOCK') ? 1 : 0);
  };
  try {
    return { data: document.errors.length > 0 ? {} : asObject(document.toJS()), lineOf };
  } catch {
    return { data: {}, lineOf };
  }
}
