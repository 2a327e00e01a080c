import { homedir } from 'node:os';
import type { Outcome } from '../../../domain/result.ts';
import { clip, count, oneLine } from '../../../domain/text.ts';
import type { Context } from '../../context.ts';
import { type AdherenceOptions, type MechanicalFinding, TRACE_RULE } from '../verdict.ts';
import type { Bounds } from './bounds.ts';
import { Unreadable } from './records.ts';
import { type Scan, scan } from './scan.ts';

export async function scanTrace(
  context: Context,
  { trace, inWorktree }: Required<Pick<AdherenceOptions, 'trace'>> & AdherenceOptions,
): Promise<Outcome> {
  let scanned: Scan;
  try {
    scanned = await scan(trace.path, await boundsOf(context, inWorktree), context.signal);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const cure = 'Give --trace a whole Claude Code transcript or stream-json, or a Codex rollout';
    return { status: 'error', reason: `the trace ${trace.given} ${error.message}. ${cure}` };
  }
  const { calls, offending, hits } = scanned;
  if (offending === 0) return { status: 'pass', reason: `${count(calls, 'tool call')}, none on a forbidden path` };

  const shown = async (text: string): Promise<string> => clip(oneLine(await context.masker.text(text)), 300);
  const findings = hits.map(async ({ line, reason, ...hit }): Promise<MechanicalFinding> => {
    const [tool, path] = await Promise.all([shown(hit.tool), shown(hit.path)]);
    const message = `${tool} touched ${path}, which is ${reason.replace(/^another/, 'in another')}.`;
    return { rule: TRACE_RULE, severity: 'blocking', file: trace.given, line, message, tool, path, reason };
  });
  const listed = offending > hits.length ? `, of which the first ${hits.length} are listed` : '';
  const reason = `${count(offending, 'record')} touched a forbidden path${listed}`;
  return { status: 'fail', reason, findings: await Promise.all(findings) };
}

/** The agent's own worktree is the one that `--worktree` names, else the one that has the branch, else the checkout. */
async function boundsOf({ git, env, subject, checkout, governing }: Context, inWorktree?: boolean): Promise<Bounds> {
  const [listing, commonDir] = await Promise.all([
    git.text(['worktree', 'list', '--porcelain', '-z']),
    git.text(['rev-parse', '--path-format=absolute', '--git-common-dir']),
  ]);
  const worktrees = listing
    .split('\0\0')
    .map((entry) => entry.split('\0'))
    .filter(([first]) => first)
    .map(([first = '', ...facts]) => ({ dir: first.slice('worktree '.length), facts }));
  const withBranch = worktrees.find(({ facts }) => facts.includes(`branch refs/heads/${subject.branch}`));
  const own = inWorktree ? checkout : (withBranch?.dir ?? checkout);
  const others = worktrees.map(({ dir }) => dir).filter((dir) => dir !== own);
  const { forbid, allow } = governing.adherence;
  return { home: (env.HOME ?? homedir()).replace(/(?<=.)\/+$/, ''), own, others, commonDir, forbid, allow };
}
