import { fullName } from './assumptions.ts';
import type { Build } from './build.ts';
import type { Declaration } from './source.ts';

const DOTTED_NAME = /[\p{L}_][\p{L}\p{N}_']*(?:\.[\p{L}_][\p{L}\p{N}_']*)+/gu;

/** What is to be pinned: a proof's type, or a proposition's body. And the axioms that it may rest on. */
export interface Pin {
  declaration: Declaration;
  part: 'type' | 'body';
  axioms: string[];
}

/**
 * Each statement as the kernel has it, followed by the project's definitions that it reaches. A statement can be
 * weakened without touching its text, through any of those.
 */
export async function meaningsOf(build: Build, pins: readonly Pin[]): Promise<string[]> {
  // Nothing is imported, so each of the project's names is printed with its file's name in it.
  const own = new Set(build.sources.map(({ library }) => library.split('.').at(-1)));
  const namesIn = (text: string): string[] =>
    (text.match(DOTTED_NAME) ?? []).filter((name) =>
      name
        .split('.')
        .slice(0, -1)
        .some((part) => own.has(part)),
    );
  const tidy = (answer: string): string =>
    answer
      .replace(/^Arguments [\s\S]*/m, '')
      .replace(/\s+/g, ' ')
      .trim();

  const queries = pins.map(({ declaration, part }) => {
    const name = fullName(build.library, declaration);
    return part === 'body' ? `Print Term ${name}` : `Check @${name}`;
  });
  // A theorem's own name loses its prefix, or its proof would be printed as one of the definitions.
  const statements = (await build.ask('print the statements', queries)).map((answer) =>
    tidy(answer).replace(/^\S*\./, ''),
  );
  const roots = statements.map((statement, index) => namesIn([statement, ...(pins[index]?.axioms ?? [])].join(' ')));

  const definitions = new Map<string, string>();
  for (let next = roots.flat(); next.length > 0; ) {
    const names = [...new Set(next)];
    const answers = await build.ask(
      'print the definitions',
      names.map((name) => `Print Term ${name}`),
    );
    for (const [index, name] of names.entries()) definitions.set(name, tidy(answers[index] ?? ''));
    next = answers.flatMap((answer) => namesIn(tidy(answer))).filter((name) => !definitions.has(name));
  }
  return statements.map((statement, index) => {
    const reached = new Set(roots[index]);
    for (const name of reached) for (const other of namesIn(definitions.get(name) ?? '')) reached.add(other);
    return [...new Set([statement, ...[...reached].sort().map((name) => definitions.get(name))])].join('\n');
  });
}
