import type { AgentCall } from '../../../domain/agent.ts';
import { Fault } from '../../../domain/errors.ts';
import { count } from '../../../domain/text.ts';
import { type Brief, turnedTo } from '../../briefs.ts';
import type { Context } from '../../context.ts';
import { reviewable } from '../../reviewable.ts';
import { type Briefed, briefLenses, briefRefuter, type Hearing, requireAgent, weigh } from '../panel-steps.ts';
import { panelOf } from '../panels.ts';
import { percent, renderFigures } from './report.ts';
import { figuresOf, type Score, score } from './score.ts';
import type { Label } from './set.ts';

/** A case, as two commits and its label. */
export type Imported = Brief['about'] & { name: string; label: Label | null };

export interface EvalOptions {
  panel?: string;
  cases: Imported[];
}

/** Returns the panel's name. */
export async function planEval(context: Context, panel: string | null): Promise<string> {
  await requireAgent(context, 'plimsoll eval');
  return panelOf(context.policy.review, panel ?? undefined).name;
}

export async function briefCase(
  context: Context,
  { panel, one }: { panel: string; one: Imported },
): Promise<Briefed[]> {
  const about = contextOf(context, one);
  const diff = await reviewable(about);
  if (diff.files.length === 0) throw new Fault('it changes no file that a lens is given');
  return briefLenses(about, panelOf(context.policy.review, panel), diff);
}

export function briefCaseRefuter(
  context: Context,
  input: Pick<Hearing, 'heard'> & { one: Imported },
): Promise<string[]> {
  return briefRefuter(contextOf(context, input.one), input);
}

export async function scoreCase(
  context: Context,
  { one, calls, ...hearing }: Hearing & { one: Imported; calls: AgentCall[] },
): Promise<Score> {
  const { candidates, standing } = await weigh(contextOf(context, one), hearing);
  return score(one.name, one.label, { candidates, standing, calls }, context.policy.review.failOn);
}

export async function concludeEval(
  _: Context,
  { panel, scores, cases }: { panel: string; scores: Score[]; cases: number },
): Promise<{ reason: string; detail: Record<string, unknown> }> {
  const figures = { before: figuresOf(scores, 'before'), after: figuresOf(scores, 'after') };
  const { precision, recall } = figures.after;
  return {
    reason: `Measured the ${panel} panel on ${count(scores.length, 'case')}: precision ${percent(precision)} and recall ${percent(recall)}, after refutation.`,
    detail: {
      panel,
      partial: scores.length < cases,
      figures,
      cases: scores,
      printout: scores.length > 0 ? renderFigures(scores, cases) : undefined,
    },
  };
}

/** What this repository calls generated says nothing about the files of a case. */
function contextOf(context: Context, one: Imported): Context {
  return { ...turnedTo(context, one), governing: { ...context.governing, generated: [] } };
}
