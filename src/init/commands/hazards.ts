/** What makes a program unfit to be a check. */
import { posix } from 'node:path';
import { resolvePath } from '../../services/recipes/paths.ts';
import { dig, type Project, textOf } from '../project.ts';
import type { Call } from './trace.ts';

const WRITE_OPTION =
  /^--(fix(-only)?|write(-changes)?|apply(-unsafe)?|in-place|auto-?correct(-all)?|update-?[sS]napshots?|snapshot-update)(=(?!no$|false$).*)?$/;
const WATCH_OPTION = /^--(watch(All)?|looponfail)(=true)?$/;

const WRITERS =
  /^(go (fmt|fix|generate|mod (tidy(?!.* -diff)|vendor))|golangci-lint fmt(?!.* --diff)|cargo (fix|update)|pyupgrade|lint-staged|git (add|commit|stash|reset|checkout|clean))( |$)/;
const WATCHERS =
  /^(nodemon|ptw|pytest-watch|watchexec|sphinx-autobuild|vite$|(vite|next|nuxt|astro|turbo|cargo|quarto|mkdocs) (dev|watch|serve|preview)|cypress open|ng test(?!.* --(no-watch|watch=false)))( |$)/;
const SHIPPERS =
  /^((npm|pnpm|yarn|bun|cargo|uv|poetry|pdm|hatch|quarto|changeset|lerna) publish|git push|docker (push|login)|mkdocs gh-deploy|gh|twine upload|goreleaser|semantic-release|codecov|coveralls|goveralls|chromatic|vercel|netlify|wrangler (deploy|publish|pages)|firebase deploy|flyctl|aws|gcloud|az|kubectl|helm (install|upgrade|push)|terraform (apply|destroy)|ssh|scp)( |$)/;
const MACHINE_INSTALLS =
  /^(sudo|apt|apt-get|apk|yum|dnf|brew|choco|(npm|pnpm) (i|install|add) (.* )?(-g|--global))( |$)/;
const INSTALLS =
  /^((npm|pnpm|yarn|bun) ((--prefix|-C|--dir|--cwd|--filter) \S+ |-\S+ )*(ci|i|install|add|config|store|cache)|yarn( -\S+)*$|corepack (enable|prepare|install)|pip (uninstall|list|freeze)|(pip|pipx|gem|bundle|composer|poetry|pdm|cargo|playwright|pre-commit) install|poetry (config|env|sync)|pdm sync|uv (sync|pip|venv|python|tool install)|go (get|install|env|version|mod download)|cargo (fetch|generate-lockfile)|rustup|venv|virtualenv|ensurepip|\S+ (--version|-V)$|(node|npm|pnpm|yarn|bun) -v$)( |$)/;
const REPORTS = /^(lcov|genhtml|coverage (combine|erase|html|json|lcov|xml)|playwright merge-reports)( |$)/;
const CHORES = new Set(
  `: . [ [[ awk basename bash case cat cd chmod command cp curl cut date dirname echo env exit export false find git head jq
  ln local ls mkdir mktemp mv popd printenv printf pushd pwd read return rimraf rm sed set sh shift sleep sort source tail
  tar tee test touch tr trap true type uname uniq unset unzip wait wc wget which xargs zip`.split(/\s+/),
);

const matches = (pattern: RegExp) => (call: Call) => pattern.test(call.words.join(' '));
const isAmong = (options: string | undefined, word: string): boolean => options?.split(' ').includes(word) ?? false;

export const ships = matches(SHIPPERS);
export const installsOnMachine = matches(MACHINE_INSTALLS);
export const installs = matches(INSTALLS);
export const usesDocker = matches(/^(docker|docker-compose|podman)( |$)/);
export const startsService = matches(/^(docker|docker-compose|podman) (.* )?(up|start|-d|--detach)( |$)/);
export const runsHooks = matches(/^(pre[-_]commit|prek|lefthook) run( |$)/);

/** Whether it does something other than prepare, report or pass the work on. */
export function works(call: Call): boolean {
  const isChore =
    CHORES.has(call.words[0] ?? '') || [installs, installsOnMachine, ships, matches(REPORTS)].some((is) => is(call));
  return !call.delegates && call.words[0] !== '' && !isChore;
}

export function isWriteOption(word: string, { tool }: Call): boolean {
  return WRITE_OPTION.test(word) || isAmong(tool?.writes, word);
}

export function isWatchOption(word: string, { tool }: Call): boolean {
  return WATCH_OPTION.test(word) || isAmong(tool?.watches, word);
}

export function hasCheckOption({ words, tool }: Call): boolean {
  return words.some((word) => isAmong(tool?.checksWith, word));
}

export async function writes(call: Call, project: Project): Promise<boolean> {
  const { words, tool } = call;
  if (words.some((word) => isWriteOption(word, call)) || matches(WRITERS)(call)) return true;
  if (tool?.name === 'ruff check') return !words.includes('--no-fix') && ruffFixes(project, call.cwd);
  if (tool?.name === 'quarto render') return !words.includes('--output-dir') && rendersIntoTree(project, call.cwd);
  return tool?.otherwise === 'writes' && !hasCheckOption(call);
}

/** Bare `vitest` does not: it watches only when stdin is a terminal. */
export function watches(call: Call): boolean {
  if (call.words.some((word) => /^--(no-watch|watch(All)?=false)$/.test(word))) return false;
  return call.words.some((word) => isWatchOption(word, call)) || matches(WATCHERS)(call);
}

/** Whether it can exit with an error for what it finds. `gofmt -l` cannot, unless another program reads its list. */
export function canFail(call: Call, all: readonly Call[]): boolean {
  if (call.muted) return false;
  if (call.tool?.language === 'go' && call.tool.kind === 'format')
    return all.some(matches(/^(test|\[\[?|grep|diff|exit|false|awk)( |$)/));
  return call.tool?.otherwise !== 'prints' || hasCheckOption(call);
}

/** With `fix = true` in its settings, a bare `ruff check` rewrites files. */
export async function ruffFixes(project: Project, cwd: string): Promise<boolean> {
  const folder = project.nearest(cwd, '.ruff.toml', 'ruff.toml', 'pyproject.toml') ?? cwd;
  const own = ['.ruff.toml', 'ruff.toml'].find((name) => project.has(folder, name));
  const settings = own
    ? await project.data(folder, own)
    : dig(await project.data(folder, 'pyproject.toml'), 'tool', 'ruff');
  return dig(settings, 'fix') === true;
}

async function rendersIntoTree(project: Project, cwd: string): Promise<boolean> {
  const config = ['_quarto.yml', '_quarto.yaml'].map((name) => posix.join(cwd, name)).find((file) => project.has(file));
  const output = config && textOf(dig(await project.data(config), 'project', 'output-dir'));
  const folder = output && resolvePath(cwd, output);
  return !!folder && project.has(folder, 'index.html');
}
