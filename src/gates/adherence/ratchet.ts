import type { Result } from '../../domain/result.ts';
import type { AdherenceVerdict } from './verdict.ts';

/** A rule that only a model has enforced so far. */
export interface Notch {
  rule: string;
  /** The numbers of commits at which a model applied it, and found it broken. */
  reviewed: number;
  broken: number;
  last_broken: string | null;
  suggested_test: string | null;
}

/** From runs, newest first: the most often broken first. Judging one commit again does not count twice. */
export function ratchet(runs: readonly Result[]): Notch[] {
  const reviews = runs
    .filter(({ gate }) => gate === 'adherence')
    .map(({ commit, startedAt, detail }) => {
      const { applied_rules: applied = [], untested_rules: broken = [] } = detail as Partial<
        AdherenceVerdict & { applied_rules: string[] }
      >;
      return { commit, startedAt, applied, broken };
    });
  const commits = (list: readonly { commit: string | null }[]): number =>
    new Set(list.map(({ commit }) => commit)).size;
  const notches = [...new Set(reviews.flatMap(({ applied }) => applied))].map((rule) => {
    const breaches = reviews.flatMap(({ broken, ...run }) =>
      broken.filter((one) => one.rule === rule).map((one) => ({ ...run, ...one })),
    );
    return {
      rule,
      reviewed: commits(reviews.filter(({ applied }) => applied.includes(rule))),
      broken: commits(breaches),
      last_broken: breaches[0]?.startedAt ?? null,
      suggested_test: breaches[0]?.suggested_test ?? null,
    };
  });
  return notches.sort((a, b) => b.broken - a.broken || b.reviewed - a.reviewed || (a.rule < b.rule ? -1 : 1));
}
