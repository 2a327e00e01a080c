/** Scripted replies for the lenses and their refuter. */
import { type Asked, CHANGE } from './reviewer.ts';

export const lensOf = ({ prompt }: Pick<Asked, 'prompt'>) => /^# Your lens: (.*)$/m.exec(prompt)?.[1] ?? '';

export function finding(title: string, more = {}) {
  return { severity: 'Critical', confidence: 90, gap: null, title, rationale: `${title}.`, anchor: CHANGE, ...more };
}

export function finds(...findings: object[]) {
  return { findings, nothingFound: findings.length === 0 };
}

/** Refutes the findings whose first line matches, and lets the others stand. */
export function rules(refuted?: RegExp, evidence: object = CHANGE) {
  return ({ prompt }: Pick<Asked, 'prompt'>) => ({
    rulings: [...prompt.matchAll(/^(\d+)\. (?:Critical|Important|Suggestion) .*/gm)].map(([line, number]) => ({
      finding: Number(number),
      ruling: refuted?.test(line) ? 'refuted' : 'stands',
      basis: 'Traced it.',
      evidence: refuted?.test(line) ? [evidence] : [],
      duplicateOf: null,
    })),
  });
}
