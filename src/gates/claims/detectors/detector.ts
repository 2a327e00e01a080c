import type { Observation } from '../claim.ts';
import type { ProbeOf, ProbeType } from '../probe.ts';
import type { Tree } from '../tree.ts';

/** Where a claim is made: the commit, and the document, whose folder its paths may start from. */
export interface Scene {
  tree: Tree;
  document: string;
  /** The document's own text, which need not be in the commit. */
  text: string;
}

export type Detector<Type extends ProbeType> = (probe: ProbeOf<Type>, scene: Scene) => Promise<Observation>;
export type Detectors = { [Type in ProbeType]: Detector<Type> };

export const PROSE = /\.(mdx?|markdown|rst|txt|adoc)$/i;

/** A file that uses a name in a way that no detector reads. It is a reason not to contradict, never a proof. */
export async function otherUseOf(name: string, tree: Tree, files: readonly string[]): Promise<string | undefined> {
  const others = files.filter((file) => !PROSE.test(file));
  for (const file of await tree.mentioning(name, others)) {
    const facts = await tree.facts(file);
    if (!facts || facts.partial || facts.words.has(name)) return file;
  }
  return undefined;
}
