import { parseMakefile } from '../../../domain/makefile.ts';
import { nearest } from '../../../domain/nearest.ts';
import { contradicted, type Observation, unverified, verified } from '../claim.ts';
import { folderOf, inside, type Tree } from '../tree.ts';
import type { Detector, Scene } from './detector.ts';
import { jsonOf, tableOf } from './manifests.ts';

/** What a file offers to run. It is `open` if it may offer more than can be read. */
interface Offer {
  names: string[];
  open: boolean;
}

export const script: Detector<'script'> = ({ name, folder }, scene) =>
  offered({ name, folder, noun: 'script', files: /^package\.json$/ }, scene, async (file) => {
    const manifest = jsonOf((await scene.tree.read(file)) ?? '');
    const scripts = Object.keys(tableOf(manifest?.scripts));
    // With no `start` script, npm runs server.js.
    const served = scene.tree.isFile(inside(folderOf(file), 'server.js') ?? '');
    return { names: served ? [...scripts, 'start'] : scripts, open: !manifest };
  });

export const target: Detector<'target'> = ({ name, folder }, scene) =>
  offered({ name, folder, noun: 'target', files: /^(GNUm|M|m)akefile$/ }, scene, (file) =>
    targetsOf(scene.tree, file, name),
  );

async function offered(
  { name, folder, noun, files }: { name: string; folder: string | null; noun: string; files: RegExp },
  { tree, document }: Scene,
  read: (file: string) => Promise<Offer>,
): Promise<Observation> {
  const all = tree.named(files);
  const starts = [folderOf(document), ''].map((start) => inside(start, folder ?? '.'));
  const own = starts.flatMap((start) => all.filter((file) => folderOf(file) === start));
  const offers = new Map<string, Offer>();
  for (const file of all) offers.set(file, await read(file));

  const having = all.filter((file) => offers.get(file)?.names.includes(name));
  // A list of commands may start each `cd` from the top, and the first is often into the fresh clone.
  const meant = own.length > 0 ? own : all.filter((file) => folderOf(file) && folder?.endsWith(`/${folderOf(file)}`));
  const found = meant.find((file) => having.includes(file));
  if (found) return verified(`${found} has the ${noun} ${name}`);
  const [file] = own;
  if (!file) return unverified(`the commit has nothing in ${folder ?? 'that folder'} that could declare the ${noun}`);
  if (having[0] && folder === null) return unverified(`${file} has no ${noun} ${name}, but ${having[0]} has`);
  if (own.some((file) => offers.get(file)?.open)) return unverified(`${file} may have ${noun}s that cannot be read`);
  const near = nearest(name, offers.get(file)?.names ?? []);
  return contradicted(`${file} has no ${noun} ${name}${near ? `; the nearest is ${near}` : ''}`);
}

async function targetsOf(tree: Tree, makefile: string, wanted: string): Promise<Offer> {
  const folder = folderOf(makefile);
  const offer: Offer = { names: [], open: false };
  const files = new Set([makefile]);
  for (const file of files) {
    const text = await tree.read(file);
    if (text === undefined) offer.open = true;
    for (const statement of parseMakefile(text ?? '')) {
      if (statement.kind === 'other' && !/^\$\((info|warning|error) /.test(statement.text)) offer.open = true;
      if (statement.kind === 'include')
        for (const path of statement.argument.split(' ')) files.add(inside(folder, path) ?? path);
      if (statement.kind !== 'rule') continue;
      for (const name of statement.targets.split(' ')) {
        const [before = '', after] = name.split('%');
        const fits = after !== undefined && wanted.startsWith(before) && wanted.endsWith(after);
        if (fits || name.includes('$') || name === '.DEFAULT') offer.open = true;
        else offer.names.push(name);
      }
    }
  }
  return offer;
}
