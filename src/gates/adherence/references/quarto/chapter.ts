import { posix } from 'node:path';
import { foldersAbove } from '../shelf.ts';
import { type Page, scanMarkdown, scanNotebook } from './page.ts';
import { type Bibliography, type Loader, listAt, type Settings, wordsAt } from './settings.ts';

/** What is rendered as one page. */
export interface Chapter {
  /** Its own file first, then those that it includes. */
  pages: Map<string, Page>;
  bibliographies: Bibliography[];
  /** The kinds of cross-reference that its settings add to Quarto's. */
  customKinds: string[];
}

export async function readChapter(loader: Loader, path: string, text: string, project?: Settings[]): Promise<Chapter> {
  const settings = [...(project ?? [])];
  const folders = foldersAbove(path);
  for (const folder of project ? folders.slice(0, folders.indexOf(loader.top) + 1) : [])
    settings.push(...(await loader.optionalSettings(posix.join(folder, '_metadata'))));

  const pages = new Map<string, Page>();
  const texts = new Map([[path, text]]);
  loader.uses.add(path);
  for (const [file, text] of texts) {
    await loader.shelf.budget.check();
    const page = file.endsWith('.ipynb')
      ? await loader.parse(file, 'crossref', `notebook ${file}`, () => scanNotebook(text))
      : scanMarkdown(text);
    if (!page) continue;
    pages.set(file, page);
    // An included file is pasted in, so the paths in it start from the page, however deep it lies.
    for (const yaml of page.metadata) settings.push(...(await loader.settings(path, text, yaml)));
    for (const { name, line } of page.includes) {
      const target = loader.pathOf(name, path);
      const included = await loader.require(target, 'crossref', { file, line });
      if (included !== undefined && !texts.has(target)) texts.set(target, included);
    }
  }

  const bibliographies: Bibliography[] = [];
  for (const source of settings) bibliographies.push(...(await loader.bibliographies(source)));
  const custom = settings.flatMap(({ data }) => listAt(data, 'crossref', 'custom'));
  return { pages, bibliographies, customKinds: custom.flatMap((kind) => wordsAt(kind, 'key')) };
}
