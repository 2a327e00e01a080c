import { posix } from 'node:path';
import { Fault } from '../../../domain/errors.ts';
import type { Files } from '../../../domain/files.ts';
import { declaredInPackage, declaredInTargets } from './build-files.ts';
import type { Declaration } from './declaration.ts';
import { declaredInInstructions } from './instructions.ts';
import { declaredInGitLab, declaredInPolicy, declaredInWorkflow } from './yaml-files.ts';

const MOST_CHARACTERS = 1_000_000;

type Reader = (file: string, text: string, paths: readonly string[]) => Declaration[];

const POLICY: [RegExp, Reader] = [/^plimsoll\.ya?ml$/i, declaredInPolicy];

/** A command that is declared in several places is reported at the first of these. */
const PLACES: [RegExp, Reader][] = [
  [/^AGENTS\.md$/i, declaredInInstructions],
  [/^(?:\.claude\/)?CLAUDE\.md$/i, declaredInInstructions],
  [/^(?:GNUm|[Mm])akefile$/, (file, text) => declaredInTargets('make', file, text)],
  [/^\.?justfile$/i, (file, text) => declaredInTargets('just', file, text)],
  [/^package\.json$/, declaredInPackage],
  [/^\.github\/workflows\/[^/]+\.ya?ml$/, declaredInWorkflow],
  [/^\.gitlab-ci\.yml$/, declaredInGitLab],
];

/** A CI step named "Adherence" may well call this gate, which cannot be its own runner. */
export const THIS_GATE = /\bplimsoll(?:@\S+|\.js)? (?:\S+ ){0,4}(?:adherence|verify)\b/;

/** One declaration for each distinct command that a commit declares: so none, the runner, or a conflict. */
export async function findRunners(files: Files): Promise<Declaration[]> {
  const inPolicy = await declaredIn(files, [POLICY]);
  if (inPolicy.length > 0) return inPolicy.slice(0, 1);

  const all = await declaredIn(files, PLACES);
  const bodies = new Map(all.flatMap((one) => (one.body ? [[spelling(one), one.body] as const] : [])));
  const distinct = new Map<string, Declaration>();
  for (const declaration of all) {
    const meaning = meaningOf(declaration, bodies);
    if (!THIS_GATE.test(meaning) && !distinct.has(meaning)) distinct.set(meaning, declaration);
  }
  return [...distinct.values()];
}

async function declaredIn(files: Files, places: [RegExp, Reader][]): Promise<Declaration[]> {
  const paths = await files.list();
  const declarations: Declaration[] = [];
  for (const [name, read] of places) {
    for (const file of paths.filter((path) => name.test(path))) {
      const text = (await files.read(file)) ?? '';
      if (!/adherence/i.test(text)) continue;
      if (text.length > MOST_CHARACTERS)
        throw new Fault(`${file} is over the limit of 1 MB. Declare the command as \`adherence.run\` in the policy.`);
      declarations.push(...read(file, text, paths));
    }
  }
  return declarations;
}

/** What a command comes to, through the targets and scripts that only stand for another. */
function meaningOf(declaration: Declaration, bodies: ReadonlyMap<string, string>): string {
  const seen = new Set([spelling(declaration)]);
  for (const command of seen) seen.add(spelling({ command: bodies.get(command) ?? command }));
  return [...seen].at(-1) as string;
}

/** One spelling for `npm run -s x` and `npm run x`, or for `yarn x` and `yarn run x`. */
function spelling({ command, cwd = '.' }: Pick<Declaration, 'command' | 'cwd'>): string {
  const words = command.replace(/\\\n/g, ' ').replace(/[ \t]+/g, ' ');
  const quiet = /^(?:make|npm|pnpm|yarn|bun) /.test(words) ? words.replace(/ (?:-s|--silent)(?= |$)/g, '') : words;
  const plain = quiet.replace(/^(npm|pnpm|yarn|bun) run(?:-script)? /, '$1 ');
  return posix.resolve('/', cwd) === '/' ? plain : `cd ${cwd} && ${plain}`;
}
