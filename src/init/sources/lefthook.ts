import { resolvePath } from '../../services/recipes/paths.ts';
import type { Candidate, Source } from '../candidate.ts';
import { dig, entriesOf, listOf, textOf, textsOf } from '../project.ts';

const FILES = /^(\.|\.config\/)?lefthook\.(ya?ml|toml|json)$/;
const FILE_LIST = /\{(?:staged_|push_|all_)?files\}/;

/** The commands of the hooks that judge code, over every file and not just the staged ones. */
export const lefthook: Source = async (project) => {
  const file = project.paths.find((path) => FILES.test(path));
  if (file === undefined) return [];
  const config = await project.data(file);
  return ['pre-commit', 'pre-push'].flatMap((hook) =>
    jobsIn(config[hook]).flatMap(([name, job]) =>
      candidateFor(job, { file, place: `${hook} ${name}`.trim(), title: name }),
    ),
  );
};

/** A group's settings hold for the jobs in it. */
function jobsIn(parent: unknown, shared: object = {}): [string, unknown][] {
  const listed = listOf(dig(parent, 'jobs')).map((job): [string, unknown] => [textOf(dig(job, 'name')), job]);
  return [...entriesOf(dig(parent, 'commands')), ...listed].flatMap(([name, written]) => {
    const { group, ...job }: Record<string, unknown> = { ...shared, ...Object.fromEntries(entriesOf(written)) };
    return group ? jobsIn(group, job) : [[name, job]];
  });
}

function candidateFor(job: unknown, origin: Pick<Candidate, 'file' | 'place' | 'title'>): Candidate | [] {
  const written = textOf(dig(job, 'run')).trim();
  const cwd = resolvePath('.', textOf(dig(job, 'root')));
  if (written === '' || cwd === undefined || dig(job, 'skip') === true) return [];
  const variables = entriesOf(dig(job, 'env')).filter(([name]) => /^[A-Za-z]\w*$/.test(name));
  const candidate = {
    ...origin,
    cwd,
    env: Object.fromEntries(variables.map(([name, value]) => [name, textOf(value)])),
  };

  const [before = '', after, ...more] = written.split(FILE_LIST);
  if (after === undefined) return { ...candidate, run: written };
  if (more.length > 0 || /[;&|\n"']/.test(before + after))
    return { ...candidate, run: written, obstacle: 'takes a list of files from lefthook' };
  const run = `${before.trim().replace(/ --$/, '')}${after}`;
  const wanted = textsOf(dig(job, 'glob')).flatMap(alternatives);
  if (wanted.length === 0) return { ...candidate, run: `${run} .` };
  // Lefthook matches from the repository's root, and like git lets `*` cross folders.
  const fromRoot = (glob: string) => (cwd !== '.' && glob.includes('/') ? `:/${glob}` : glob);
  const unwanted = textsOf(dig(job, 'exclude')).flatMap(alternatives);
  return { ...candidate, run, files: [...wanted.map(fromRoot), ...unwanted.map((glob) => `:!${glob}`)] };
}

/** Git's pathspecs have no `{js,ts}`. */
function alternatives(glob: string): string[] {
  const [, start, choices, end] = /^([^{]*)\{([^{}]*)\}(.*)$/.exec(glob) ?? [];
  return choices === undefined ? [glob] : choices.split(',').map((choice) => `${start}${choice}${end}`);
}
