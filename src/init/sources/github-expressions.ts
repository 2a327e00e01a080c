/** As much of GitHub's `${{ }}`, `if` and `matrix` as has a meaning away from GitHub. */
import { dig, entriesOf, listOf, textOf } from '../project.ts';

/** Values by their full name, such as `matrix.package`. */
export type Scope = ReadonlyMap<string, string>;

const MOST_COMBINATIONS = 16;

/** These vary the machine, or share one suite among several. A policy has one machine. */
const MACHINE_KEY = /^(os|platform|runner|arch|target|toolchain|node|python|py|go|rust|ruby|java)$|version|shard/i;

const NOT_ON_A_PULL_REQUEST = [
  /^false$|^failure\(\)$|^cancelled\(\)$/,
  /^github\.event_name (!= 'pull_request'|== '(?!pull_request|merge_group))/,
  /^github\.ref(_name|_type)? ==|^startsWith\(github\.ref, ?'refs\/(tags|heads)/,
  /^(runner|matrix)\.os == '(windows|macos)|^(startsWith|contains)\(matrix\.os, ?'(windows|macos)/i,
];

/** Replaces each expression whose value is known, and leaves the others. */
export function interpolate(value: unknown, scope: Scope): string {
  return textOf(value).replace(/\$\{\{([^{}]*)\}\}/g, (written, expression: string) => {
    const values = expression.split('||').map((term) => /^'([^']*)'$/.exec(term.trim())?.[1] ?? scope.get(term.trim()));
    const first = values.findIndex((one) => one !== '');
    return first < 0 ? '' : (values[first] ?? written);
  });
}

/** The scope with a map of settings added under a prefix, such as `env`. */
export function extend(scope: Scope, prefix: string, settings: unknown, from = scope): Scope {
  const added = entriesOf(settings).map(([key, value]) => [`${prefix}.${key}`, interpolate(value, from)] as const);
  return new Map([...scope, ...added]);
}

/** False only for a condition that plainly excludes a pull request on Linux. */
export function mayRun(condition: unknown): boolean {
  const text = textOf(condition).replace(/\$\{\{|\}\}/g, '');
  if (text.includes('||') && /(?<!\w)\(/.test(text)) return true;
  const excludes = (term: string) => NOT_ON_A_PULL_REQUEST.some((pattern) => pattern.test(term.trim()));
  return text.split('||').some((alternative) => !alternative.split('&&').some(excludes));
}

/** Each combination of the matrix values that vary the work, such as a folder or a task. */
export function combinations(matrix: unknown): object[] {
  const varying = (settings: unknown) => entriesOf(settings).filter(([key]) => !MACHINE_KEY.test(key));
  const flat = ([key, value]: [string, unknown]): [string, unknown][] =>
    typeof value === 'object' ? entriesOf(value).map(([inner, one]) => [`${key}.${inner}`, one]) : [[key, value]];

  let product: object[] = [{}];
  for (const [key, values] of varying(matrix)) {
    if (key === 'include' || key === 'exclude' || !Array.isArray(values)) continue;
    product = product
      .flatMap((others) => values.map((value) => ({ ...others, ...Object.fromEntries(flat([key, value])) })))
      .slice(0, MOST_COMBINATIONS + 1);
  }
  const included = listOf(dig(matrix, 'include'))
    .filter((entry) => !/windows|macos/i.test(JSON.stringify(entry)))
    .map((entry) => Object.fromEntries(varying(entry).flatMap(flat)));
  const hasAxes = entriesOf(matrix).some(([key]) => key !== 'include');
  const all = hasAxes || included.length === 0 ? [...product, ...included] : included;
  // Some of many would look like all of them. With none, the steps that use the matrix are reported as left out.
  return all.length > MOST_COMBINATIONS || all.length === 0 ? [{}] : all;
}
