/** M8: the names of new migrations, and the fate of merged ones. */
import type { Change } from '../../../../domain/files.ts';
import { inOrder, isMigration, isRepeatable, type Version, versionOf, within } from '../layout.ts';
import { finding, type MigrationFinding, type Notes } from './notes.ts';

export function* checkNames(dir: string, changes: readonly Change[], basePaths: readonly string[]): Notes {
  const counts = (path: string): boolean => isMigration(dir, path) && !isRepeatable(path);
  const merged = inOrder(dir, basePaths.filter(counts)).flatMap((path) => versionOf(dir, path) ?? []);
  const taken = new Map<string, string>();

  for (const { fate, path, from = path, before, after } of changes) {
    const report = (message: string, remedy: string): MigrationFinding =>
      finding('M8', { source: { file: path }, line: 1 }, message, remedy);

    if (fate !== 'added' && counts(from)) {
      if (fate === 'modified' && before === after) continue;
      const message = `${from} is already merged and is ${fate} here, so databases that ran it will differ from new ones.`;
      yield report(message, 'Restore it, and make the change in a new migration.');
      continue;
    }
    if (fate === 'deleted' || !counts(path)) continue;

    const version = versionOf(dir, path);
    const peers = merged.filter(({ series }) =>
      version ? series === version.series : within(dir, path)?.startsWith(series),
    );
    const last = peers.at(-1);
    const slot = `${version?.series} ${version?.rank}`;
    const twin = taken.get(slot);
    if (version) taken.set(slot, version.name);

    if (last && !(version && followsPattern(version, peers))) {
      yield report(
        `Its name is not in the pattern of the merged migrations, such as ${last.name}.`,
        'Rename it to match.',
      );
    } else if (last && version && version.rank <= last.rank) {
      yield report(`It does not sort after ${last.name}, which is already merged.`, 'Give it a later version.');
    } else if (twin && twin !== version?.name) {
      yield report(`It has the same version as ${twin}.`, 'Give it a version of its own.');
    }
  }
}

/** A project may have changed its pattern, or let one odd name in. */
function followsPattern({ pattern, name }: Version, peers: Version[]): boolean {
  const same = peers.filter((peer) => peer.pattern === pattern).length;
  // A counter loses its leading zeros in time: 099, then 100.
  const outgrown = pattern.replace('N', '#'.repeat(/\d+/.exec(name)?.[0].length ?? 0));
  return same * 2 >= peers.length || [pattern, outgrown].includes(peers.at(-1)?.pattern ?? '');
}
