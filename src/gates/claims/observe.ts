import { setImmediate as breathe } from 'node:timers/promises';
import { clip, oneLine } from '../../domain/text.ts';
import { changesBetween } from '../../services/git/trees.ts';
import type { Context } from '../context.ts';
import { runScript } from './agent/sandbox.ts';
import { contradicted, LONGEST_QUOTE, type Observation, unverified, verified } from './claim.ts';
import { withCopy } from './commit.ts';
import { observe } from './detectors/index.ts';
import type { Dossier, Item } from './dossier.ts';
import { extract } from './reading/extract.ts';
import type { Tree } from './tree.ts';

const LONGEST_EVIDENCE = 400;

/** Runs each item's probe or script on a copy of some commit. */
export async function observeItems(
  context: Context,
  { documents }: Dossier,
  items: readonly Item[],
  { tree, dir }: { tree: Tree; dir: string },
): Promise<Map<Item, Observation>> {
  const { artifacts, masker, signal } = context;
  const observations = new Map<Item, Observation>();
  const look = async (item: Item): Promise<Observation> => {
    const { file, probe, script } = item;
    const stored = documents.find((document) => document.file === file && !document.committed);
    const text = stored ? await artifacts.get(stored.digest) : ((await tree.read(file)) ?? '');
    // The paths in a document from elsewhere start at the root.
    const document = stored ? file.replace(/.*\//, '') : file;
    if (probe) return observe({ ...item, probe }, { tree, document, text });
    const answer = await runScript(context, await artifacts.get(String(script)), dir);
    if ('problem' in answer)
      return unverified(`the agent's script passed its fixtures, but on the commit ${answer.problem}`);
    return (answer.holds ? verified : contradicted)(
      `an agent's script, which passed its fixtures, says: ${answer.evidence}`,
    );
  };
  for (const item of items) {
    // Once the files are cached nothing here waits, and the step's heartbeat would starve.
    await breathe(undefined, { signal });
    const { verdict, evidence, repair } = await look(item);
    const masked = await masker.text(evidence);
    const shown = clip(oneLine(masked), LONGEST_EVIDENCE);
    observations.set(item, { verdict, evidence: shown, repair: masked === evidence ? repair : undefined });
  }
  return observations;
}

/** Marks the contradictions that the branch did not cause: its base made the same claim, and it was false there too. */
export async function markInherited(context: Context, dossier: Dossier): Promise<void> {
  const { git, subject } = context;
  const wrong = dossier.items.filter(({ observation }) => observation?.verdict === 'contradicted');
  if (wrong.length === 0) return;
  const changes = await changesBetween(git, subject.mergeBase, subject.commit);
  const claimed = ({ method, probe, text }: Item): string =>
    method === 'agent' || !probe ? clip(text, LONGEST_QUOTE) : JSON.stringify(probe);

  await withCopy(context, subject.mergeBase, dossier.conduct, async (tree, dir) => {
    for (const { file } of dossier.documents) {
      const before = changes.find(({ path }) => path === file)?.from ?? file;
      const earlier = new Map(
        extract(before, (await tree.read(before)) ?? '').claims.map((one) => [claimed(one), one]),
      );
      for (const item of wrong.filter((one) => one.file === file && earlier.has(claimed(one)))) {
        const { doubt, denied } = earlier.get(claimed(item)) ?? {};
        const then = { ...item, file: before, doubt, denied };
        const seen = await observeItems(context, dossier, [then], { tree, dir });
        item.inherited = seen.get(then)?.verdict === 'contradicted';
      }
    }
  });
}
