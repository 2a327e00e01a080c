import { gitHubNumber, isTicket } from '../../domain/issue.ts';
import { reportFolders } from '../../policy/paths.ts';
import type { Context } from '../context.ts';
import { type Published, publish, sentinelsOf } from '../publish.ts';
import { renderReport, renderSentinel, type SecurityReport } from './report.ts';

const SENTINEL = 'secgate-complete.md';

/** With no report, because the gate reached no verdict, it only removes this commit's sentinels. */
export async function writeSecurityReports(
  context: Context,
  input: { report?: string; startedAt: string },
): Promise<Published> {
  const { issue, subject, policy, artifacts } = context;
  const { security: reports, securityLogs: logs } = reportFolders(policy);
  if (reports === null || logs === null) return publish(context, {});
  const report =
    input.report === undefined ? undefined : (JSON.parse(await artifacts.get(input.report)) as SecurityReport);
  const passed = report?.verdict === 'PASS';
  const stale = Object.fromEntries(
    (passed ? [] : await sentinelsOf(context, logs, SENTINEL)).map((path) => [path, null]),
  );
  if (!report) return publish(context, stale);

  const date = input.startedAt.slice(0, 10);
  const about = { issue, commit: subject.commit, project: policy.security.project ?? subject.repository.name };
  const prefix = isTicket(issue) || gitHubNumber(issue) !== undefined ? `${issue}_` : '';
  const text = renderReport(report, about);
  const files = {
    [`${reports}/Security_Gate_${prefix}${date}.md`]: text,
    [`${logs}/${date.replaceAll('-', '')}/${issue}/${SENTINEL}`]: passed ? renderSentinel(report, about) : null,
  };
  return publish(context, { ...stale, ...files }, text);
}
