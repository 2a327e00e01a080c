import type { Finding } from '../../../domain/result.ts';
import { count, some } from '../../../domain/text.ts';
import { changesBetween, filesAt } from '../../../services/git/trees.ts';
import { readReplies, writeBrief } from '../../briefs.ts';
import type { Context } from '../../context.ts';
import { flag } from '../../flags.ts';
import { diffSections, reviewable } from '../../reviewable.ts';
import { contractOf } from '../../ticket.ts';
import { isMigration, type Reviewed, reviewed } from '../reviews.ts';
import { type Inspection, inspectMigrations } from './inspect.ts';
import { type MigrationFinding, renderMigration, verdictOf } from './report.ts';
import { migration } from './role.ts';
import { RUBRIC } from './rubric.ts';

/** No brief at all where the parser has decided every item. */
export async function briefMigration(context: Context, { ticket }: { ticket: string | null }): Promise<string[]> {
  const { findings, remaining } = await inspect(context);
  if (remaining.length === 0) return [];
  const items = RUBRIC.filter(({ id }) => remaining.includes(id)).map(
    ({ id, holds, severity }) => `- ${id} (usually ${severity}): ${holds}`,
  );
  const found = findings.map(({ rule, file, line, message }) => `${rule} ${file}:${line} ${message}`);
  const shared = [
    { title: 'Your rubric items, each as it reads when it holds', text: items.join('\n'), trusted: true },
    { title: 'What the parser found', text: found.join('\n') || 'Nothing.' },
    ...(await contractOf(context, ticket)),
  ];
  const facts = { items: remaining, alreadyFound: findings.map(({ rule }) => rule) };
  const parts = diffSections(await reviewable(context, (change) => isMigration(change, context.policy)));
  return Promise.all(parts.map((part) => writeBrief(context, ['migration', migration], [...shared, ...part], facts)));
}

/** `replies` is null where no agent is configured. The verdict fails nothing: it is carried in the flag. */
export async function concludeMigration(
  context: Context,
  { replies }: { replies: string[] | null },
): Promise<Reviewed> {
  const { git, subject, policy, masker, issue } = context;
  const { files, remaining, unparsed, findings: parsed } = await inspect(context);
  const judged = (await readReplies(context, migration, replies ?? [])).flatMap((reply) => reply.findings);
  const findings: MigrationFinding[] = [
    ...(await Promise.all(
      parsed.map(async (finding) => ({ ...finding, message: await masker.text(finding.message) })),
    )),
    ...judged.map(({ anchor: { file, line }, ...finding }) => ({ ...finding, file, line })),
  ];
  const gaps = await Promise.all(
    unparsed.map(({ file, line, message }) =>
      masker.text(`${file}${line ? `:${line}` : ''} did not parse (${message}).`),
    ),
  );
  if (remaining.length > 0 && (replies === null || unparsed.length > 0)) {
    gaps.unshift(
      `Unreviewed${replies === null ? ', with no agent configured' : ' by the parser'}: ${remaining.join(', ')}.`,
    );
  }

  const verdict = verdictOf(findings);
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  const summary = `${verdict}${rules.length > 0 ? `, with ${count(findings.length, 'finding')} (${rules.join(', ')})` : ''}`;
  const changes = (await changesBetween(git, subject.mergeBase, subject.commit)).filter((change) =>
    isMigration(change, policy),
  );
  const content = [changes.map(({ path, after }) => [path, after]), verdict, rules.sort(), gaps.length];
  return reviewed(context, renderMigration(issue, { files, findings, gaps }), {
    status: 'pass',
    reason: summary,
    findings: findings.map(toFinding),
    flags: [
      flag('migration', [`Migration review: ${summary}.`, ...gaps, `Files: ${some(files)}.`].join(' '), ...content),
    ],
    detail: { migration: { verdict, files, unreviewed: replies === null ? remaining : [] } },
  });
}

async function inspect({ git, subject, policy }: Context): Promise<Inspection> {
  const { dir = '', off = [], ...settings } = policy.migrations ?? {};
  return inspectMigrations({
    dir,
    changes: await changesBetween(git, subject.mergeBase, subject.commit),
    // The trunk's tip, so that M8 sees what has been merged since the branch began.
    base: filesAt(git, subject.base === subject.trunk ? subject.trunkCommit : subject.mergeBase),
    head: filesAt(git, subject.commit),
    settings: { off, ...settings },
  });
}

function toFinding({ rule, severity: level, file, line, message, remedy }: MigrationFinding): Finding {
  return {
    rule,
    severity: level === 'Low' || level === 'Nit' ? 'note' : 'warning',
    level,
    file,
    line,
    message: `${message} ${remedy}`,
  };
}
