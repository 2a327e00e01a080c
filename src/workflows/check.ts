import type { Request } from '../domain/request.ts';
import type { Result } from '../domain/result.ts';
import { runChecks, tally } from './shared/checks.ts';
import { conduct } from './shared/conduct.ts';
import { inWorkspace } from './shared/workspace.ts';

/** The checks on the working tree as it is. It never enters a commit's record, so it clears nothing. */
export function check(request: Request): Promise<Result> {
  return conduct(request, async (run) => {
    const plan = await run.ask('planCheck');
    run.learn(plan);
    await inWorkspace(run, { ...plan, asItIs: true }, (workspace) => runChecks(run, plan, workspace));
    return run.setback ?? { status: 'pass', reason: `${tally(run)} on the working tree, which clears no commit` };
  });
}
