/** Finds a project's written rules, on both sides of a branch. */
import { posix } from 'node:path';
import { Fault } from '../../../domain/errors.ts';
import type { Files } from '../../../domain/files.ts';
import { upwards } from '../../../services/recipes/paths.ts';
import { type Mention, mentionsIn } from './mentions.ts';

const INSTRUCTIONS = /(?:^|\/)(?:AGENTS(?:\.override)?|CLAUDE)\.md$/i;
const RULE_TREES = /(?:^|(?:^|\/)\.claude\/)rules\/.*\.(?:md|mdc|markdown)$/i;
const NOT_OURS = /(?:^|\/)(?:node_modules|vendor|third[_-]party|_*fixtures_*|testdata)\//;
/** A person's own, and not committed. */
const PRIVATE = /\.local\.\w+$/i;

const MOST_FILES = 500;
const MOST_CHARACTERS = 1_000_000;

export interface RuleFile {
  path: string;
  /** Its text on the branch, and at the merge base. At least one is there. */
  now?: string;
  before?: string;
}

export interface Dangling {
  path: string;
  from: string;
  line: number;
}

export interface Rulebook {
  files: RuleFile[];
  /** References to a file that the branch deleted, and to one that was never there. */
  stranded: Dangling[];
  missing: Dangling[];
}

/** A file that holds rules on either side is read on both, so that a branch cannot drop one by unlinking it. */
export async function discoverRules(head: Files, base: Files, isExempt: (path: string) => boolean): Promise<Rulebook> {
  const [now, before] = await Promise.all([rulesIn(head, isExempt), rulesIn(base, isExempt)]);
  const paths = [...new Set([...now.paths, ...before.paths])].sort();
  const files = await Promise.all(
    paths.map(async (path) => ({
      path,
      now: now.paths.has(path) ? await head.read(path) : undefined,
      before: before.paths.has(path) ? await base.read(path) : undefined,
    })),
  );
  const wasThere = ({ path, from }: Dangling): boolean => candidates(path, from).some((one) => before.paths.has(one));
  return { files, stranded: now.dangling.filter(wasThere), missing: now.dangling.filter((one) => !wasThere(one)) };
}

async function rulesIn(
  files: Files,
  isExempt: (path: string) => boolean,
): Promise<{ paths: Set<string>; dangling: Dangling[] }> {
  const listed = await files.list();
  const entries = new Set(listed);
  const ours = listed.filter((path) => !NOT_OURS.test(path) && !isExempt(path));
  // Every reference of the instructions counts. Of other files only imports do, or one link would draw in a whole manual.
  const instructions = new Set(ours.filter((path) => INSTRUCTIONS.test(path)));
  const paths = new Set([...instructions, ...ours.filter((path) => RULE_TREES.test(path))]);
  const dangling: Dangling[] = [];

  const resolve = async ({ path, kind }: Mention, from: string): Promise<string[] | undefined> => {
    const places = candidates(path, from);
    if (places.some(isExempt)) return [];
    if (path.endsWith('/')) return ours.filter((one) => /\.md$/i.test(one) && places.some((at) => one.startsWith(at)));
    for (const place of places) if ((await files.read(place)) !== undefined) return [place];
    // Prose often gives a file by its name alone.
    const namesakes =
      kind === 'import' ? [] : ours.filter((one) => one.toLowerCase().endsWith(`/${path.toLowerCase()}`));
    if (namesakes.length > 0) return namesakes.length === 1 ? namesakes : [];
    const inSubmodule = places.some((place) => upwards(posix.dirname(place)).some((folder) => entries.has(folder)));
    return kind === 'aside' || places.length === 0 || inSubmodule || PRIVATE.test(path) ? [] : undefined;
  };

  // A set's loop also visits what is added to it on the way.
  for (const from of paths) {
    if (paths.size > MOST_FILES) throw new Fault(`The project has over ${MOST_FILES} rule files, which is the limit.`);
    const text = await files.read(from);
    if (text === undefined) {
      paths.delete(from);
      dangling.push({ path: posix.basename(from), from, line: 1 });
    } else if (text.length > MOST_CHARACTERS) throw new Fault(`The rule file ${from} is over the limit of 1 MB.`);
    for (const mention of mentionsIn(text ?? '')) {
      const isPassing = mention.kind === 'aside' && /(?:^|\/)readme\.\w+$/i.test(mention.path);
      if (isPassing || (mention.kind !== 'import' && !instructions.has(from))) continue;
      const found = await resolve(mention, from);
      if (!found) dangling.push({ path: mention.path, from, line: mention.line });
      for (const path of found ?? []) {
        paths.add(path);
        if (mention.kind === 'import' && instructions.has(from)) instructions.add(path);
      }
    }
  }
  return { paths, dangling };
}

/** From the file that mentions it, else from the root. A path that leaves the repository has none. */
function candidates(path: string, from: string): string[] {
  const beside = path.startsWith('/') ? [] : [posix.join(posix.dirname(from), path)];
  return [...beside, posix.join('.', path)].filter((place) => !place.startsWith('../'));
}
