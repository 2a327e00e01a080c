import { Refusal } from '../../domain/errors.ts';
import type { Finding, Flag, Outcome } from '../../domain/result.ts';
import { count } from '../../domain/text.ts';
import { categoriesFile } from '../../policy/paths.ts';
import { securityCategories } from '../../policy/sources.ts';
import { changedLines } from '../../services/git/diff.ts';
import { readReplies, writeBrief } from '../briefs.ts';
import type { Context } from '../context.ts';
import { flag, missingCategories } from '../flags.ts';
import { coverageOf, diffSections, type Reviewable, reviewable, unreadFlags } from '../reviewable.ts';
import { CATEGORIES, type Category, readCategories } from './categories.ts';
import { type Classification, classify } from './classify.ts';
import {
  applyRulings,
  type Challenged,
  isBlocking,
  judgeSecurity,
  type Raised,
  type SecurityVerdict,
} from './judge.ts';
import { matchedIn, type SecurityReport } from './report.ts';
import { challenger, security } from './roles.ts';

const FINDINGS_PER_CHALLENGE = 20;

export interface SecurityPlan {
  /** Present where the policy names a categories file that is not there. */
  missing?: Flag;
  reviews: { category: string; briefs: string[] }[];
  notes: string[];
}

export interface Reviews {
  category: string;
  replies: string[];
}

/** Code classifies the diff. Only a category that matches gets a brief. */
export async function planSecurity(context: Context): Promise<SecurityPlan> {
  const { git, subject, policy } = context;
  if ((await securityCategories(git, subject, policy)) === undefined) {
    if (policy.security.categories) return { missing: missingCategories(context), reviews: [], notes: [] };
    throw new Refusal(
      `The security gate is not armed: ${subject.trunk} has no ${categoriesFile(policy)}. Add that file there.`,
    );
  }
  const { categories, classification, diff, warnings } = await classified(context);
  const reviews = categories.flatMap((category) => {
    const { paths = [] } =
      classification.find(({ name, state }) => name === category.name && state === 'matched') ?? {};
    return paths.length > 0 ? { category, paths } : [];
  });
  const briefed = reviews.map(async ({ category, paths }) => ({
    category: category.name,
    briefs: await briefs(context, category, paths, diff),
  }));
  return { reviews: await Promise.all(briefed), notes: warnings };
}

export async function briefChallenge(context: Context, { reviews }: { reviews: Reviews[] }): Promise<string[]> {
  const numbered = (await raisedIn(context, reviews)).map((finding, index) => ({ ...finding, number: index + 1 }));
  const digests: string[] = [];
  for (let start = 0; start < numbered.length; start += FINDINGS_PER_CHALLENGE) {
    const batch = numbered.slice(start, start + FINDINGS_PER_CHALLENGE);
    const text = batch.map(
      ({ number, severity, category, anchor, message }) =>
        `${number}. ${severity}, ${category}, ${anchor.file}:${anchor.line} \`${anchor.quote}\`: ${message}`,
    );
    const facts = { findings: batch.map(({ number }) => number) };
    digests.push(
      await writeBrief(context, ['challenger', challenger], [{ title: 'The findings', text: text.join('\n') }], facts),
    );
  }
  return digests;
}

