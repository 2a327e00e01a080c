/** Which Markdown files make a manuscript: a Quarto book, a page of any other project, or a file on its own. */
import { posix } from 'node:path';
import type { Manuscript } from '../manuscript.ts';
import { foldersAbove, type Shelf } from '../shelf.ts';
import { type Chapter, readChapter } from './chapter.ts';
import { breaksOf } from './resolve.ts';
import { Loader, listAt, placeIn, type Settings, valueAt, wordsAt } from './settings.ts';

const PAGE = /\.(qmd|rmd|md|markdown)$/i;
const PROJECT_FILE = /(^|\/)_quarto\.ya?ml$/;
/** What Quarto leaves out of a project unless it is asked for by name. */
const NOT_RENDERED = /(^|\/)([_.]|(README|CLAUDE|AGENTS)\.\w+$)/;
/** Any README has an `@` in it somewhere. A plain Markdown file is a manuscript only if it says what it cites. */
const NAMES_SOURCES = /^(bibliography[ \t]*:|references[ \t]*:\s*(\[\s*\{|- )[\s\S]{0,2000}?\bid:)/m;

export async function markdownManuscripts(shelf: Shelf): Promise<Manuscript[]> {
  const texts = await shelf.readAll(PAGE);
  const projects = new Set([...(await shelf.readAll(PROJECT_FILE)).keys()].map((path) => posix.dirname(path)));
  const parsed = new Map<string, Promise<unknown>>();
  const drafts: { root: string; loader: Loader; chapters: Chapter[] }[] = [];
  const isRendered = new Map<string, (path: string) => boolean>();

  for (const top of projects) {
    const loader = new Loader(shelf, top, parsed);
    const settings = await projectSettings(loader);
    const isBook = settings.some(({ data }) => valueAt(data, 'project', 'type') === 'book' || valueAt(data, 'book'));
    isRendered.set(top, isBook ? () => false : await renderTest(settings));
    if (isBook) drafts.push({ root: settings[0]?.file ?? top, loader, chapters: await readBook(loader, settings) });
  }
  for (const [path, text] of texts) {
    const above = foldersAbove(path);
    const top = above.find((folder) => projects.has(folder));
    const isInProject = top !== undefined && isRendered.get(top)?.(posix.relative(`/${top}`, `/${path}`));
    const isInBook = drafts.some(({ root, loader }) => PROJECT_FILE.test(root) && loader.uses.has(path));
    if (isInBook || !(isInProject || standsAlone(path, text, top))) continue;
    const loader = new Loader(shelf, top ?? posix.dirname(path), parsed);
    // A project file that came or went in any of these folders changes what the page is part of.
    for (const folder of above.slice(0, top ? above.indexOf(top) : undefined))
      for (const name of ['_quarto.yml', '_quarto.yaml']) loader.uses.add(posix.join(folder, name));
    const settings = top ? await projectSettings(loader) : undefined;
    drafts.push({ root: path, loader, chapters: [await readChapter(loader, path, text, settings)] });
  }

  const parts = new Set(drafts.flatMap(({ chapters }) => chapters.flatMap(({ pages }) => [...pages.keys()].slice(1))));
  const isPart = ({ root, chapters }: (typeof drafts)[number]): boolean =>
    parts.has(root) &&
    !drafts.some((other) => other.root > root && includes(chapters, other.root) && includes(other.chapters, root));
  return drafts
    .filter((draft) => !isPart(draft))
    .map(({ root, loader, chapters }) => ({
      root,
      uses: loader.uses,
      breaks: [...loader.warnings, ...breaksOf(chapters)],
    }));
}

function includes(chapters: Chapter[], path: string): boolean {
  return chapters.some(({ pages }) => pages.has(path));
}

function standsAlone(path: string, text: string, project: string | undefined): boolean {
  if (posix.basename(path).startsWith('_') || project !== undefined) return false;
  if (/\.qmd$/i.test(path)) return true;
  return text.startsWith('---') && NAMES_SOURCES.test(text.slice(0, text.search(/\n(---|\.\.\.)/)));
}

/** The project file, and with it every profile: which one a build uses is not written anywhere. */
async function projectSettings(loader: Loader): Promise<Settings[]> {
  const stem = posix.join(loader.top, '_quarto');
  const profiles = loader.shelf.paths.filter(
    (path) => path.startsWith(`${stem}-`) && /^[^/]+\.ya?ml$/.test(path.slice(stem.length)),
  );
  const settings = await loader.optionalSettings(stem);
  for (const profile of profiles) settings.push(...(await loader.optionalSettings(profile.replace(/\.ya?ml$/, ''))));
  return settings;
}

async function renderTest(settings: Settings[]): Promise<(path: string) => boolean> {
  const globs = settings.flatMap(({ data }) => wordsAt(data, 'project', 'render'));
  const { default: picomatch } = await import('picomatch');
  // A folder stands for all that is in it, and a pattern with no folder matches at any depth.
  const matcher = (patterns: string[]): ((path: string) => boolean) =>
    picomatch(
      patterns
        .map((glob) => glob.replace(/^!?\.?\/?|\/$/g, '') || '**')
        .flatMap((glob) => [glob, `${glob}/**`, ...(/^\*[^/]*$/.test(glob) ? [`**/${glob}`] : [])]),
    );
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const [isWanted, isExcluded] = [matcher(wanted), matcher(globs.filter((glob) => glob.startsWith('!')))];
  return (path) =>
    wanted.includes(path) || (!NOT_RENDERED.test(path) && !isExcluded(path) && (wanted.length === 0 || isWanted(path)));
}

async function readBook(loader: Loader, settings: Settings[]): Promise<Chapter[]> {
  const chapters = new Map<string, Chapter>();
  for (const source of settings) {
    const entries = ['chapters', 'appendices', 'references'].flatMap((key) => listAt(source.data, 'book', key));
    for (const name of chapterFiles(entries)) {
      const path = posix.join(loader.top, name);
      const text = await loader.require(path, 'crossref', placeIn(source, name));
      if (text !== undefined && !chapters.has(path))
        chapters.set(path, await readChapter(loader, path, text, settings));
    }
  }
  return [...chapters.values()];
}

/** A part is named by a file or by a title, and has chapters of its own. */
function chapterFiles(entries: unknown[], depth = 0): string[] {
  return entries.flatMap((entry) => {
    if (typeof entry === 'string') return PAGE.test(entry) || entry.endsWith('.ipynb') ? entry : [];
    const inner = ['part', 'href', 'file', 'chapters'].flatMap((key) => listAt(entry, key));
    return depth < 10 ? chapterFiles(inner, depth + 1) : [];
  });
}
