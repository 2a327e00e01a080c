import picomatch from 'picomatch';
import { Refusal } from '../../domain/errors.ts';
import type { ClaimsOptions } from '../../domain/request.ts';
import { clip, count, oneLine, some } from '../../domain/text.ts';
import { sha256 } from '../../services/digest.ts';
import { workingFiles } from '../../services/git/trees.ts';
import type { Context } from '../context.ts';
import { type Claim, LONGEST_QUOTE } from './claim.ts';
import { treeAt } from './commit.ts';
import { type Dossier, type Handed, handOn } from './dossier.ts';
import { extract } from './reading/extract.ts';
import type { Tree } from './tree.ts';

const MOST_DOCUMENTS = 200;
const MOST_CLAIMS = 20_000;

type Named = NonNullable<ClaimsOptions['documents']>[number];

/** Reads the documents, and before them the open decisions and the board. */
export async function orientClaims(context: Context, options: ClaimsOptions): Promise<Handed> {
  const tree = await treeAt(context.git, context.subject.commit);
  const dossier: Dossier = {
    documents: [],
    items: [],
    capabilities: {},
    calibrated: [],
    conduct: { changed: [], strayed: [], reads: 0, rounds: 0 },
    limitations: [],
  };
  const objections = [...(await readVenues(context, tree, dossier)), ...(await readBoard(context, tree, dossier))];

  for (const { file, stored } of documentsIn(tree, context, options)) {
    const text = stored ? await context.artifacts.get(stored) : await tree.read(file);
    if (text === undefined)
      throw new Refusal(`${file} is over the limit of 1 MB. Name the other documents, or split it.`);
    const { claims, ...reading } = extract(file, text);
    if (dossier.items.length + claims.length > MOST_CLAIMS)
      throw new Refusal(`The documents make over ${MOST_CLAIMS} claims, which is the limit. Name fewer of them.`);
    dossier.documents.push({ file, digest: stored ?? sha256(text), committed: !stored, ...reading });
    for (const claim of await withoutSecrets(context, claims, text))
      dossier.items.push({ ...claim, text: clip(claim.text, LONGEST_QUOTE) });
  }
  const findings = dossier.venues?.map(({ file, exitCondition }) => ({
    rule: 'claims#open-decision',
    severity: 'note' as const,
    file,
    message: `A decision is open here. It closes on: ${exitCondition}`,
  }));
  const found = `${count(dossier.items.filter(({ remainder }) => !remainder).length, 'claim')} in ${count(dossier.documents.length, 'document')}`;
  return handOn(context, dossier, { reason: `${found}; this run changes nothing`, objections, findings });
}

function documentsIn(tree: Tree, { policy }: Context, { documents }: ClaimsOptions): Named[] {
  const named = documents ?? listedIn(tree, policy.claims.documents);
  const found = named.flatMap(({ file, stored }) => {
    if (stored) return { file, stored };
    // CLAUDE.md is often a link to AGENTS.md, and is then the same document.
    const path = tree.follow(file.normalize('NFC'));
    if (path !== undefined && tree.isFile(path)) return { file: path };
    const pages = path === undefined ? [] : tree.under(path).filter((page) => /\.(mdx?|markdown)$/i.test(page));
    if (pages.length === 0) throw new Refusal(`${file} is no document of this commit, and holds none. Check its path.`);
    return pages.map((page) => ({ file: page }));
  });
  const unique = [...new Map(found.map((one) => [one.file, one])).values()];
  if (unique.length <= MOST_DOCUMENTS) return unique;
  const names = some(unique.map(({ file }) => file));
  throw new Refusal(`The limit is ${MOST_DOCUMENTS} documents, and these are more: ${names}. Name fewer.`);
}

/** A glob that names a folder stands for the Markdown in it. A link that leads to no file of the commit is no document. */
function listedIn(tree: Tree, globs: readonly string[]): Named[] {
  const patterns = globs.flatMap((glob) => [glob.replace(/\/$/, ''), `${glob.replace(/\/$/, '')}/**/*.md`]);
  const isListed = picomatch(patterns, { dot: true, nocase: true });
  const files = [...tree.files, ...tree.links.filter((link) => tree.isFile(tree.follow(link) ?? ''))];
  return files.filter((file) => isListed(file)).map((file) => ({ file }));
}

/** A claim that holds a secret is kept as masked words alone: its probe would carry the secret into the report. */
async function withoutSecrets({ masker }: Context, claims: Claim[], document: string): Promise<Claim[]> {
  if ((await masker.text(document)) === document) return claims;
  const kept: Claim[] = [];
  for (const claim of claims) {
    const probe = JSON.stringify(claim.probe ?? '');
    const clean = (await masker.text(probe)) === probe;
    kept.push({ ...claim, text: await masker.text(claim.text), probe: clean ? claim.probe : undefined });
  }
  return kept;
}

async function readVenues({ policy, masker }: Context, tree: Tree, dossier: Dossier): Promise<string[]> {
  if (policy.claims.venues.length === 0) return [];
  const isVenue = picomatch(policy.claims.venues, { dot: true });
  const objections: string[] = [];
  dossier.venues = [];
  for (const file of tree.files.filter((file) => isVenue(file) || isVenue(file.replace(/.*\//, '')))) {
    const stated = /exit[ _-]conditions?[\s:*_]*([^\s#].*)/i.exec((await tree.read(file)) ?? '')?.[1];
    if (stated) dossier.venues.push({ file, exitCondition: clip(oneLine(await masker.text(stated)), 300) });
    else objections.push(`the open decision ${file} states no exit condition. Add a line "Exit condition: …"`);
  }
  return objections;
}

/** Agents often keep their board out of git. */
async function readBoard({ policy, git }: Context, tree: Tree, dossier: Dossier): Promise<string[]> {
  const file = policy.claims.board;
  if (file === undefined) return [];
  const text = (await tree.read(file)) ?? (await workingFiles(git).read(file));
  if (text === undefined) return [`the policy names the board ${file}, and there is no such file`];
  dossier.board = { file, lines: text.split('\n').filter(Boolean).length };
  return [];
}
