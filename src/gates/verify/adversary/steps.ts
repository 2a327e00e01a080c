import { blocks, escapeMarkdown, inlineCode, table } from '../../../domain/markdown.ts';
import type { Flag } from '../../../domain/result.ts';
import { count } from '../../../domain/text.ts';
import { anchorsOf, readReplies, writeBrief } from '../../briefs.ts';
import type { Context } from '../../context.ts';
import { flag } from '../../flags.ts';
import { diffSections, reviewable } from '../../reviewable.ts';
import { contractOf } from '../../ticket.ts';
import { type Reviewed, reviewed } from '../reviews.ts';
import { type AdversaryReply, adversary } from './role.ts';

export async function briefAdversary(context: Context, { ticket }: { ticket: string | null }): Promise<string[]> {
  const contract = await contractOf(context, ticket);
  const parts = diffSections(await reviewable(context));
  return Promise.all(parts.map((part) => writeBrief(context, ['adversary', adversary], [...contract, ...part], null)));
}

/** Findings fail nothing. Each is a flag, known by its class and its code, so that other words for it are not asked again. */
export async function concludeAdversary(context: Context, { replies }: { replies: string[] }): Promise<Reviewed> {
  const findings = (await readReplies(context, adversary, replies)).flatMap((reply) => reply.findings);
  const anchors = anchorsOf(context);
  const flags = new Map<string, Flag>();
  for (const { class: kind, message, anchor } of findings) {
    const code = await anchors.codeAt(anchor);
    const { key } = flag('adversarial', '', kind, code, code.lines === 0 && anchor.line);
    const said = flags.get(key)?.message ?? `${anchor.file}:${anchor.line} (${kind})`;
    flags.set(key, { ...flag('adversarial', `${said} ${message}`), key, code, lasting: true });
  }
  return reviewed(context, renderAdversary(findings), {
    status: 'pass',
    reason: findings.length === 0 ? 'nothing found' : `${count(findings.length, 'finding')} to classify`,
    findings: findings.map(({ class: rule, message, anchor: { file, line } }) => ({
      rule,
      severity: 'warning',
      file,
      line,
      message,
    })),
    flags: [...flags.values()],
  });
}

function renderAdversary(findings: AdversaryReply['findings']): string {
  const rows = findings.map(({ class: kind, message, anchor }, index) => [
    String(index + 1),
    escapeMarkdown(message),
    inlineCode(`${anchor.file}:${anchor.line}`),
    kind,
  ]);
  const body =
    rows.length > 0
      ? table(['#', 'Finding', 'File:line', 'Class'], rows)
      : 'No issues found after thorough examination.';
  return blocks('## Antagonistic review', body);
}
