import { shellWord } from '../../domain/text.ts';
import type { Candidate, Source } from '../candidate.ts';
import { runsHooks, usesDocker, writes } from '../commands/hazards.ts';
import { trace } from '../commands/trace.ts';
import { pythonPackages } from '../environments/python.ts';
import { dig, listOf, type Project, textOf, textsOf } from '../project.ts';

const FILE = '.pre-commit-config.yaml';

/** What some hosted hooks run, where it is not their id. Their `args` follow, else the defaults given second. */
const ENTRIES = new Map<string, [entry: string, defaults?: string]>([
  ['ruff', ['ruff check']],
  ['ruff-check', ['ruff check']],
  ['ruff-format', ['ruff format']],
  ['black-jupyter', ['black']],
  ['prettier', ['prettier --write --ignore-unknown']],
  ['biome-check', ['biome check --write']],
  ['biome-lint', ['biome lint --write']],
  ['biome-format', ['biome format --write']],
  ['biome-ci', ['biome ci']],
  ['golangci-lint', ['golangci-lint run --fix']],
  ['golangci-lint-full', ['golangci-lint run --fix']],
  ['typos', ['typos', '--write-changes']],
  ['shfmt', ['shfmt', '--write']],
  ['mixed-line-ending', ['mixed-line-ending', '--fix=auto']],
]);

/** For a hook whose program is unknown, its id is all there is to go by. */
const NAMES_A_FIXER =
  /fix|format|fmt|upgrade|sort|strip|black|autoflake|yapf|pycln|doctoc|trailing|(^|[-_])(add|generate|gen|update|sync|lock|export|compile|insert|remove|tidy|docs)([-_]|$)/;

interface Hook {
  id: string;
  command: string;
  isLocal: boolean;
  /** It is meant for only some of the files that its tool would find. */
  isNarrowed: boolean;
}

/** One run of all the hooks that only read, and the fixers whose tools can be run to report instead. */
export const preCommit: Source = async (project) => {
  const hooks = await hooksOf(project);
  const fixers: Hook[] = [];
  for (const hook of hooks) if (await isFixer(project, hook)) fixers.push(hook);
  if (fixers.length > 0)
    project.warn(`These hooks in ${FILE} change files, so they are not run: ${fixers.map(({ id }) => id).join(', ')}.`);

  // `no-commit-to-branch` judges the branch that is checked out, and not the code.
  const skipped = new Set([...fixers, ...hooks.filter(({ id }) => id === 'no-commit-to-branch')].map(({ id }) => id));
  const readers = hooks.filter(({ id }) => !skipped.has(id));
  const packages = await pythonPackages(project, '.');
  const all: Candidate = {
    run: `${packages.has('prek') ? 'prek' : 'pre-commit'} run --all-files`,
    cwd: '.',
    env: skipped.size > 0 ? { SKIP: [...skipped].join(',') } : {},
    file: FILE,
    place: skipped.size > 0 ? 'the hooks that only read' : undefined,
    // A hosted hook has an environment of its own, and may be narrowed, but still counts as its tool's work.
    standsFor: readers.map(({ command }) => command).join('\n'),
  };
  const mendable = fixers.filter(
    ({ command, isLocal, isNarrowed }) => !isNarrowed && (isLocal || packages.has(command.split(' ')[0] ?? '')),
  );
  return [
    ...(readers.length > 0 ? [all] : []),
    ...mendable.map(({ id, command }) => ({ run: command, cwd: '.', file: FILE, place: `hook ${id}`, isFixer: true })),
  ];
};

async function hooksOf(project: Project): Promise<Hook[]> {
  const config = await project.data(FILE);
  return listOf(config.repos).flatMap((repo) =>
    listOf(dig(repo, 'hooks')).flatMap((hook) => {
      const id = textOf(dig(hook, 'id'));
      const stages = textsOf(dig(hook, 'stages') ?? config.default_stages ?? 'pre-commit');
      if (!id || !(stages.includes('pre-commit') || stages.includes('commit'))) return [];
      const [entry = shellWord(id), defaults = ''] = ENTRIES.get(id) ?? [];
      const args = dig(hook, 'args') ? textsOf(dig(hook, 'args')).map(shellWord).join(' ') : defaults;
      // The entry of a pygrep hook is a pattern, and that of a fail hook a message.
      const own = /^(pygrep|fail)$/.test(textOf(dig(hook, 'language'))) ? 'grep' : textOf(dig(hook, 'entry'));
      return {
        id,
        command: `${own || entry} ${args}`.trim(),
        isLocal: dig(repo, 'repo') === 'local',
        isNarrowed: [hook, config].some((settings) => dig(settings, 'files') || dig(settings, 'exclude')),
      };
    }),
  );
}

async function isFixer(project: Project, { id, command }: Hook): Promise<boolean> {
  const calls = await trace(project, command, '.');
  if (!calls) return true;
  for (const call of calls) if ((await writes(call, project)) || runsHooks(call) || usesDocker(call)) return true;
  if (calls.some(({ tool }) => tool)) return false;
  if (id === 'pretty-format-json') return command.includes('--autofix');
  return NAMES_A_FIXER.test(id) && !/check|--fix=no/.test(`${id} ${command}`);
}
