import { Blocked, Transient } from '../../domain/errors.ts';
import { escapeMarkdown, inlineCode } from '../../domain/markdown.ts';
import type { ShipOptions } from '../../domain/request.ts';
import type { Outcome } from '../../domain/result.ts';
import { short } from '../../domain/text.ts';
import type { Policy } from '../../policy/policy.ts';
import type { Linear, LinearIssue } from '../../services/linear.ts';
import type { Context } from '../context.ts';
import { briefly, linearFor } from '../ticket.ts';
import { cleared, issueOf } from './grounds.ts';

/** The bases whose pull requests go to acceptance testing. */
const UAT_BASES = ['main', 'dev', 'beta'];

/** Comments on the Linear issue for each bypass, and moves it. Neither can fail a ship that has been pushed. */
export async function updateTracker(context: Context, options: ShipOptions & { at: string }): Promise<Outcome> {
  const { subject, governing, run } = context;
  const id = issueOf(context, await cleared(context, options));
  const connect = await linearFor(context, id);
  try {
    const linear = connect?.();
    const issue = linear && (await briefly(() => linear.issue(id)));
    if (!linear || !issue) return { status: 'skipped', reason: `Linear has no issue ${id}` };
    const foreign = mismatch(issue, governing.linear);
    if (foreign) return { status: 'skipped', reason: `${id} was left alone: it is in ${foreign}` };

    const failures: string[] = [];
    for (const { gate, via, by, reason } of options.bypasses) {
      const body = `${short(subject.commit)} was shipped at ${options.at} with ${inlineCode(via)}, which waived the ${gate} gate. ${escapeMarkdown(`${by}: ${reason}`)}`;
      await briefly(() => linear.comment(issue, body, `${run} ${gate}`)).catch((error: Error) =>
        failures.push(error.message),
      );
    }
    const state = await move(linear, issue, UAT_BASES.includes(subject.base) ? ['UAT', 'In Review'] : ['In Review']);
    return { status: 'pass', reason: [`moved ${id} to ${state}`, ...failures].join('; ') };
  } catch (error) {
    if (!(error instanceof Blocked || error instanceof Transient)) throw error;
    return { status: 'skipped', reason: await context.masker.text(`${id} was not moved: ${error.message}`) };
  }
}

/** To the first of these states that will take it. */
async function move(linear: Linear, issue: LinearIssue, [state = '', ...others]: string[]): Promise<string> {
  try {
    if (await briefly(() => linear.moveTo(issue, state))) return state;
    throw new Blocked(`its team has no state "${state}"`);
  } catch (error) {
    if (others.length === 0) throw error;
    return move(linear, issue, others);
  }
}

function mismatch({ team, workspace }: LinearIssue, expected: Policy['linear']): string | undefined {
  const differs = (actual: string, wanted?: string): boolean =>
    !!wanted && actual.toLowerCase() !== wanted.toLowerCase();
  if (expected.teamId ? differs(team.id, expected.teamId) : differs(team.name, expected.team))
    return `another team, ${team.name}`;
  return differs(workspace, expected.workspace) ? `another workspace, ${workspace}` : undefined;
}