export async function concludeSecurity(
  context: Context,
  input: { reviews: Reviews[]; challenges: string[]; waived: boolean },
): Promise<Outcome & { report: string; verdict: SecurityVerdict }> {
  const { subject, artifacts } = context;
  const { categories, classification, diff } = await classified(context);
  const findings = applyRulings(
    await raisedIn(context, input.reviews),
    await readReplies(context, challenger, input.challenges),
  );
  const empty = diff.files.length + diff.unread.length + diff.leftOut.length === 0;
  const judged = judgeSecurity(findings);
  const verdict = empty ? 'INDETERMINATE' : input.waived && judged !== 'FAIL' ? 'WAIVED' : judged;

  const matched = matchedIn({ classification });
  const standing = findings.filter(({ ruling }) => ruling !== 'refuted');
  const reason = empty
    ? 'INDETERMINATE: the diff has nothing to classify'
    : `${verdict}: ${matched.length > 0 ? `${matched.join(', ')} matched, with ${count(standing.length, 'finding')}` : 'no category matched'}`;
  const paths = classification.flatMap((row) => row.paths);
  const blobs = [...diff.files, ...diff.unread]
    .filter(({ path }) => paths.includes(path))
    .map(({ path, after }) => [path, after]);
  const content = empty
    ? subject.commit
    : [verdict, blobs, standing.map(({ category, item, severity }) => [category, item, severity]).sort()];
  const generic = categories.filter((category) => category.generic).map(({ name }) => name);
  return {
    status: verdict === 'FAIL' ? 'fail' : 'pass',
    reason,
    verdict,
    findings: standing.map(toFinding),
    flags: [
      ...(empty || matched.length > 0 ? [flag('security', `Security gate ${reason}.`, content)] : []),
      ...unreadFlags(diff),
    ],
    detail: {
      verdict,
      categories: matched,
      classification,
      coverage: coverageOf(diff),
      refuted: findings.filter(({ ruling }) => ruling === 'refuted'),
    },
    report: await artifacts.put(
      JSON.stringify({ verdict, classification, findings, generic } satisfies SecurityReport),
    ),
  };
}

async function classified(
  context: Context,
): Promise<{ categories: Category[]; classification: Classification[]; diff: Reviewable; warnings: string[] }> {
  const { git, subject, policy } = context;
  const { categories, warnings } = readCategories(
    categoriesFile(policy),
    (await securityCategories(git, subject, policy)) ?? '',
  );
  // Prose among the reports is left out. Code there is code like any other.
  const diff = await reviewable(
    context,
    ({ path }) => !(path.startsWith(`${policy.security.reports}/`) && path.endsWith('.md')),
  );
  const files = [...diff.files, ...diff.unread].map((file) => ({ ...file, lines: changedLines(file) }));
  return { categories, classification: classify(categories, files), diff, warnings };
}

/** The whole diff, since the flaw can be in a file that holds none of the category's signals. */
function briefs(context: Context, { name, correct }: Category, paths: string[], diff: Reviewable): Promise<string[]> {
  const checklist = CATEGORIES.find((category) => category.name === name)?.checklist ?? [];
  const shared = [
    {
      title: `Your checklist: ${name}`,
      text: checklist.map((item, index) => `${index + 1}. ${item}`).join('\n'),
      trusted: true,
    },
    ...(correct ? [{ title: 'How this project does it correctly', text: correct, trusted: true }] : []),
    { title: 'The files that matched', text: paths.slice(0, 200).join('\n') },
  ];
  const facts = { items: checklist.length };
  return Promise.all(
    diffSections(diff).map((part) => writeBrief(context, ['security', security], [...shared, ...part], facts)),
  );
}

async function raisedIn(context: Context, reviews: readonly Reviews[]): Promise<Raised[]> {
  const read = reviews.map(async ({ category, replies }) =>
    (await readReplies(context, security, replies)).flatMap(({ findings }) =>
      findings.map((finding) => ({ ...finding, category })),
    ),
  );
  return (await Promise.all(read)).flat();
}

function toFinding(finding: Challenged): Finding {
  const { category, item, severity: level, anchor, message, fix, ruling } = finding;
  const rule = `security#${category.toLowerCase().replace(' ', '-')}-${item}`;
  const said = `${ruling === 'needs-info' ? 'Needs information: ' : ''}${message} ${fix}`;
  return {
    rule,
    severity: isBlocking(finding) ? 'blocking' : 'warning',
    level,
    file: anchor.file,
    line: anchor.line,
    message: said,
  };
}
