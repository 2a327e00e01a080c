import { posix } from 'node:path';
import { count } from '../../../domain/text.ts';
import { contradicted, type Observation, unverified, verified } from '../claim.ts';
import { numberIn, spell } from '../numbers.ts';
import { folderOf, inside, type Tree } from '../tree.ts';
import type { Detector, Scene } from './detector.ts';

const NEVER_COMMITTED =
  /(^|\/)(node_modules|dist|build|out|target|coverage|vendor|\.?venv|__pycache__|\.git|\.next|\.cache|te?mp|logs?)(\/|$)|(^|\/)\.env(\.(?!example|sample|template)[\w.]+)?$|\.local(\.\w+)?$/i;
const COMMON_NAME = /^(index|main|mod|lib|__init__|readme|page|route|layout|types|utils|config|package|skill)\./i;

/** The file or folder that a written path means, or what to say of a claim that rests on it. */
export async function locate(written: string, scene: Scene): Promise<string | Observation> {
  const { tree, document } = scene;
  const readings = readingsOf(written, document);
  if (readings.length === 0) return contradicted(`${written} is outside the repository`);
  const followed = readings.map((path) => tree.follow(path));
  const found = followed.find((path) => path !== undefined && tree.has(path));
  if (found !== undefined) return found;
  if (followed.includes(undefined))
    return unverified(`${written} leads into a submodule, or through a link that leaves`);

  const tail = inside('', written);
  const deeper = [...tree.files, ...tree.folders].filter((path) => path.endsWith(`/${tail}`));
  if (deeper.length === 1 && deeper[0] && !written.includes('/')) return deeper[0];
  if (deeper[0] && !(written.includes('/') && (await renameOf(readings, tree))))
    return unverified(`${written} is not there as written, and may mean ${deeper[0]}`);

  const stems = readings.map((path) => path.replace(/\.[cm]?js$/, ''));
  const module = tree.files.find((file) => stems.some((stem) => `/${file}`.replace(/\.\w+$/, '').endsWith(`/${stem}`)));
  if (module && !/\.[cm]?js$/.test(written)) return unverified(`${written} may mean ${module}`);
  return missing(written, readings, scene);
}

/** What to say of a path that the commit does not have under any of its readings. */
export async function missing(written: string, readings: readonly string[], scene: Scene): Promise<Observation> {
  const { tree } = scene;
  const folder = folderOf(scene.document);
  // `logs/*` ignores what is in a folder, and git keeps no empty one.
  if (readings.some((path) => tree.ignores(path) || (written.endsWith('/') && tree.ignores(`${path}/any`))))
    return unverified(`git ignores ${written}, so no commit can show it`);
  const template = readings.flatMap((path) => ['example', 'sample', 'template', 'dist'].map((end) => `${path}.${end}`));
  const made = NEVER_COMMITTED.exec(written);
  const tracked = made && tree.isFolder(written.slice(0, made.index + made[0].length).replace(/\/$/, ''));
  if ((made && !tracked) || template.some((path) => tree.isFile(path)))
    return unverified(`${written} looks like something that is built or set up locally`);

  const move = (await renameOf(readings, tree)) ?? namesakeOf(readings, tree);
  if (!move) return contradicted(`the commit has no ${written}`);
  // The repair starts from the same folder as the path that it replaces.
  const rooted = written.startsWith('/') || inside(folder, written) !== move.from;
  const path = posix.relative(rooted ? '/' : `/${folder}`, `/${move.to}`);
  const to = path.startsWith('../') ? path : `${/^\.?\//.exec(written)?.[0] ?? ''}${path}`;
  return contradicted(`the commit has no ${written}; the file is at ${move.to}`, { from: written, to });
}

interface Move {
  from: string;
  to: string;
}

function readingsOf(written: string, document: string): string[] {
  return [...new Set([inside(folderOf(document), written), inside('', written)])].filter((path) => path !== undefined);
}

async function renameOf(readings: readonly string[], tree: Tree): Promise<Move | undefined> {
  for (const from of readings) {
    const to = await tree.source.renamed?.(from);
    if (to !== undefined && tree.isFile(to)) return { from, to };
  }
  return undefined;
}

/** The only file of the same name, unless the name is one that any folder might have. */
function namesakeOf(readings: readonly string[], tree: Tree): Move | undefined {
  const from = readings.at(-1) ?? '';
  const name = posix.basename(from).toLowerCase();
  const [to, another] = tree.files.filter((file) => posix.basename(file).toLowerCase() === name);
  return to && !another && name.includes('.') && !COMMON_NAME.test(name) ? { from, to } : undefined;
}

export const path: Detector<'path'> = async ({ path: written, expect }, scene) => {
  const { tree, document } = scene;
  if (expect === 'absent') {
    const readings = readingsOf(written, document);
    if (readings.length === 0) return unverified(`${written} is outside the repository`);
    if (readings.some((path) => tree.has(path))) return contradicted(`the commit still has ${written}`);
  }
  const place = await locate(written, scene);
  if (expect === 'absent') {
    const gone = typeof place !== 'string' && place.verdict === 'contradicted';
    return gone
      ? verified(`the commit has no ${written}`)
      : unverified(`${written} may mean a file that is still there`);
  }
  if (typeof place === 'string') {
    if (written.endsWith('/') && tree.isFile(place)) return contradicted(`${place} is a file, not a folder`);
    return verified(`the commit has ${place || 'its root'}`);
  }
  if (expect === 'present' || place.verdict !== 'contradicted') return place;
  if (looksOurs(written, scene) || (/[^.]\//.test(written) && (await renameOf(readingsOf(written, document), tree))))
    return place;
  return unverified(`the commit has no ${written}, and nothing shows that it is this project's`);
};

/** Whether a path that is only mentioned starts in a folder of this repository. */
function looksOurs(written: string, { tree, document }: Scene): boolean {
  const [first = '', ...rest] = written.replace(/^\.\//, '').split('/');
  // `tools/list` may as well be a method, a branch or a media type.
  if (first === '..' || !rest[0] || (rest.length === 1 && !rest[0].includes('.'))) return false;
  if (tree.isFolder(inside(folderOf(document), first) ?? first)) return true;
  // Every project has a `src`, so for a document in a subfolder the root's is too little to go by.
  return tree.isFolder(posix.dirname(written));
}

export const countOf: Detector<'count'> = async ({ folder: written, count: claimed, of }, scene) => {
  const { tree } = scene;
  const folder = await locate(written, scene);
  if (typeof folder !== 'string') return folder;
  if (!tree.isFolder(folder) || numberIn(claimed) === undefined) return unverified(`${written} cannot be counted`);

  const all = (of === 'files' ? [...tree.files, ...tree.links] : tree.folders).filter(
    (path) => path !== folder && path.startsWith(folder && `${folder}/`),
  );
  const direct = all.filter((path) => folderOf(path) === folder);
  const visible = (paths: string[]): string[] => paths.filter((path) => !/(^|\/)(\.[^/]*|__init__\.py)$/.test(path));
  // People count with or without subfolders, and with or without hidden files.
  const counts = [direct, all, visible(direct), visible(all)].map(({ length }) => length);
  const noun = of.slice(0, -1);
  const match = counts.find((length) => length === numberIn(claimed));
  if (match !== undefined) return verified(`${written} has ${count(match, noun)}`);
  const deep = all.length === direct.length ? '' : `, and ${all.length} at any depth`;
  const repair = new Set(counts).size === 1 ? { from: claimed, to: spell(all.length, claimed) } : undefined;
  return contradicted(`${written} has ${count(direct.length, noun)}${deep}`, repair);
};
