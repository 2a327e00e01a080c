import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { ReportFolders } from '../domain/generated.ts';
import { simpleCommands } from '../domain/shell.ts';
import type { Policy } from './policy.ts';
import { DEFAULT_REPORTS } from './schema.ts';

const DEFAULT_CATEGORIES = 'resources/security-categories.md';

export function categoriesFile(policy: Policy): string {
  return policy.security.categories ?? DEFAULT_CATEGORIES;
}

/** The files that a policy points at. They are part of its rules. */
export function filesNamedBy(policy: Policy): string[] {
  const agents = Object.values(policy.agents);
  const scripts = agents.flatMap(({ run }) => simpleCommands(run ?? '').flat()).map((word) => posix.normalize(word));
  const inside = scripts.filter((word) => /^[^-/][^$]*$/.test(word) && !word.startsWith('..'));
  return [...new Set([categoriesFile(policy), ...agents.flatMap(({ prompt }) => prompt ?? []), ...inside])].map(
    posix.normalize,
  );
}

export function reportFolders(policy: Policy): ReportFolders {
  const verify = policy.reports;
  if (verify === null) return { verify, securityLogs: null, security: null };
  const securityLogs = verify === DEFAULT_REPORTS ? 'Logs/SecurityGate' : posix.join(verify, 'SecurityGate');
  return { verify, securityLogs, security: policy.security.reports };
}

/** A policy's globs match dotfiles; one that names a folder matches all in it; one that starts with `!` excludes. */
export function matcher(globs: readonly string[]): (path: string) => boolean {
  const compile = (patterns: string[]): ((path: string) => boolean) => {
    const rooted = patterns.map((pattern) => pattern.replace(/^\.?\/+|\/+$/g, '') || '**');
    return picomatch([...rooted, ...rooted.map((pattern) => `${pattern}/**`)], { dot: true });
  };
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const includes = compile(wanted.length > 0 || globs.length === 0 ? wanted : ['**']);
  const excludes = compile(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (path) => includes(path) && !excludes(path);
}
