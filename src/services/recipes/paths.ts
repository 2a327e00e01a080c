import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Tree } from './tree.ts';

/** Stands in a word for a value that only running the command would give. */
export const UNKNOWN = '\ufffd';

/** Where the repository is taken to be, for scripts that work with absolute paths. */
const ROOT = '/plimsoll-repository';

export function absolute(path: string): string {
  return posix.resolve(ROOT, path);
}

/** The path from the repository's root; undefined if it is outside or unknown. */
export function resolvePath(cwd: string, written: string): string | undefined {
  // An unknown start, as in `$CI_PROJECT_DIR/scripts/ci.sh`, is most often the root.
  const path = written.startsWith(`${UNKNOWN}/`) ? ROOT + written.slice(1) : written;
  if (path.includes(UNKNOWN) || /[\0\n]/.test(path) || path.length > 1024) return undefined;
  const relative = posix.relative(ROOT, posix.resolve(ROOT, cwd, path));
  return relative.split('/')[0] === '..' ? undefined : relative || '.';
}

/** The folder after moving to each of these in turn. A move that cannot be resolved is not made. */
export function moveTo(cwd: string, folders: string[]): string {
  return folders.reduce((from, folder) => resolvePath(from, folder) ?? from, cwd);
}

/** A folder and those above it, up to the root. */
export function upwards(folder: string): string[] {
  return folder === '.' ? ['.'] : [folder, ...upwards(posix.dirname(folder))];
}

/** A glob with many stars can take exponential time, so such a one is taken to match. */
export function matcher(glob: string): (name: string) => boolean {
  if (glob.length > 1024 || (glob.match(/\*+/g) ?? []).length > 5) return () => true;
  const isMatch = glob === '' ? () => false : picomatch(glob, { dot: true, noextglob: true, nonegate: true });
  return (name) => name === glob || isMatch(name);
}

/** For a name that is only partly known, such as `test-$shell`: a test for the names that it could be. */
export function couldBe(name: string): ((candidate: string) => boolean) | undefined {
  const [start = '', ...rest] = name.split(UNKNOWN);
  const end = rest.at(-1);
  if (end === undefined || start + end === '') return undefined;
  return (candidate) => candidate.startsWith(start) && candidate.endsWith(end);
}

/** The files and folders that a word with a `*` names, as absolute paths. Any other word stays as it is. */
export async function expandGlob(word: string, cwd: string, tree: Tree): Promise<string[]> {
  const glob = word.includes('*') ? resolvePath(cwd, word) : undefined;
  if (glob === undefined) return [word];
  const files = await tree.list();
  tree.spend(files.length);
  const paths = tree.remember('paths', () => [...new Set(files.flatMap(upwards))]);
  return paths.filter(matcher(glob)).map(absolute);
}
