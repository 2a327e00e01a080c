import { contradicted, type Observation, unverified, verified } from '../claim.ts';
import type { ProbeOf } from '../probe.ts';
import { folderOf } from '../tree.ts';
import { type Detector, otherUseOf } from './detector.ts';
import { type Manifest, manifestsOf, type Requirement } from './manifests.ts';

/** A project can depend on these with no manifest saying so. */
const SYSTEM =
  /^(git|make|cmake|docker|node|npm|pnpm|yarn|bun|deno|python3?|pip|uv|go|cargo|bash|curl|jq|ffmpeg|openssl|gcc|clang|java|postgres(ql)?|redis|sqlite3?|std|lib\w+)$/i;

export const dependency: Detector<'dependency'> = async (probe, { tree, document }) => {
  const { name, version, as } = probe;
  const { manifests, unread } = await manifestsOf(tree);
  const declared = (manifest: Manifest): Observation[] =>
    manifest.requirements
      .filter((one) => isNamed(one, name, manifest))
      .map((one) => compare(probe, one, manifest.file));
  const own = manifests.filter(({ file }) => folderOf(file) === folderOf(document)).flatMap(declared);
  const found = own.length > 0 ? own : manifests.flatMap(declared);
  const [holds, open, fails] = (['verified', 'unverified', 'contradicted'] as const).map((wanted) =>
    found.find(({ verdict }) => verdict === wanted),
  );
  // The sentence may be about either package. A name can well be in two scopes, though.
  if (holds && fails && version !== null) return unverified(`${holds.evidence}, but ${fails.evidence}`);
  const settled = holds ?? open ?? fails;
  if (settled) return settled;

  if (unread[0]) return unverified(`${unread[0]} cannot be read`);
  const absent = `no manifest declares ${name}`;
  if (manifests.length === 0 || SYSTEM.test(name) || (version !== null && as !== 'pinned')) return unverified(absent);
  const others = tree.files.filter((file) => !manifests.some((manifest) => manifest.file === file));
  const local = tree.files.find((file) => file.split(/[/.]/).includes(name));
  const use = local ?? (await otherUseOf(name, tree, others));
  if (use) return unverified(`${absent}, but ${use} names it`);
  return contradicted(
    `${absent}: read ${manifests
      .map(({ file }) => file)
      .slice(0, 5)
      .join(', ')}`,
  );
};

export const toolchain: Detector<'toolchain'> = async ({ name, version, minimum }, { tree, document }) => {
  const { manifests } = await manifestsOf(tree);
  const { file, toolchain } =
    [folderOf(document), '']
      .flatMap((folder) => manifests.filter(({ file }) => folderOf(file) === folder))
      .find((manifest) => manifest.toolchain?.name === name) ?? {};
  if (!toolchain) return unverified(`no manifest beside the document states a ${name} version`);
  const evidence = `${file} asks for ${name} ${toolchain.range}`;
  const floor = floorOf(toolchain.range);
  const order = floor ? orderOf(version, floor) : undefined;
  if (order === 0) return verified(evidence);
  // Working on a project can take a newer toolchain than using it does.
  if (!floor || order === undefined || (order > 0 && !minimum)) return unverified(evidence);
  return contradicted(evidence, { from: version, to: asPreciseAs(version, floor) });
};

function isNamed(requirement: Requirement, name: string, { file }: Manifest): boolean {
  if (file.endsWith('package.json')) return requirement.name === name;
  if (file.endsWith('go.mod'))
    return `/${requirement.name.replace(/\/v\d+$/, '')}`.endsWith(`/${name.replace(/\/v\d+$/, '')}`);
  const folded = (text: string): string => text.toLowerCase().replace(/[_.]/g, '-');
  return folded(requirement.name) === folded(name);
}

function compare(
  { version, as }: ProbeOf<'dependency'>,
  { name, range, scope }: Requirement,
  file: string,
): Observation {
  const evidence = `${file} declares ${name} ${range.replace(/^=+/, '')}`.trim();
  if ((as === 'runtime' || as === 'development') && scope !== as)
    return scope === 'other' ? unverified(evidence) : contradicted(`${evidence} as a ${scope} dependency`);
  if (version === null) return verified(evidence);
  const floor = floorOf(range);
  const order = floor ? orderOf(version, floor) : undefined;
  if (!floor || order === undefined) return unverified(evidence);
  const exact = range.startsWith('=');
  if (order === 0) return as === 'pinned' && !exact ? unverified(`${evidence}, which is a range`) : verified(evidence);
  const sameMajor = version.split('.')[0] === floor.split('.')[0];
  if (order > 0 && !exact && (sameMajor || range.includes('>')))
    return unverified(`${evidence}, which may allow ${version}`);
  return contradicted(evidence, { from: version, to: asPreciseAs(version, floor) });
}

/** The lowest version of a range, where that is plain. */
function floorOf(range: string): string | undefined {
  if (range.includes('||')) return undefined;
  return /(?:^|,)\s*(?:[\^~]|>=|~=|={1,3})?\s*v?(\d+(?:\.\d+)*)/.exec(range)?.[1];
}

/** Compares as far as the claim goes, so 20 agrees with 20.12. Undefined if the claim is no version. */
function orderOf(claimed: string, floor: string): number | undefined {
  if (!/^\d+(\.\d+)*$/.test(claimed)) return undefined;
  const actual = floor.split('.');
  const differences = claimed.split('.').map((part, index) => Number(part) - Number(actual[index] ?? 0));
  return Math.sign(differences.find((difference) => difference !== 0) ?? 0);
}

function asPreciseAs(claimed: string, version: string): string {
  return version.split('.').slice(0, claimed.split('.').length).join('.');
}
