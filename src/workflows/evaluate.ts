import type { Request } from '../domain/request.ts';
import type { Conclusion, Result } from '../domain/result.ts';
import type { Score } from '../gates/review/eval/score.ts';
import type { EvalOptions, Imported } from '../gates/review/eval/steps.ts';
import { repliesTo } from './shared/agents.ts';
import { conduct } from './shared/conduct.ts';
import { beginJudging } from './shared/judging.ts';
import type { Run, Slot } from './shared/run.ts';

/** After this many cases in a row, it is the agent that is broken, and the rest would only cost money. */
const MOST_FAULTS = 3;

/** Has a panel review each labelled case as it would any change, and counts its hits and misses. */
export function evaluate(request: Request<EvalOptions>): Promise<Result> {
  const { cases } = request.options;
  return conduct(request, async (run) => {
    const panel = await run.ask('planEval', request.options.panel ?? null);
    const { deliver } = await beginJudging(run);
    const scores: Score[] = [];
    const report = async (): Promise<string> => {
      const { reason, detail } = await run.ask('concludeEval', { panel, scores, cases: cases.length });
      Object.assign(run.result.detail, detail);
      return reason;
    };
    run.beforeClose.push(async () => void (run.result.detail.figures ?? (await report())));

    let faults = 0;
    for (const [one, slot] of cases.map((one) => [one, run.plan('review', one.name)] as const)) {
      if (faults >= MOST_FAULTS) break;
      const { status } = await run.perform(slot, async () => {
        const score = await attempt(run, slot, panel, one);
        scores.push(score);
        return { status: 'pass' as const, reason: score.summary };
      });
      faults = status === 'pass' ? 0 : faults + 1;
    }
    const reason = await report();
    const conclusion: Conclusion = run.setback ?? { status: 'pass', reason };
    await deliver(conclusion);
    return conclusion;
  });
}

async function attempt(run: Run, slot: Slot, panel: string, one: Imported): Promise<Score> {
  const lenses = await run.ask('briefCase', { panel, one });
  const replies = await repliesTo(
    run,
    slot,
    'lens',
    lenses.flatMap(({ briefs }) => briefs),
  );
  const heard = lenses.map(({ name, tag, briefs }) => ({ name, tag, replies: replies.splice(0, briefs.length) }));
  const rulings = await repliesTo(run, slot, 'refuter', await run.ask('briefCaseRefuter', { one, heard }));
  return run.ask('scoreCase', { one, heard, rulings, calls: slot.step.agents ?? [] });
}
