/** Declarations in a Makefile, a justfile and package.json. */
import { asObject } from '../../../services/recipes/manifests.ts';
import { type Declaration, isNamedForIt, statesPurpose } from './declaration.ts';

const HEADS = {
  make: /^(\w[\w./-]*)[ \t]*::?(?![:=])([^=#]*)(?:#(.*))?$/,
  just: /^@?([A-Za-z_][\w-]*)(?:[ \t][^:#]*)?:(?!=)([^#]*)(?:#(.*))?$/,
};

const LOCKS = { pnpm: ['pnpm-lock.yaml'], bun: ['bun.lock', 'bun.lockb'], yarn: ['yarn.lock'], npm: [] };

/** The targets that are named for adherence, or whose comment says so. */
export function declaredInTargets(program: keyof typeof HEADS, file: string, text: string): Declaration[] {
  const lines = text.split('\n');
  const declarations: Declaration[] = [];
  let comment = '';
  let inDefine = false;
  for (const [index, line] of lines.entries()) {
    if (/^(?:define|endef)\b/.test(line)) inDefine = line.startsWith('define');
    if (line.startsWith('#') || line.startsWith('[doc')) comment += `${line}\n`;
    // These stand between a comment and its target.
    else if (!line.startsWith('.PHONY') && !line.startsWith('[')) {
      const [, name, needs = '', beside = ''] = (!inDefine && HEADS[program].exec(line)) || [];
      if (name && (isNamedForIt(name) || statesPurpose(beside) || statesPurpose(unwrapped(comment)))) {
        const body = bodyOf(program, needs.trim(), recipeAfter(lines, index));
        declarations.push({ command: `${program} ${name}`, file, line: index + 1, body });
      }
      comment = '';
    }
  }
  return declarations;
}

export function declaredInPackage(file: string, text: string, paths: readonly string[]): Declaration[] {
  const { scripts, packageManager } = asObject(parseJson(text));
  const managers = Object.entries(LOCKS);
  const [manager] = managers.find(([name]) => String(packageManager).startsWith(`${name}@`)) ??
    managers.find(([, locks]) => locks.some((lock) => paths.includes(lock))) ?? ['npm'];
  return Object.entries(asObject(scripts))
    .filter(([name]) => isNamedForIt(name))
    .map(([name, body]) => {
      const at = text.indexOf(`"${name}"`, text.indexOf('"scripts"'));
      return { command: `${manager} run ${name}`, file, line: text.slice(0, at).split('\n').length, body: `${body}` };
    });
}

/** A comment's line that starts in lower case goes on with the sentence above it. */
function unwrapped(comment: string): string {
  return comment.replace(/(?<=\w)\n#+ *(?=[a-z])/g, ' ');
}

function recipeAfter(lines: readonly string[], head: number): string[] {
  const recipe: string[] = [];
  for (let at = head + 1; /^[ \t]+\S/.test(lines[at] ?? ''); at++) recipe.push(`${lines[at]}`.replace(/^[\s@]+/, ''));
  return recipe;
}

function bodyOf(program: string, needs: string, recipe: readonly string[]): string | undefined {
  if (needs) return recipe.length === 0 ? `${program} ${needs}` : undefined;
  return recipe.length === 1 ? recipe[0] : undefined;
}

/** No package manager runs a script from a broken file. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
