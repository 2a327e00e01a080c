import { Fault } from '../../../domain/errors.ts';
import { touchedPaths } from '../../../domain/files.ts';
import { isGenerated } from '../../../domain/generated.ts';
import type { Flag, Outcome } from '../../../domain/result.ts';
import { count, some } from '../../../domain/text.ts';
import { matcher, reportFolders } from '../../../policy/paths.ts';
import { changesBetween, filesAt } from '../../../services/git/trees.ts';
import { readReplies, writeBrief } from '../../briefs.ts';
import type { Context } from '../../context.ts';
import { flag } from '../../flags.ts';
import { coverageOf, diffSections, reviewable, unreadFlags } from '../../reviewable.ts';
import { failedBefore } from '../earlier.ts';
import { type AdherenceOptions, capped, PHASES, type SemanticFinding } from '../verdict.ts';
import { architectureChange } from './architecture.ts';
import { type Dangling, discoverRules, type Rulebook } from './discover.ts';
import { adherence } from './role.ts';
import { batchesOf, isAltered, sectionsOf, shown } from './sections.ts';

/** Each is long, and stands in the result several times. */
const MOST_FINDINGS = 40;

export interface ReviewPlan {
  required: boolean;
  /** What calls for the review, or why nothing does. */
  reason: string;
  sources: string[];
  flags: Flag[];
}

export async function planRuleReview(context: Context, { semantic }: AdherenceOptions): Promise<ReviewPlan> {
  const { files, stranded, missing } = await rulebook(context);
  if (missing.length > 0)
    throw new Fault(
      `a rule file is missing: ${some(missing.map(described))}. Commit it, remove the reference, or list it under \`adherence.notRules\``,
    );
  const sources = files.map(({ path }) => path);
  const flags = stranded.map((one) =>
    flag('rules-changed', `The branch deletes a rule file, and ${described(one)}.`, one.from, one.path),
  );
  if (sectionsOf(files).length === 0) {
    const reason = 'the project has no written rules';
    if (semantic) throw new Fault(`--semantic asks for a review, but ${reason}. Put them in AGENTS.md or rules/`);
    return { required: false, reason, sources, flags };
  }
  const trigger = semantic ? '--semantic asks for it' : await triggerIn(context, sources);
  const reason = trigger ?? 'the diff touches no rule file and does not change the architecture';
  return { required: trigger !== undefined, reason: await context.masker.text(reason), sources, flags };
}

/** One brief, unless the diff or the rules are too long for one. Then each part of the one meets each of the other. */
export async function briefRuleReview(context: Context): Promise<string[]> {
  const { commit, mergeBase } = context.subject;
  const change = {
    title: 'The change',
    text: `From the merge base ${mergeBase} to the commit ${commit}.`,
    trusted: true,
  };
  const parts = diffSections(await reviewable(context));
  const briefs: string[] = [];
  for (const batch of batchesOf(sectionsOf((await rulebook(context)).files))) {
    const rules = { title: 'The rules', text: batch.map(shown).join('\n\n') };
    const facts = { sections: batch.map(({ id }) => id) };
    for (const part of parts)
      briefs.push(await writeBrief(context, ['adherence', adherence], [change, rules, ...part], facts));
  }
  return briefs;
}

export async function concludeRuleReview(context: Context, { replies }: { replies: string[] }): Promise<Outcome> {
  const [read, { files }, diff] = await Promise.all([
    readReplies(context, adherence, replies),
    rulebook(context),
    reviewable(context),
  ]);
  const sections = sectionsOf(files);
  const raised = read
    .flatMap((reply) => reply.findings)
    .map(({ rule_section: rule, concern: message, anchor: { file, line }, severity, suggested_test }) => {
      const level = severity === 'blocking' ? severity : 'warning';
      return { rule, severity: level, file, line, message, suggestedTest: suggested_test } satisfies SemanticFinding;
    });
  const findings = [...new Map(raised.map((one) => [JSON.stringify(one), one])).values()];
  const blocking = findings.filter(({ severity }) => severity === 'blocking').length;
  const bent = sections.filter((section) => isAltered(section) && findings.some(({ rule }) => rule === section.id));
  const applied = read.flatMap((reply) => reply.sections).filter(({ status }) => status !== 'not applicable');
  return {
    status: blocking > 0 ? 'fail' : 'pass',
    reason: `${count(blocking, 'blocking finding')} and ${count(findings.length - blocking, 'nit')} in ${count(sections.length, 'rule section')}`,
    findings: capped(findings, MOST_FINDINGS),
    flags: [
      ...bent.map(({ id, now }) =>
        flag('rules-changed', `The branch both changes and breaks the rule ${id}.`, id, now),
      ),
      ...unreadFlags(diff),
    ],
    detail: { applied_rules: [...new Set(applied.map(({ id }) => id))], coverage: coverageOf(diff) },
  };
}

function rulebook({ git, subject, policy }: Context): Promise<Rulebook> {
  return discoverRules(
    filesAt(git, subject.commit),
    filesAt(git, subject.mergeBase),
    matcher(policy.adherence.notRules),
  );
}

async function triggerIn(context: Context, sources: readonly string[]): Promise<string | undefined> {
  const { git, subject, governing, policy } = context;
  const changes = (await changesBetween(git, subject.mergeBase, subject.commit)).filter(
    ({ path }) => sources.includes(path) || !isGenerated(path, reportFolders(governing)),
  );
  const touched = touchedPaths(changes);
  const rules = touched.filter((path) => sources.includes(path));
  if (rules.length > 0) return `the diff touches the rules in ${some(rules)}`;
  const watchers = [governing, policy].map(({ adherence }) => matcher(adherence.review));
  const watched = touched.filter((path) => watchers.some((watches) => watches(path)));
  if (watched.length > 0) return `the diff touches ${some(watched)}, which \`adherence.review\` names`;
  const change = await architectureChange(changes, filesAt(git, subject.commit), filesAt(git, subject.mergeBase));
  if (change) return `the diff ${change}`;
  return (await failedBefore(context, PHASES.review))
    ? 'an earlier review of this commit found a broken rule'
    : undefined;
}

function described({ path, from, line }: Dangling): string {
  return `${from}:${line} refers to ${path}`;
}
