import type { Files } from '../../domain/files.ts';
import { moveTo } from './paths.ts';
import { followProgram } from './programs.ts';
import { followShell } from './shell-scripts.ts';
import { type RecipeChange, Trail } from './trail.ts';
import { TooMuchToFollow, Tree } from './tree.ts';

export type { RecipeChange };

/**
 * The scripts, targets and script files that a command runs and that differ between two commits.
 * It is followed through both, since each may lead to pieces that the other does not.
 */
export async function changedRecipes(
  command: { run: string; cwd?: string },
  base: Files,
  head: Files,
): Promise<RecipeChange[]> {
  const cwd = moveTo('.', [command.cwd ?? '.']);
  const [before, after] = [new Tree(base), new Tree(head)];
  const trails = [before, after].map((tree) => new Trail(tree, followShell, followProgram));
  const changes: RecipeChange[] = [];

  /** What lies past the bound may have changed, so reaching it is reported along with what was found. */
  const bounded = async (work: () => Promise<void>) => {
    for (const tree of [before, after]) tree.renewBudget();
    try {
      await work();
    } catch (error) {
      if (!(error instanceof TooMuchToFollow)) throw error;
      changes.push({ file: cwd, what: 'possibly more (there is too much of it to follow)', content: '' });
    }
  };

  for (const trail of trails) await bounded(() => trail.shell(command.run, { cwd }));
  await bounded(async () => {
    for (const read of new Map(trails.flatMap((trail) => [...trail.pieces])).values()) {
      const [old, now] = await Promise.all([read(before), read(after)]);
      if (now && now.content !== old?.content) changes.push(now);
      if (old && !now) changes.push({ ...old, content: '' });
    }
  });

  const distinct = new Map(changes.map((change) => [`${change.what}\n${change.content}`, change]));
  return [...distinct].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, change]) => change);
}
