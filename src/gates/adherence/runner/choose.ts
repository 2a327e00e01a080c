import type { Declaration } from './declaration.ts';

export interface Declared {
  trunk: Declaration[];
  base: Declaration[];
  head: Declaration[];
}

export interface Choice {
  /** Those that count: none, the runner, or a conflict. */
  declarations: Declaration[];
  /** What a person must know of the branch's part in it. */
  warning?: string;
}

/** The trunk's declaration counts. The branch's does only where the trunk has none, or `--policy head` says so. */
export function chooseRunner({ trunk, base, head }: Declared, { ownRules = false } = {}): Choice {
  if (contentOf(base) === contentOf(head) || contentOf(trunk) === contentOf(head)) return { declarations: trunk };
  const own = head.map(({ command, file }) => `\`${command}\` in ${file}`).join(' and ');
  const change = own ? `declares ${own} as the adherence command` : 'removes the adherence command';
  if (trunk.length > 0 && !ownRules)
    return { declarations: trunk, warning: `The branch ${change}. It was judged by the trunk's.` };
  const why = ownRules ? '--policy head asks for that' : 'the trunk declares none';
  return { declarations: head, warning: `The branch ${change}, and was judged by its own, since ${why}.` };
}

/** What runs, wherever it is written. */
export function contentOf(declarations: readonly Declaration[]): string {
  return JSON.stringify(declarations.map(({ command, cwd, env }) => [command, cwd, env]));
}
