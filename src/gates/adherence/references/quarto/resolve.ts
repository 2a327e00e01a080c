import type { Break } from '../manuscript.ts';
import type { Chapter } from './chapter.ts';

const QUARTO_KINDS = 'fig tbl lst eq sec thm lem cor prp cnj def exm exr sol rem alg tip nte wrn imp cau'.split(' ');
const PANDOC_CROSSREF = /^(fig|tbl|lst|eq|sec):/;

/** The chapters share their ids, and each has the bibliographies of its own settings. */
export function breaksOf(chapters: Chapter[]): Break[] {
  const pages = chapters.flatMap(({ pages }) => [...pages.values()]);
  const cellLabels = new Set(pages.flatMap((page) => page.cellLabels));
  const ids = new Set([...pages.flatMap((page) => page.ids), ...cellLabels]);
  const idleLabels = new Set(pages.flatMap((page) => page.idleLabels));
  const generators = pages.flatMap((page) => page.generators).join('\n');

  return chapters.flatMap(({ pages, bibliographies, customKinds }) => {
    const kinds = new Set([...QUARTO_KINDS, ...customKinds]);
    const keys = new Set(bibliographies.flatMap(({ keys }) => keys));
    const examples = new Set([...pages.values()].flatMap((page) => page.examples));
    const unknown =
      bibliographies.length === 0 ? 'no bibliography is named' : bibliographies.find((one) => one.unknown)?.unknown;

    const breakOf = (key: string): Omit<Break, 'file' | 'line'> | undefined => {
      if (examples.has(key)) return undefined;
      // `@Fig-hull` is `@fig-hull` at the start of a sentence.
      const id = key.charAt(0).toLowerCase() + key.slice(1);
      const kind = /^([^-]+)-/.exec(id)?.[1] ?? '';
      if (kinds.has(kind) || (PANDOC_CROSSREF.test(id) && !keys.has(key))) {
        if (idleLabels.has(id))
          return { kind: 'crossref', key: id, doubt: undecided(id, 'its cell is set to give no output') };
        if (ids.has(id) || cellLabels.has(id.replace(/-\d+$/, ''))) return undefined;
        const doubt = generators.includes(`#${kind}-`) ? undecided(id, 'a code cell may write its target') : undefined;
        return { kind: 'crossref', key: id, known: ids, doubt };
      }
      return keys.has(key)
        ? undefined
        : { kind: 'citation', key, known: keys, doubt: unknown && undecided(key, unknown) };
    };
    return [...pages].flatMap(([file, { mentions }]) =>
      mentions.flatMap(({ name, line }) => {
        const broken = breakOf(name);
        return broken ? { ...broken, file, line } : [];
      }),
    );
  });
}

function undecided(key: string, cause: string): string {
  return `Whether "@${key}" resolves cannot be decided from the text: ${cause}.`;
}
