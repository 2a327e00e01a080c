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
import { isAltered, type RuleSection, sectionsOf } from './sections.ts';

/** Every prompt holds all the rules, and every reply a ruling on each section. */
const MOST_SECTIONS = 400;
const MOST_CHARACTERS = 400_000;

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
    throw new Fault(`a rule file is missing: ${some(missing.map(described))}. Commit it, or remove the reference`);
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

export async function briefRuleReview(context: Context): Promise<string[]> {
  const { commit, mergeBase } = context.subject;
  const sections = sectionsOf((await rulebook(context)).files);
  const text = sections.map(shown).join('\n\n');
  if (sections.length > MOST_SECTIONS || text.length > MOST_CHARACTERS) {
    throw new Fault(
      `the rules have ${sections.length} sections and ${text.length} characters, and a review takes ${MOST_SECTIONS} and ${MOST_CHARACTERS}. Refer to fewer files from the instructions`,
    );
  }
  const shared = [
    { title: 'The change', text: `From the merge base ${mergeBase} to the commit ${commit}.`, trusted: true },
    { title: 'The rules', text },
  ];
  const facts = { sections: sections.map(({ id }) => id) };
  const parts = diffSections(await reviewable(context));
  return Promise.all(parts.map((part) => writeBrief(context, ['adherence', adherence], [...shared, ...part], facts)));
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
    findings: capped(findings),
    flags: [
      ...bent.map(({ id, now }) =>
        flag('rules-changed', `The branch both changes and breaks the rule ${id}.`, id, now),
      ),
      ...unreadFlags(diff),
    ],
    detail: { applied_rules: [...new Set(applied.map(({ id }) => id))], coverage: coverageOf(diff) },
  };
}

function rulebook({ git, subject }: Context): Promise<Rulebook> {
  return discoverRules(filesAt(git, subject.commit), filesAt(git, subject.mergeBase));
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

function shown(section: RuleSection): string {
  const { id, now, before } = section;
  const earlier = `--- ${now ? 'Before this branch it read' : 'The branch removes this section. It read'}:\n${before}`;
  return [`=== ${id}`, now, isAltered(section) && earlier].filter(Boolean).join('\n');
}

function described({ path, from, line }: Dangling): string {
  return `${from}:${line} refers to ${path}`;
}
