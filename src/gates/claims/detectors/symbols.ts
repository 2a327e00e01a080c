import { contradicted, type Observation, unverified, verified } from '../claim.ts';
import type { Definition } from '../code/facts.ts';
import { isCode } from '../code/parse.ts';
import { numberIn } from '../numbers.ts';
import type { Tree } from '../tree.ts';
import type { Detector, Scene } from './detector.ts';
import { locate } from './paths.ts';

/** The files that a claim is about: those at a written path, or all. */
export async function filesIn(written: string | null, scene: Scene): Promise<string[] | Observation> {
  const place = written === null ? '' : await locate(written, scene);
  return typeof place === 'string' ? scene.tree.under(place) : place;
}

export const symbol: Detector<'symbol'> = async ({ name: qualified, file: written, relation }, scene) => {
  const { tree } = scene;
  const files = await filesIn(written, scene);
  if (!Array.isArray(files)) return files;
  const { name, owner } = split(qualified);
  let doubt = files.some(isCode) ? undefined : `${written} is in no language that is parsed`;

  // A file can export a name that it never spells, with `export *`.
  for (const file of files.length === 1 ? files : await tree.mentioning(name, files)) {
    const facts = await tree.facts(file);
    const definitions = facts?.definitions.filter((one) => one.name === name) ?? [];
    const found =
      relation === 'exported'
        ? (facts?.listed ?? facts?.exports)?.find((one) => one.name === name && owner === undefined)
        : definitions.find((one) => one.scope !== 'local' && (owner === undefined || one.owner === owner));
    if (found) return verified(`${qualified} is ${relation} at ${file}:${found.line}`);
    const possible =
      relation === 'exported'
        ? owner !== undefined || facts?.mayExport.some((one) => one === name || one === '*')
        : definitions.length > 0;
    if (!facts || facts.partial) doubt ??= `${file} cannot be parsed in full`;
    else if (possible) doubt ??= `the syntax of ${file} leaves open whether ${qualified} is ${relation} there`;
  }
  if (doubt) return unverified(doubt);

  const [real, another] = await definitionsOf(qualified, tree, tree.files);
  const evidence = `${written} does not ${relation === 'defined' ? 'define' : 'export'} ${qualified}`;
  if (!real) return contradicted(evidence);
  const moved = relation === 'defined' && !another ? { from: written, to: real.file } : undefined;
  return contradicted(`${evidence}; it is defined at ${real.file}:${real.line}`, moved);
};

export const constant: Detector<'constant'> = async ({ name, value, file }, scene) => {
  const files = await filesIn(file, scene);
  if (!Array.isArray(files)) return files;
  const definitions = await definitionsOf(name, scene.tree, files);
  const [first] = definitions;
  if (!first) return unverified(`no constant ${name} is defined in ${file ?? 'the code that is parsed'}`);
  const place = `${first.file}:${first.line}`;
  if (definitions.some(({ literal }) => literal !== first.literal))
    return unverified(`${name} is given several values, the first at ${place}`);
  if (first.literal === undefined) return unverified(`${name} is computed at ${place}`);

  const evidence = `${name} is ${first.literal} at ${place}`;
  const claimed = value.replace(/^(['"])(.*)\1$/, '$2');
  const [said, actual] = [numberIn(claimed), numberIn(first.literal)];
  const truth = /^(true|false)$/i.test(claimed) && claimed.toLowerCase() === first.literal.toLowerCase();
  if (truth || claimed === first.literal || (said !== undefined && said === actual)) return verified(evidence);
  // `30s` for 30000, or the name of another constant.
  if ((said === undefined) !== (actual === undefined) || first.literal.includes('\\')) return unverified(evidence);
  return contradicted(evidence, { from: claimed, to: first.literal });
};

function split(qualified: string): { name: string; owner?: string } {
  const parts = qualified.split(/::|[.#]/);
  return { name: parts.at(-1) ?? '', owner: parts.at(-2) };
}

async function definitionsOf(
  qualified: string,
  tree: Tree,
  files: readonly string[],
): Promise<(Definition & { file: string })[]> {
  const { name, owner } = split(qualified);
  const found: (Definition & { file: string })[] = [];
  for (const file of await tree.mentioning(name, files.filter(isCode))) {
    for (const one of (await tree.facts(file))?.definitions ?? []) {
      if (one.name === name && one.scope !== 'local' && (owner === undefined || one.owner === owner))
        found.push({ ...one, file });
    }
  }
  return found;
}
