import type { Files } from '../../../domain/files.ts';
import { nearest } from '../../../domain/nearest.ts';
import type { Finding } from '../../../domain/result.ts';
import { clip } from '../../../domain/text.ts';
import { latexManuscripts } from './latex/manuscripts.ts';
import type { Break, Manuscript, Reference } from './manuscript.ts';
import { markdownManuscripts } from './quarto/manuscripts.ts';
import { Budget, Shelf } from './shelf.ts';

export const REFERENCE_RULE = 'verify-adherence#reference-resolution';
export const REFERENCE_BUDGET_MS = 10_000;

/** A suggestion compares a key with every known one, so a check makes only so many comparisons. */
const MOST_COMPARISONS = 200_000;

export interface ReferenceFinding extends Finding {
  file: string;
  line: number;
  /** The key as it is looked up. For a file that is missing, its name. */
  key: string;
  kind: Reference['kind'];
  /** The existing key that was most likely meant, if one is close. */
  nearest: string | null;
  /** Whether the base was free of this break. Null with no base to ask. */
  causedByBranch: boolean | null;
}

export interface ReferenceQuestion {
  head: Files;
  base?: Files;
  /** Every touched path, with both ends of a rename. Without it, every manuscript is checked. */
  changed?: string[];
  budgetMs?: number;
}

export interface ReferenceReport {
  manuscripts: string[];
  findings: ReferenceFinding[];
}

/** The unresolved references of each manuscript that a change reaches. Throws a `Fault` once past its budget. */
export async function checkReferences(question: ReferenceQuestion): Promise<ReferenceReport> {
  const { head, base, changed, budgetMs = REFERENCE_BUDGET_MS } = question;
  const budget = new Budget(budgetMs);
  const now = await manuscriptsIn(head, budget);
  const before = base && now.some(({ breaks }) => breaks.length > 0) ? await manuscriptsIn(base, budget) : undefined;
  const isNew = before && noveltyAgainst(before, now);
  // A change can reach a manuscript by a way that no path shows, such as a link. A new break proves that it did.
  const reached = now.filter(
    ({ root, uses, breaks }) =>
      !changed || changed.some((path) => uses.has(path)) || breaks.some((broken) => isNew?.(root, broken)),
  );

  const suggest = suggester();
  const findings = new Map<string, ReferenceFinding>();
  for (const { root, breaks } of reached) {
    for (const broken of breaks) {
      await budget.check();
      const finding = findingOf(root, broken, suggest(broken), isNew?.(root, broken) ?? null);
      // Manuscripts that share a file share its breaks.
      const id = [finding.file, finding.line, finding.kind, finding.key, finding.severity].join('\0');
      if (!findings.get(id) || (finding.causedByBranch && !findings.get(id)?.causedByBranch)) findings.set(id, finding);
    }
  }
  await budget.check();
  return { manuscripts: reached.map(({ root }) => root), findings: [...findings.values()].sort(inReadingOrder) };
}

async function manuscriptsIn(files: Files, budget: Budget): Promise<Manuscript[]> {
  const shelf = await Shelf.of(files, budget);
  return [...(await latexManuscripts(shelf)), ...(await markdownManuscripts(shelf))];
}

/** Lines move and files are renamed, so a break is known by its manuscript and its key. */
function noveltyAgainst(before: Manuscript[], now: Manuscript[]): (root: string, broken: Break) => boolean {
  const idOf = (root: string, { kind, key, doubt }: Break): string => [root, kind, key, !doubt].join('\0');
  const [oldRoots, newRoots] = [before, now].map((manuscripts) => new Set(manuscripts.map(({ root }) => root)));
  const RENAMED = '';
  const old = new Set(
    before.flatMap(({ root, breaks }) => breaks.map((broken) => idOf(newRoots?.has(root) ? root : RENAMED, broken))),
  );
  return (root, broken) => !old.has(idOf(oldRoots?.has(root) ? root : RENAMED, broken));
}

function suggester(): (broken: Break) => string | null {
  const answers = new Map<Break['known'], Map<string, string | null>>();
  let comparisons = 0;
  return ({ key, known }) => {
    if (!known) return null;
    const given = answers.get(known) ?? new Map<string, string | null>();
    answers.set(known, given);
    if (!given.has(key) && comparisons < MOST_COMPARISONS) {
      comparisons += known.size;
      given.set(key, nearest(key, known) ?? null);
    }
    return given.get(key) ?? null;
  };
}

function findingOf(root: string, broken: Break, meant: string | null, caused: boolean | null): ReferenceFinding {
  const { file, line, kind, doubt } = broken;
  const key = clip(broken.key, 200);
  const lack =
    kind === 'citation' ? `No bibliography of ${root} has the key "${key}".` : `${root} has no label "${key}".`;
  const message = [
    doubt ? clip(doubt, 600) : lack,
    meant && `Did you mean "${meant}"?`,
    caused === false && 'It was so before this branch.',
  ];
  return {
    rule: REFERENCE_RULE,
    severity: doubt ? 'warning' : 'blocking',
    file,
    line,
    message: message.filter(Boolean).join(' '),
    key,
    kind,
    nearest: meant,
    causedByBranch: caused,
  };
}

function inReadingOrder(a: ReferenceFinding, b: ReferenceFinding): number {
  if (a.severity !== b.severity) return a.severity === 'blocking' ? -1 : 1;
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.line - b.line;
}
