import { count } from '../../domain/text.ts';
import { matcher } from '../../policy/paths.ts';
import { isLockFile } from '../../services/workspace/lock-files.ts';
import { CATEGORIES, type Category } from './categories.ts';
import type { CategoryName } from './checklists.ts';
import { type ChangedLine, withoutComments } from './comments.ts';
import { keywordFinder } from './keywords.ts';

export interface ChangedFile {
  path: string;
  from?: string;
  /** Empty for a binary file, or one that only moved or changed its mode. */
  lines: ChangedLine[];
}

export interface Classification {
  name: CategoryName;
  state: 'matched' | 'not matched' | 'not applicable';
  /** The first signal in each file, or the project's reason. It never quotes a line, which may hold a secret. */
  evidence: string[];
  paths: string[];
}

const MOST_EVIDENCE = 20;

const PROSE = /\.(?:md|markdown|rst|adoc)$/i;
const TEST_FILE = /[._](?:test|spec)\.\w+$|^test_.*\.py$|^conftest\.py$|\.snap$/;
const TEST_FOLDER = /^(?:__(?:tests|mocks|fixtures|snapshots)__|testdata)$/;
/** Where folders are routes, `api/test/route.ts` is served like any other. */
const MAYBE_TEST_FOLDER = /^(?:tests?|spec|e2e|cypress|fixtures)$/;
const ROUTES_FOLDER = /^(?:api|app|pages|routes|functions|controllers)$/;

/** One row for each of the six categories. One that `categories` lacks is judged by its default signals. */
export function classify(categories: readonly Category[], files: readonly ChangedFile[]): Classification[] {
  const working = files.flatMap(workIn);
  return CATEGORIES.map((defaults): Classification => {
    const { name } = defaults;
    const category = categories.find((own) => own.name === name);
    if (category?.notApplicable !== undefined) {
      return { name, state: 'not applicable', evidence: [category.notApplicable], paths: [] };
    }

    const signalIn = signalFinder(category ?? defaults);
    const hits = working.flatMap((file) => {
      const signal = signalIn(file);
      return signal ? { path: file.path, signal } : [];
    });
    const evidence = hits.slice(0, MOST_EVIDENCE).map(({ signal }) => signal);
    if (hits.length > MOST_EVIDENCE) evidence.push(`and ${count(hits.length - MOST_EVIDENCE, 'more file')}`);
    return { name, state: hits.length > 0 ? 'matched' : 'not matched', evidence, paths: hits.map(({ path }) => path) };
  });
}

/** The file with only its code, or nothing if the change cannot alter what the product does. */
function workIn(file: ChangedFile): ChangedFile[] {
  if (pathsOf(file).every((path) => PROSE.test(path) || isLockFile(path) || isTest(path))) return [];
  const lines = withoutComments(file.path, file.lines).filter(({ text }) => text.trim());
  const onlyComments = lines.length === 0 && file.lines.length > 0 && !file.from;
  return onlyComments ? [] : [{ ...file, lines }];
}

function isTest(path: string): boolean {
  const folders = path.split('/');
  if (TEST_FILE.test(folders.pop() ?? '') || folders.some((folder) => TEST_FOLDER.test(folder))) return true;
  const at = folders.findIndex((folder) => MAYBE_TEST_FOLDER.test(folder));
  if (at < 0) return false;
  return folders[at - 1] === 'src' || !folders.slice(0, at).some((folder) => ROUTES_FOLDER.test(folder));
}

function signalFinder({
  paths,
  keywords,
}: Pick<Category, 'paths' | 'keywords'>): (file: ChangedFile) => string | undefined {
  const exclusions = paths.filter((glob) => glob.startsWith('!'));
  const globs = paths
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => {
      const anywhere = glob.includes('/') ? glob : `**/${glob}`;
      return { glob, matches: matcher([anywhere, ...exclusions].map(comparable)) };
    });
  const finders = keywords.map((keyword) => ({ keyword, isIn: keywordFinder(keyword) }));

  return (file) => {
    for (const { side, line, text } of file.lines) {
      const found = finders.find(({ isIn }) => isIn(text));
      const path = side === 'removed' ? (file.from ?? file.path) : file.path;
      if (found) return `${path}:${line} ${side === 'added' ? 'adds' : 'removes'} a line with "${found.keyword}"`;
    }
    for (const path of pathsOf(file)) {
      const found = globs.find(({ matches }) => matches(comparable(path)));
      if (found) return `${path} matches ${found.glob}`;
    }
    return undefined;
  };
}

/** Without letter case, or the brackets of a route group such as `(auth)`, which a glob would read as a pattern. */
function comparable(path: string): string {
  return path.toLowerCase().replace(/(?<=^|\/)\(([\w-]+)\)(?=\/|$)/g, '$1');
}

function pathsOf({ path, from }: ChangedFile): string[] {
  return from ? [path, from] : [path];
}
