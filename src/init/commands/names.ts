/** What a command is called, and what that says of its purpose. */
import { posix } from 'node:path';
import { parseShell, wordText } from '../../domain/shell.ts';
import { Options } from '../../services/recipes/options.ts';
import type { Candidate } from '../candidate.ts';
import type { Project } from '../project.ts';
import type { Kind } from './tools.ts';

const PURPOSES: [Kind, RegExp][] = [
  ['types', /\b(type ?check(s|ing)?|types|typing|tsc)\b/],
  ['format', /\b(format(ting)?|fmt|prettier)\b/],
  ['test', /\b(tests?|specs?|e2e)\b/],
  ['lint', /\b(lint(s|er|ing)?|vet|style|checks?|verify|validate)\b/],
  ['build', /\b(build|compile)\b/],
];

const SHIPPING = /\b(deploy(ment)?|release|publish|upload|notify)\b/;

const RUNNERS =
  /^(npm|pnpm|yarn|bun|npx|bunx|turbo|make|just|uv|uvx|poetry|pdm|hatch|bash|sh|node|python[\d.]*|run|exec|dlx|workspaces|foreach|set|cd|export)$/;
const VALUED =
  '-C -F -j -v -w -p  --filter --prefix --workspace --group --extra --with --python --features --target --cwd';

const spaced = (name: string): string => name.toLowerCase().replace(/[^a-z\d]+/g, ' ');

export function kindOfName(name: string): Kind | undefined {
  return PURPOSES.find(([, pattern]) => pattern.test(spaced(name)))?.[0];
}

/** `release` and `build-and-deploy` ship something; `test-release` checks. */
export function namesShipping(name: string): boolean {
  return SHIPPING.test(spaced(name)) && (kindOfName(name) ?? 'build') === 'build';
}

/** `lint` for `pnpm run lint`, and `ruff-format` for `uv run ruff format --check src`. */
export function nameOf({ run, cwd }: Pick<Candidate, 'run' | 'cwd'>, project: Project): string {
  const commands = parseShell(run).flatMap((node) => (node.kind === 'command' ? [node.words.map(wordText)] : []));
  const named = commands.map((words) =>
    new Options(words, VALUED).operands.filter((word) => !RUNNERS.test(word) && !word.includes('=')),
  );
  const [first = 'check', second = ''] = named.find((words) => words.length > 0) ?? [];
  const isSubcommand =
    /^[a-z][\w:-]*$/.test(second) && (first === 'go' || first === 'cargo' || !project.has(cwd, second));
  const name = [posix.parse(first).name, ...(isSubcommand ? [second] : [])].join('-');
  return name.replace(/[^\w:.-]+/g, '').slice(0, 40) || 'check';
}
